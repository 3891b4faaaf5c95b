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
# frontmatter's own split misses a `...` end or a leading blank line, takes any two rules for a header,
# and drops the blank lines after it, which an edit must keep. So it only loads the keys found here.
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


class Span(NamedTuple):
    keys_start: int
    keys_end: int
    body_start: int


def span(text: str) -> Span | None:
    opening = _OPENING.match(text, 0, MAX_HEADER)
    if not opening:
        return None
    closing = _CLOSING.search(text, opening.end(), opening.end() + MAX_HEADER)
    if not closing:
        return None
    keys = text[opening.end() : closing.start()]
    if keys.strip() and ":" not in keys:  # Only headings, between two rules.
        return None
    return Span(opening.end(), closing.start(), closing.end())


def body_start(text: str) -> int:
    found = span(text)
    return found.body_start if found else 0


def read(text: str) -> Header:
    found = span(text)
    if not found:
        return Header(doubt=_why_none(text))
    keys = printable(text[found.keys_start : found.keys_end]).replace("\xa0", " ")
    loaded = _load(keys)
    if loaded is None:
        return _read_leniently(keys, found.body_start)
    nested = loaded.get("metadata")
    if isinstance(nested, dict):
        loaded = nested | loaded
    values = {str(key).lower(): _flat(value) for key, value in loaded.items()}
    return Header(values | _cut_at_a_hash(keys, values), found.body_start)


def _cut_at_a_hash(keys: str, values: Mapping[str, str]) -> dict[str, str]:
    """To YAML, `title: Fix #12` ends in a comment. In a sentence, people mean the whole line."""
    lines = re.findall(r"(?m)^(title|name|summary|description): +(.*? #\S.*)", keys) if " #" in keys else []
    return {key: line.strip() for key, line in lines if line.startswith(f"{values.get(key)} #")}


def _why_none(text: str) -> str:
    """What is wrong, if the text seems to have been meant to start with a header."""
    if text.startswith("+++"):
        return "the header is TOML, not YAML"
    if _OPENING.match(text, 0, MAX_HEADER) and not _CLOSING.search(text, 4, MAX_HEADER):
        return "the header is not closed within 64 KB"
    return ""


def _read_leniently(keys: str, end: int) -> Header:
    """People write `description: Fix: this`, which is not YAML, and mean the obvious thing."""
    values = {key.lower(): value.strip().strip("\"'") for key, value in _PAIR.findall(keys)}
    if re.search(r"^[^\s#-]", _PAIR.sub("", keys), re.MULTILINE):
        return Header(values, 0, "the header is not valid YAML")
    return Header(values, end)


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
    found = span(text)
    if not found:
        return _add_header(text, changes)
    old = text[found.keys_start : found.keys_end]
    keys = _changed(old, changes)
    if keys == old:
        return text
    if not keys:
        return text[found.body_start :]
    return text[: found.keys_start] + keys + text[found.keys_end :]


def _add_header(text: str, changes: Mapping[str, str | None]) -> str:
    if any(changes.values()) and (doubt := _why_none(text)):
        raise SquadmemError(
            f"The note was not changed, because {doubt}. `squadmem check` says how to mend it."
        )
    keys = _changed("", changes)
    return f"---\n{keys}---\n{text}" if keys else text


def _changed(keys: str, changes: Mapping[str, str | None]) -> str:
    for key, value in changes.items():
        line = "" if value is None else f"{key}: {_scalar(value)}\n"
        old = re.search(rf"^{key}[ \t]*:.*\n(?:[ \t]+\S.*\n)*", keys, re.MULTILINE | re.IGNORECASE)
        if old:
            keys = keys[: old.start()] + line + keys[old.end() :]
        else:
            keys += line
    return keys


def _scalar(value: str) -> str:
    """The value as YAML: bare where that is safe, or else as a JSON string, which YAML reads too."""
    if re.fullmatch(r"\w(?:[\w ./~-]*\w)?", value):
        return value
    return json.dumps(value, ensure_ascii=False)
