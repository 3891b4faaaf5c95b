"""Whether a record is still in force, and which others it names as its successor or predecessor."""

import re

from squadmem.markdown import blocks
from squadmem.markdown.dates import Dates, Found
from squadmem.text import fold

_WORDS = {
    "superseded": r"super[sc]eded|replaced|superad[oa]s?|substituid[oa]s?|supersedid[oa]s?",
    "deprecated": r"deprecated|obsolete|outdated|retired|reverted|reversed|revoked|withdrawn|abandoned"
    r"|cancell?ed|(?:depreciad|deprecad|descontinuad|obsolet|revogad|revertid|abandonad|cancelad)[oa]s?",
    "rejected": r"rejected|declined|(?:rejeitad|recusad|descartad)[oa]s?",
}
_ANY = "|".join(_WORDS.values())
_STATUS = (
    r"(?mi)(?:^[^\w\n]{0,12}|[|·] *\**)(?:status|situa[çc][ãa]o|estado)"
    r"(?:[*_]*(?::| +\|)[*_ ]*(\S.*)|[*_:]*[ \t]*\n(?:[-=]{3,}\n)?\s*([^#\s].*(?:\n+[^#\s].*){0,3}))"
)
# A template's field may be left empty, or say "N/A".
_SOMETHING = (
    r"[*_:| ]*+(?![^\w\n]*(?:(?:n/?a|none|nothing|tbd|nenhuma?|nada)\b.*)?$(?!\n[^\w\n]*(?:\[|adr\W?\d)))(.*)"
)
_REPLACED = r"(?:super[sc]eded|replaced|superad[oa]|substitu[ií]d[oa]|supersedid[oa])"
_BY = _REPLACED + r"(?:[ _-](?:on|in|em)[*_: ]+[\d/-]+)?[*_ -]+(?:by|por|pel[oa])\b" + _SOMETHING
# A line of its own, and not a sentence about something else that was wrapped there.
_THIS_IS = r"(?:Th(?:is|e) (?:ADR|decision|entry) (?:is|was|has been) |(?=S))"
_BANNER = rf"(?m)^[^\w\n]{{0,12}}(?:(?i:note|nota)\W+)?{_THIS_IS}(?i:{_BY})"
_ONCE_ACCEPTED = r"(?:(?:accepted|aceit[oa])[^a-z]*(?:(?:then|later|now|but) )*)?"
# After the word, so that "Replaced the driver" is no status.
_NO_OBJECT = r"(?![ ]+(?!(?:by|in|on|as|at|see|due|after|because|since|for|por|pel[oa]|em|ver|desde)\b)[a-z])"
_TAG = (
    r"\[([^\]]+)\](?!\()|\(((?:[A-Z]|super|substitu)[^)]*)"
    r"|(?:^(?!\W*REVER)|[—–-] )\W*([A-ZÍ]{7,}\b.*|Super\w+.*)"
)
_ACCEPTED_ON = (
    r"(?i)\W*(?:accepted|proposed|approved|aceit|propost|aprovad)\w*(?:\W{1,4}\([^()]*\))?\W+(?:on |em )?\d"
)
_IN_PART = r"(?i)\bpartial|\bpartly|in part\b|\bparcial|em parte\b"
_TAG_TELLS = ("~~", "[", "(", "ED", "ETE", "AD", "ÍD", "Super")


def word_for(said: str) -> str:
    """For a status as written: superseded, deprecated or rejected. Empty for one that is in force."""
    if not said:
        return ""
    said = fold(re.sub(r"~~.*?~~", "", said[:300]))
    said = re.sub(rf"(?m)^\W*{_REPLACED} (?:by|por)\b(?!{_SOMETHING}).+", "", said)
    first = said.partition("\n")[0]
    if len(re.findall(rf"\b(?:accepted|proposed|aceit[oa]|propost[oa]|{_ANY})\b *[|/]", first)) > 1:
        return ""  # A template's choices.
    if re.search(_IN_PART, said):
        return ""
    for word, pattern in _WORDS.items():
        if re.match(rf"\W*{_ONCE_ACCEPTED}(?:{pattern})\b{_NO_OBJECT}", said):
            return word
    return "superseded" if re.search(rf"(?m)^\W*{_BY}", said) else ""


def written_status(body: str) -> str:
    """The value of its Status line or section."""
    found = re.search(_STATUS, blocks.only_prose(body))
    return (found[1] or found[2]).strip() if found else ""


def accepted_on(body: str, dates: Dates) -> Found | None:
    """The date in a status such as "Accepted — 2026-05-24". Its span is in `body`."""
    said = written_status(body) if "tatus" in body else ""
    if not re.match(_ACCEPTED_ON, said):
        return None
    found, at = dates.find(said), body.find(said)
    return found and found._replace(start=at + found.start, end=at + found.end)


def of_group(name: str) -> str:
    """For a heading such as "Superseded decisions", whose entries all are."""
    is_one = re.fullmatch(
        rf"(?:decisoes-)?(?:(?:{_ANY})-?(?:and-|e-|or-)?)+(?:decisions|adrs|entries)?", name
    )
    return word_for(name.removeprefix("decisoes-")) if is_one else ""


def _of_title(title: str) -> str:
    """Struck out as a whole, or tagged. A title may also strike one word, or mention a deprecated thing."""
    if struck := re.match(r"\W*(?:[\w-]*\d+\W+)?~~.+~~(.*)", title):
        word = word_for(struck[1])
        if word or not re.match(r"\s*\w", struck[1]):
            return word or "deprecated"
    tags = ("".join(tag) for tag in re.findall(_TAG, title[:400]))
    return next(filter(None, map(word_for, tags)), "")


def may_supersede(text: str) -> bool:
    """A quick look, for passing over a ledger without parsing it. Each scan of a large one counts."""
    in_small_letters = "uper" in text and ("upers" in text or "uperc" in text or "uperad" in text)
    return in_small_letters or "ubstitu" in text or "SUPER" in text or "SUBSTITU" in text


def may_say_so(text: str) -> bool:
    return "tatus" in text or "STATUS" in text or "Situa" in text or "Estado" in text or may_supersede(text)


def retired(title: str, body: str, status: str = "") -> str:
    """Why a record is no longer in force, by its title, its text or its header's `status`."""
    if word := word_for(status):
        return word
    if any(tell in title for tell in _TAG_TELLS) and (word := _of_title(title)):
        return word
    if not may_say_so(body):
        return ""
    if word := word_for(written_status(body)):
        return word
    banners = re.finditer(_BANNER, blocks.only_prose(body)) if may_supersede(body) else ()
    return "superseded" if any(not is_in_part(banner[0]) for banner in banners) else ""


def successor_named(title: str, body: str) -> str:
    """What follows "Superseded by" in a record that is."""
    found = re.search("(?i)" + _BY, f"{title}\n{blocks.only_prose(body)}")
    return found[1] if found else ""


def is_in_part(said: str) -> bool:
    return bool(re.search(_IN_PART, said))
