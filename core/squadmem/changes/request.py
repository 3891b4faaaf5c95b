"""Checking the JSON that scripts and agents send, so that a typo is an error and not a silent loss."""

import json
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from squadmem.errors import SquadmemError
from squadmem.markdown.document import decode
from squadmem.text import typed


def load(data: bytes, source: str) -> object:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            repeated = next(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
            raise SquadmemError(f"{source} has the key {repeated!r} twice. Keep one.")
        return found

    try:
        return json.loads(decode(data, source).text, object_pairs_hook=without_repeats, strict=False)
    except (ValueError, RecursionError) as error:
        raise SquadmemError(f"{source} is not valid JSON: {error}.") from None


class Request:
    """One JSON object. A key that is absent or null reads as None."""

    def __init__(self, value: object, name: str, keys: Collection[str]) -> None:
        if not isinstance(value, Mapping):
            raise SquadmemError(f"{name} must be a JSON object with the keys {', '.join(keys)}.")
        if unknown := [key for key in value if key not in keys]:
            raise SquadmemError(f"{name} has an unknown key, {unknown[0]!r}. Its keys are {', '.join(keys)}.")
        self.values: Mapping[str, object] = value
        self.name = name

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if value is not None and not isinstance(value, str):
            raise SquadmemError(f"In {self.name}, {key!r} must be a string.")
        return value and typed(value)

    def objects(self, key: str) -> list[object] | None:
        value = self.values.get(key)
        if value is not None and not isinstance(value, list | tuple):
            raise SquadmemError(f"In {self.name}, {key!r} must be a list.")
        return None if value is None else list(value)

    def texts(self, key: str) -> tuple[str, ...] | None:
        values = self.objects(key)
        if not all(isinstance(value, str) for value in values or ()):
            raise SquadmemError(f"In {self.name}, {key!r} must be a list of strings.")
        return None if values is None else tuple(filter(None, (typed(str(value)) for value in values)))


def merge_fields(
    base: Mapping[str, str], mine: Mapping[str, str], current: Mapping[str, str]
) -> tuple[dict[str, str], list[str]]:
    """For a form that was opened on `base`: the fields to write, and those that someone else changed too."""
    touched = {
        key: mine[key] for key in base if mine[key].strip() not in (base[key].strip(), current[key].strip())
    }
    return touched, [key for key in touched if current[key].strip() != base[key].strip()]
