"""The YAML header: read leniently, and changed one line at a time so that the rest keeps its bytes."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.text import printable

MAX_HEADER = 64 * 1024
# libyaml recurses once per nesting mark, and thousands of them would overflow the C stack.
_MOST_NESTING = 1000
_OPENING = re.compile(
    r"\s{0,80}?^---[^\S\n]*\n(?=(?:[^\S\n]*+(?:(?:\x1b\[[0-9;]*m)?#.*)?\n)*+"
    r"(?:---|[\"']?\w[\w .-]{0,60}[\"']?:(?:\s|$)))",
    re.MULTILINE,
)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[^\S\n]*(?:\n|\Z)", re.MULTILINE)
_PAIR = re.compile(r"^[ \t]*([\w.-]+):(?:[^\S\n]+(.*))?$", re.MULTILINE)


class Header(NamedTuple):
    values: Mapping[str, str] = {}  # Keys under `metadata:` count as top-level. A list is joined by commas.
    end: int = 0  # Where the body starts.
    doubt: str = ""


def span(text: str) -> tuple[int, int, int] | None:
    """Where the header's keys start and end, and where the body starts."""
    opening = _OPENING.match(text, 0, MAX_HEADER)
    closing = opening and _CLOSING.search(text, opening.end(), opening.end() + MAX_HEADER)
    if not opening or not closing:
        return None
    keys = text[opening.end() : closing.start()]
    if keys.strip() and ":" not in keys:  # Only headings, between two rules.
        return None
    return opening.end(), closing.start(), closing.end()


def body_start(text: str) -> int:
    return (span(text) or (0, 0, 0))[2]


def read(text: str) -> Header:
    found = span(text)
    if not found:
        if text.startswith("+++"):
            return Header(doubt="the header is TOML, not YAML")
        unclosed = _OPENING.match(text, 0, MAX_HEADER) and not _CLOSING.search(text, 4, MAX_HEADER)
        return Header(doubt="the header is not closed within 64 KB" if unclosed else "")
    keys = printable(text[found[0] : found[1]]).replace("\xa0", " ")
    loaded = _load(keys)
    if loaded is not None:
        nested = loaded.get("metadata")
        merged = (nested if isinstance(nested, dict) else {}) | loaded
        return Header({str(key).lower(): _flat(value) for key, value in merged.items()}, found[2])
    # People write `description: Fix: this`, which is not YAML, and mean the obvious thing.
    values = {key.lower(): value.strip().strip("\"'") for key, value in _PAIR.findall(keys)}
    if re.search(r"^[^\s#-]", _PAIR.sub("", keys), re.MULTILINE):
        return Header(values, 0, "the header is not valid YAML")
    return Header(values, found[2])


def _load(keys: str) -> dict[object, object] | None:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    if sum(map(keys.count, ("[", "{", "- ", "? "))) > _MOST_NESTING:
        return None
    try:
        # The base loader leaves every value a string: `no` and `1.10` mean what they say.
        loaded = YAMLHandler().load(keys, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
    return loaded if isinstance(loaded, dict) else None


def _flat(value: object) -> str:
    """Never looks below one level, or past a header's size, so aliases cannot blow up."""
    if isinstance(value, list):
        return ", ".join(item[:200] for item in value[:100] if isinstance(item, str))
    return value.strip() if isinstance(value, str) else ""


def update(text: str, changes: Mapping[str, str | None]) -> str:
    """Set top-level keys, or remove those given as None. A header left empty goes too."""
    start, end, body = span(text) or (0, 0, 0)
    keys = text[start:end]
    if not body and any(changes.values()) and (doubt := read(text).doubt):
        raise SquadmemError(
            f"The note was not changed, because {doubt}. `squadmem check` says how to mend it."
        )
    for key, value in changes.items():
        plain = value is None or re.fullmatch(r"\w(?:[\w ./~-]*\w)?", value)
        line = (
            "" if value is None else f"{key}: {value if plain else json.dumps(value, ensure_ascii=False)}\n"
        )
        old = re.search(rf"^{key}[ \t]*:.*\n(?:[ \t]+\S.*\n)*", keys, re.MULTILINE | re.IGNORECASE)
        keys = keys[: old.start()] + line + keys[old.end() :] if old else keys + line
    if keys == text[start:end]:
        return text
    if not keys:
        return text[body:]
    return text[:start] + keys + text[end:] if body else f"---\n{keys}---\n{text}"
