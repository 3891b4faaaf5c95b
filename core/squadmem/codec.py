"""Typed requests as JSON. A request's annotations give its checks and its schema, so the two cannot differ.

A request is a named tuple of strings, numbers, booleans, bytes, literals, tuples, mappings of strings
and other requests. A field is described with `Annotated[TYPE, "description"]`.
"""

import json
import types
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

from squadmem.errors import SquadmemError
from squadmem.markdown.document import decode

T = TypeVar("T")


class _Shape(NamedTuple):
    """How a kind of JSON value is told, and what a schema and an error call it."""

    python: type | tuple[type, ...]
    json_name: str
    words: str


_STRING = _Shape(str, "string", "a string")
_SHAPES: dict[object, _Shape] = {
    str: _STRING,
    bytes: _STRING,
    Literal: _STRING,
    bool: _Shape(bool, "boolean", "true or false"),
    int: _Shape(int, "integer", "a whole number"),
    tuple: _Shape((list, tuple), "array", "a list"),
}
_OBJECT = _Shape(Mapping, "object", "a JSON object")


def parse(data: bytes, source: str) -> object:
    """JSON as a file or a pipe gives it. A key given twice would lose its first text, so it is refused."""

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


def _choices(annotation: Any) -> list[Any]:
    """The types that a field takes, without None, which only ever means that it was left out."""
    if get_origin(annotation) is Annotated:
        return _choices(get_args(annotation)[0])
    if get_origin(annotation) in (Union, types.UnionType):
        return [choice for choice in get_args(annotation) if choice is not types.NoneType]
    return [annotation]


def _shape(kind: Any) -> _Shape:
    return _SHAPES.get(get_origin(kind) or kind, _OBJECT)


def _is_request(kind_or_value: object) -> bool:
    return hasattr(kind_or_value, "_fields")


def _item_name(key: str, number: int) -> str:
    return f"{key.removesuffix('s')} {number}"


def load(kind: type[T], value: object, name: str) -> T:
    """A request from JSON. A typo is an error and not a silent loss. A null counts as left out."""
    fields, defaults = kind.__annotations__, cast(Any, kind)._field_defaults
    keys = ", ".join(fields) or "none"
    if not isinstance(value, Mapping):
        raise SquadmemError(f"{name.capitalize()} must be a JSON object with the keys {keys}.")
    if unknown := [key for key in value if key not in fields]:
        raise SquadmemError(f"{name.capitalize()} has an unknown key, {unknown[0]!r}. Its keys are {keys}.")
    given = {key: found for key, found in value.items() if found is not None}
    if missing := [key for key in fields if key not in given and key not in defaults]:
        article = "an" if missing[0][0] in "aeiou" else "a"
        raise SquadmemError(f"{name.capitalize()} needs {article} {missing[0]}.")
    return kind(**{key: _load_field(fields[key], found, key, name) for key, found in given.items()})


def _load_field(annotation: Any, value: Any, key: str, owner: str) -> object:
    choices = _choices(annotation)
    fitting = (kind for kind in choices if isinstance(value, _shape(kind).python))
    kind = next((kind for kind in fitting if kind is bool or not isinstance(value, bool)), None)
    if kind is None:
        raise SquadmemError(f"In {owner}, {key!r} must be {' or '.join(_shape(c).words for c in choices)}.")
    if _is_request(kind):
        return load(kind, value, f"the {key}")
    if get_origin(kind) is tuple:
        return _load_items(get_args(kind)[0], value, key, owner)
    if get_origin(kind) is Literal and value not in get_args(kind):
        raise SquadmemError(f"In {owner}, {key!r} is one of {', '.join(get_args(kind))}, not {value!r}.")
    if _shape(kind) is _OBJECT:
        return {name: _load_field(str, text, name, f"the {key}") for name, text in value.items()}
    if kind is bytes:
        try:
            return bytes.fromhex(value)
        except ValueError:
            raise SquadmemError(f"In {owner}, {key!r} must be hexadecimal.") from None
    return value


def _load_items(kind: Any, values: list[object], key: str, owner: str) -> tuple[object, ...]:
    if _is_request(kind):
        return tuple(load(kind, value, _item_name(key, n)) for n, value in enumerate(values, 1))
    if not all(isinstance(value, str) for value in values):
        raise SquadmemError(f"In {owner}, {key!r} must be a list of strings.")
    return tuple(values)


def dump(value: Any) -> Any:
    """A request as JSON, which `load` takes back."""
    if _is_request(value):
        return {key: dump(field) for key, field in value._asdict().items()}
    if isinstance(value, tuple | list):
        return [dump(item) for item in value]
    return value.hex() if isinstance(value, bytes) else value


def schema(annotation: Any) -> dict[str, Any]:
    """The JSON Schema of a request, or of one of its fields."""
    choices = [_schema_of_one(kind) for kind in _choices(annotation)]
    found = choices[0] if len(choices) == 1 else {"anyOf": choices}
    if get_origin(annotation) is Annotated:
        found["description"] = get_args(annotation)[1]
    return found


def _schema_of_one(kind: Any) -> dict[str, Any]:
    found: dict[str, Any] = {"type": _shape(kind).json_name}
    if _is_request(kind):
        found["properties"] = {key: schema(field) for key, field in kind.__annotations__.items()}
        found["required"] = [key for key in kind._fields if key not in kind._field_defaults]
        found["additionalProperties"] = False
    elif get_origin(kind) is tuple:
        found["items"] = schema(get_args(kind)[0])
    elif get_origin(kind) is Literal:
        found["enum"] = list(get_args(kind))
    return found


def texts(request: Any) -> Iterator[tuple[str, str]]:
    """All the text in a request, each with the name that an error would give its place."""
    for key, value in request._asdict().items():
        if _is_request(value):
            yield from texts(value)
        elif isinstance(value, str):
            yield f"the {key.replace('_', ' ')}", value
        elif isinstance(value, tuple | list):
            for number, item in enumerate(value, 1):
                parts = [text for _, text in texts(item)] if _is_request(item) else [item]
                yield _item_name(key, number), "\n".join(parts)
