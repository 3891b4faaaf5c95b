"""Credentials, which must not reach a remote: known prefixes, and random values in a secret's place."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from squadmem.errors import SecretError

MASK = "[credential removed]"
_START = r"(?<![A-Za-z0-9])"  # Unlike \b, it holds after the underscore that starts italics.
_TOKEN = "a service's token"
_KNOWN = {
    "a private key": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?>\s|\\n|>|^[\w-]{1,40}: .{0,80}$){0,40}+([A-Za-z0-9+/=]{20,}(?:(?:\s|\\n|>)+[A-Za-z0-9+/=]{20,})*)",
    "an AWS access key": _START + r"(?:AKIA|ASIA)([A-Z0-9]{16})(?![A-Za-z0-9])",
    "a JSON web token": _START + r"eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.([\w-]{20,})",
    "a webhook's address": r"(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|hooks\.zapier\.com"
    r"|webhook\.office\.com)/(?:[\w@-]{1,80}/){1,6}([\w-]{20,})",
    _TOKEN: _START + r"(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|[sr]k_live_|whsec_|sk-|AIza"
    r"|GOCSPX-|ya29\.|npm_|hf_|pypi-AgE|sbp_|sb_secret_|SG\.|do[opr]_v1_|shp(?:at|ss)_|dckr_pat_|lin_api_|ntn_"
    r"|gsk_|xai-|hvs\.|AGE-SECRET-KEY-)([\w-][\w.-]{18,}[A-Za-z0-9])",
}
_VALUE = r"""[*_"'`\\]*+([^\s"'`\\]{8,}+)"""
_IS = r"""[*_"'`\]\\]*[ \t]*(?:=>|:=|[=:|]|[ ](?:is|é|e)[ :])[*_]*[ \t]*"""
# After these, even a hash or a UUID is the secret itself.
_SURE_NAME = (
    r"pass(?:word|wd|phrase)|(?<![a-z])(?:pass|pwd)|senha|segredo|secret(?:[_ -]?key(?:_base)?)?"
    r"|(?:api|access|account|private|signing|encryption|master|auth)[_ -]?key|chave (?:de|da) api"
)
_LIKELY_NAME = (
    r"(?<!page_)(?<!page)token|credentials?|(?<![a-z])(?:auth|sig)|(?<!public)(?<!publishable)(?-i:_KEY)"
)
_NAMED = rf"(?i)(?:({_SURE_NAME})|{_LIKELY_NAME}){_IS}{_VALUE}"
_PLACED = (
    r"(?i)(?:(?:bearer|authorization:\W*(?:basic|token)|--(?:token|secret|api-key)"
    r"|(?<![=,])password|senha)[ \t]+"
    r"|(?:password|senha|secret|api key) (?:for|of|to|d[aoe]|para) [^\n:=]{1,40}?(?:[:=]| is | é )[ \t]*"
    r"|<(?:password|secret|token|api_?key)>(?=[^<\s]+<)|[?&]key="
    r"|(?:mysql\w*|sshpass|login|redis-cli)\b[^\n]{0,80}? -[pa] ?)" + _VALUE
)
# A password as people make one up: a capitalised word or two, a number, perhaps a symbol.
_CHOSEN = (
    rf"(?i:passw(?:or)?d|senha)(?:{_IS}| +)[\"'`]?"
    r"((?:[A-Z][a-z]{2,}){1,3}[@#!_.-]?\d{2,}[!@#$%&*]*)(?![\w-])"
)
_IN_URL = (
    r"""(?:://|curl [^\n]{0,200}?(?:-u|--user) ['"]?)"""
    r"([^\s/:@]{0,200}):([^\s@]{1,200})(?:@([\w.\[-]+)|(?=\s|$))"
)

_PLACEHOLDER = (
    r"(?i)[<>{}…]|^\$[(a-z_]+\)?$|^\$(?-i:[A-Z_][A-Z0-9_]*)$|^%\w*%?$|\*\*\*|\.\.\.|x{5}|^x+$|^\[\w+\]$"
    r"|example|exemplo|redacted|placeholder|change.?(?:me|this)|12345|abcde|abc123|^(?-i:[A-Z]+(?:_[A-Z]+)+)$"
    r"|(?:^|[_-])(?:your|my|sua|seu|here|aqui|pass|password|passwd|pwd|pw|senha|secret|token)(?:[_-]|$)"
    r"|^(?:my|your|sua)[a-z]*(?:pass|password|senha|secret)$"
)
_REFERENCE = r"://|^[~.]{0,2}/[a-z]+/|^arn:|^\d{4}-\d\d-\d\d|^[A-Za-z_.]+[(\[]"  # To a vault, a file or code.
_HASH_OR_UUID = r"(?i)[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "0.0.0.0", "host.docker.internal", "[")
_DEFAULT_PASSWORDS = ("postgres", "root", "admin", "guest", "test", "dev")


class Found(NamedTuple):
    start: int
    what: str
    secret: str


def find(text: str) -> Iterator[Found]:
    """Most text has nothing for a pattern to find, and compiling them is much of a short command's time."""
    if re.search(r"[\w/+=-]{16}", text):
        yield from _of_a_known_form(text)
    if "://" in text or "curl " in text:
        yield from _in_urls(text)
    if re.search(r"(?i)pass|pwd|se[cgn]|key|chave|token|cred|auth|sig|bearer| -[pa]", text):
        yield from _in_a_secrets_place(text)


def _of_a_known_form(text: str) -> Iterator[Found]:
    for what, pattern in _KNOWN.items():
        for match in re.finditer(pattern, text, re.MULTILINE):
            # A short prefix also starts ordinary names, such as sk-learn's.
            if not _is_example(match[0]) and (what != _TOKEN or _is_random(match[1][:200])):
                yield Found(match.start(), what, match[1])


def _is_example(text: str) -> bool:
    """Documentation's own keys, and the token that every page about JSON web tokens shows."""
    return bool(re.search(r"(?i)example|x{8}|123456789a|abcdefgh|\.eyJzdWIiOiIxMjM0NTY3ODkw", text[:400]))


def _is_random(value: str) -> bool:
    """Words and identifiers run for several letters of one case. Random text changes class far sooner."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", value)
    letters = "".join(run for run in runs if run.isalpha()).lower()
    if len(letters) < 3:
        return False
    unspeakable = len(letters) >= 12 and sum(map(letters.count, "aeiouy")) < len(letters) / 5
    digits_among_letters = len(re.findall(r"[a-z]\d+(?=[a-z])", value)) >= 2
    return unspeakable or digits_among_letters or (len(runs) >= 4 and sum(map(len, runs)) / len(runs) < 3.2)


def _in_urls(text: str) -> Iterator[Found]:
    """There any password counts, unless it is one that development set-ups come with."""
    for match in re.finditer(_IN_URL, text):
        user, password, host = match.groups()
        if host is None and match[0].startswith("://"):  # A host and its port.
            continue
        if re.match(r"\d+[/?#]", password) or host == "sha256" or re.search(_PLACEHOLDER, password):
            continue
        is_local = host is None or host in _LOCAL_HOSTS
        if password not in (user, *_DEFAULT_PASSWORDS) and (not is_local or _is_random(password)):
            yield Found(match.start(), "a URL with a password", password)


def _in_a_secrets_place(text: str) -> Iterator[Found]:
    for match in re.finditer(_CHOSEN, text):
        if not re.search(_PLACEHOLDER + "|pass|senha|secret|123", match[1]):
            yield Found(match.start(), "a password", match[1])
    named = ((match, bool(match[1]), match[2]) for match in re.finditer(_NAMED, text))
    placed = ((match, True, match[1]) for match in re.finditer(_PLACED, text))
    for match, sure, said in (*named, *placed):
        value = re.sub(r"(?<!\.\.)\.$", "", re.split(r"[&;,](?=\w+=)|</", said)[0].rstrip(",;)*_|"))
        if len(value) < (8 if sure else 16) or re.search(_PLACEHOLDER, value) or re.search(_REFERENCE, value):
            continue
        if (
            _is_random(value[:200])
            and (sure or not re.fullmatch(_HASH_OR_UUID, value))
            and not _is_example(value)
        ):
            yield Found(match.start(), "a password, key or token", value)


def masked(text: str) -> str:
    for secret in {found.secret for found in find(text)}:
        text = text.replace(secret, MASK)
    return text


def masked_warily(text: str) -> str:
    """For talk, where one mask too many costs little: after any such name, whatever may be a credential."""

    def mask(word: re.Match[str]) -> str:
        is_mixed = re.search(r"\d", word[0]) and re.search("[A-Z]", word[0]) and re.search("[a-z]", word[0])
        return MASK if is_mixed or (len(word[0]) >= 16 and _is_random(word[0])) else word[0]

    text = masked(text)
    name = re.search(rf"(?i){_SURE_NAME}|{_LIKELY_NAME}|\b(?:keys?|chave|login)\b", text)
    if not name:
        return text
    return text[: name.end()] + re.sub(
        r"(?<![\w/.-])[\w!@#$%&*+=-]{8,}+(?![/(]|\.\w)", mask, text[name.end() :]
    )


def refuse(texts: Mapping[str, str], known: str) -> None:
    """Name the place of the first credential that `known` does not hold already, never its text."""
    for place, text in texts.items():
        for start, what, secret in find(text):
            if secret not in known:
                line = text.count("\n", 0, start) + 1
                raise SecretError(
                    f"{place}, line {line}, holds what looks like {what}. Memory gets pushed, so remove it."
                )
