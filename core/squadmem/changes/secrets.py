"""Unmistakable credentials, which must not reach a remote."""

import re
from collections.abc import Iterator, Mapping

from squadmem.errors import SecretError

_PATTERNS = {
    "a private key": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?>\s|\\n|>|^[\w-]{1,40}: .{0,80}$){0,40}+([A-Za-z0-9+/=]{20,})",
    "an AWS access key": r"\b(?:AKIA|ASIA)([A-Z0-9]{16})\b",
    "a GitHub token": r"\b(?:gh[pousr]_|github_pat_)(\w{30,})",
    "a GitLab token": r"\bglpat-([\w-]{20,})",
    "a Slack token": r"\bxox[abprs]-(\d[\w-]{15,})",
    "a Stripe key": r"\b[sr]k_live_(\w{16,})",
    "an API key": r"\bsk-(?:(?:ant|proj|svcacct)-([\w-]{30,})|([A-Za-z0-9]{40,}))",
    "a Google API key": r"\bAIza([\w-]{35})",
    "a package registry token": r"\b(?:npm_|hf_|pypi-AgE)([A-Za-z0-9][\w-]{33,})(?<![_-])",
    "a URL with a password": r"://[^\s/:@]{0,200}:([^\s/@]{1,200})@[\w\[]",
}
_PLACEHOLDER = (
    r"[<>{}$*…]|^%\w+%$|^%s$|\.\.\.|x{4}|example|redacted|your[_-]|^(?:my|sua)?[_-]?"
    r"(?:x+|pass|password|passwd|pwd|pw|senha|secret|token|changeme|placeholder)$|^\[\w+\]$|^(?-i:[A-Z]+(?:_[A-Z]+)+)$"
)
_JOINED_WORDS = r"(?:[a-z]+[_-]){3,}[a-z]+"  # Such as put-the-token-here.


def find(text: str) -> Iterator[tuple[int, str, str]]:
    """The line, the kind and the text of each credential."""
    for what, pattern in _PATTERNS.items():
        for match in re.finditer(pattern, text, re.MULTILINE):
            secret = match[match.lastindex or 0]
            if not _is_placeholder(secret):
                yield text.count("\n", 0, match.start()) + 1, what, secret


def _is_placeholder(secret: str) -> bool:
    return bool(re.search(_PLACEHOLDER, secret, re.IGNORECASE) or re.fullmatch(_JOINED_WORDS, secret))


def refuse(texts: Mapping[str, str], known: Mapping[str, str] | None = None) -> None:
    """Name the place of the first credential that `known` does not hold there already, never its text."""
    known = known or {}
    for place, text in texts.items():
        for line, what, secret in find(text):
            if secret not in known.get(place, ""):
                raise SecretError(
                    f"{place}, line {line}, holds what looks like {what}. Memory gets pushed, so remove it."
                )
