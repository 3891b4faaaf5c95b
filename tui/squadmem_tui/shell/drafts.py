"""Forms' drafts: saved on every key, so that nothing typed is lost."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from squadmem.store.live import LiveStore
from squadmem.text import checksum, printable, slug


class Draft(NamedTuple):
    heading: str  # Of its form.
    values: Mapping[str, str] = {}
    base: Mapping[str, str] = {}  # The stored text that each filled-in field started from.

    def typed(self) -> dict[str, str]:
        return {key: text for key, text in self.values.items() if text != self.base.get(key, "")}

    def markdown(self) -> str:
        return "\n\n".join(
            [f"## {self.heading}", *(f"**{key}**\n\n{text}" for key, text in self.typed().items())]
        )


def _stem(heading: str) -> str:
    return f"drafts/{slug(heading, 40)}-{checksum(printable(heading))}"


def _read(store: LiveStore, file: str) -> Draft:
    saved = store.remembered(file)
    parts = (part if isinstance(part := saved.get(name), dict) else {} for name in ("values", "base"))
    return Draft(
        str(saved.get("heading")),
        *({key: printable(str(text)) for key, text in part.items()} for part in parts),
    )


def everything(store: LiveStore) -> list[Draft]:
    found = (_read(store, file) for file in store.remembered_in("drafts"))
    return [draft for draft in found if draft.typed()]


class Keeper:
    """One open form's draft. It overwrites or forgets only what it last saw, so windows lose nothing."""

    def __init__(self, store: LiveStore, heading: str) -> None:
        """It takes up the form's latest draft."""
        self._store, self._stem = store, _stem(heading)
        earlier = (file for file in store.remembered_in("drafts") if file.startswith(self._stem))
        self._file = next(earlier, f"{self._stem}.json")
        self.last = _read(store, self._file)

    def save(self, draft: Draft) -> None:
        """A draft with nothing typed in it is forgotten."""
        on_disk = _read(self._store, self._file).typed()
        if on_disk and on_disk != self.last.typed():  # Another window has written there since.
            if draft.typed() == self.last.typed():
                return
            self._file = f"{self._stem}-{os.urandom(4).hex()}.json"
        if draft.typed():
            self._store.remember(self._file, draft._asdict())
        else:
            self._store.forget(self._file)
        self.last = Draft(draft.heading, dict(draft.values), dict(draft.base))
