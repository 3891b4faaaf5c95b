"""Changing fields that someone else may have changed while the sender was writing."""

from collections.abc import Mapping, Sequence

from squadmem.errors import BothChangedError
from squadmem.text import printable, typed

Value = str | tuple[str, ...]


def cleaned(value: str | Sequence[str]) -> Value:
    """As it is stored. A list loses its empty items."""
    return typed(value) if isinstance(value, str) else tuple(filter(None, map(typed, value)))


def _words(value: Value) -> list[str]:
    return printable(value if isinstance(value, str) else "\n".join(value)).split()


def refuse_if_both_changed(
    base: Mapping[str, str], mine: Mapping[str, Value], current: Mapping[str, Value]
) -> None:
    """`base` has the text that the sender started from, for the fields where that is known."""
    for field, value in mine.items():
        if field in base and _words(current[field]) not in (_words(base[field]), _words(value)):
            raise BothChangedError(field)
