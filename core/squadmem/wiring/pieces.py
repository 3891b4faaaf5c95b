"""The kinds of thing that wiring puts into a file: each can be added, brought up to date and taken out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

_OUR_HOOK = r"""squadmem(?i:\.exe)?['"]? (?:--root \S+ )?hook """
Keys = tuple[str, ...]


def at(table: Any, keys: Keys) -> Any:
    """None if it is not there."""
    for key in keys:
        if table is None:
            return None
        table = table.get(key)
    return table


def _made(table: Any, keys: Keys, empty: object) -> Any:
    for depth, key in enumerate(keys, 1):
        table = table.setdefault(key, empty if depth == len(keys) else {})
    return table


def _prune(table: Any, keys: Keys) -> None:
    """Whatever taking ours out has left empty."""
    for depth in range(len(keys), 0, -1):
        if at(table, keys[:depth]) in ({}, []):
            del at(table, keys[: depth - 1])[keys[depth - 1]]


def _names_a_workspace(ours: object) -> bool:
    """Then the user has made it their own."""
    return "--root" in str(ours)


class Entry(NamedTuple):
    """A value under keys of our own, such as the server's. Keys that the user added to it stay."""

    what: str
    keys: Keys
    value: Mapping[str, object]

    def is_in(self, table: Any) -> bool:
        return at(table, self.keys) is not None

    def add(self, table: Any) -> None:
        parent = _made(table, self.keys[:-1], {})
        if self.keys[-1] not in parent:
            parent[self.keys[-1]] = dict(self.value)
            return
        held = parent[self.keys[-1]]
        for key, value in self.value.items():
            starts_it = key in ("command", "args")
            if key not in held or (starts_it and held[key] != value and not _names_a_workspace(held)):
                held[key] = value

    def remove(self, table: Any) -> None:
        if self.is_in(table):
            del at(table, self.keys[:-1])[self.keys[-1]]
            _prune(table, self.keys[:-1])


class Items(NamedTuple):
    """Ours, in a list that also holds the user's."""

    what: str
    keys: Keys
    items: Sequence[str]

    def is_in(self, table: Any) -> bool:
        return any(item in (at(table, self.keys) or ()) for item in self.items)

    def add(self, table: Any) -> None:
        held = _made(table, self.keys, [])
        held.extend([item for item in self.items if item not in held])

    def remove(self, table: Any) -> None:
        if self.is_in(table):
            backwards = at(table, self.keys)[::-1]
            for item in set(self.items).intersection(map(str, backwards)):
                backwards.remove(item)
            at(table, self.keys)[:] = backwards[::-1]
            _prune(table, self.keys)


class Hooks(NamedTuple):
    """By event, a group of hooks with its matcher, or for Cursor a bare hook."""

    groups: Mapping[str, Mapping[str, Any]]
    what: str = "hooks"

    def is_in(self, table: Any) -> bool:
        return any(hook_commands(table))

    def add(self, table: Any) -> None:
        """Each in the place of the old one, since Codex trusts a hook by its place."""
        for event in dict.fromkeys([*self.groups, *table.get("hooks", {})]):
            groups, wanted = table.get("hooks", {}).get(event, []), self.groups.get(event)
            held = [group for group in _lists_only(groups) if _ours_in(group)]
            if held == ([wanted] if wanted else []) or _names_a_workspace(held):
                continue
            place = groups.index(held[0]) if held else len(groups)
            _take_out(table, event)
            if wanted:
                _made(table, ("hooks", event), []).insert(place, wanted)

    def remove(self, table: Any) -> None:
        for event in list(table.get("hooks", {})):
            _take_out(table, event)


def _lists_only(groups: object) -> list[Any]:
    """Beside its events, Gemini CLI has settings under `hooks`."""
    return [group for group in groups if isinstance(group, dict)] if isinstance(groups, list) else []


def _ours_in(group: Any) -> list[Any]:
    return [hook for hook in group.get("hooks", [group]) if re.search(_OUR_HOOK, hook.get("command", ""))]


def _take_out(table: Any, event: str) -> None:
    groups = table.get("hooks", {}).get(event)
    for group in _lists_only(groups):
        if ours := _ours_in(group):
            if others := [hook for hook in group.get("hooks", []) if hook not in ours]:
                group["hooks"] = others
            else:
                groups.remove(group)
                _prune(table, ("hooks", event))


def hook_commands(table: Any) -> Iterator[str]:
    for groups in table.get("hooks", {}).values():
        yield from (hook["command"] for group in _lists_only(groups) for hook in _ours_in(group))


Piece = Entry | Items | Hooks


def are_in(pieces: Sequence[Piece], table: Any) -> bool:
    """Items alone prove nothing, since they may be the user's."""
    return any(piece.is_in(table) for piece in pieces if not isinstance(piece, Items))


def add_all(pieces: Sequence[Piece], table: Any) -> None:
    """At first, an item that the user has already is added again, so that theirs outlasts `remove_all`."""
    is_the_first_time = not are_in(pieces, table)
    for piece in pieces:
        if is_the_first_time and isinstance(piece, Items):
            _made(table, piece.keys, []).extend(piece.items)
        piece.add(table)


def remove_all(pieces: Sequence[Piece], table: Any) -> None:
    if are_in(pieces, table):
        for piece in pieces:
            piece.remove(table)
