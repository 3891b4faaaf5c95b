"""Forms' drafts: saved on every key, so that nothing typed is lost."""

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


def _file(heading: str) -> str:
    return f"drafts/{slug(heading, 40)}-{checksum(printable(heading))}.json"


def _read(store: LiveStore, file: str) -> Draft:
    saved = store.recall(file)
    parts = (part if isinstance(part := saved.get(name), dict) else {} for name in ("values", "base"))
    return Draft(
        str(saved.get("heading")),
        *({key: printable(str(text)) for key, text in part.items()} for part in parts),
    )


def load(store: LiveStore, heading: str) -> Draft:
    return _read(store, _file(heading))


def everything(store: LiveStore) -> list[Draft]:
    found = (_read(store, file) for file in store.remembered_in("drafts"))
    return [draft for draft in found if draft.typed()]


def save(store: LiveStore, draft: Draft) -> None:
    """A draft with nothing typed in it is forgotten."""
    if draft.typed():
        store.remember(_file(draft.heading), draft._asdict())
    else:
        store.forget(_file(draft.heading))
