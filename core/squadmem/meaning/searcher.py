"""A process's model and vectors, kept up with one index. They load when the first query needs them."""

import threading
import time
from typing import TYPE_CHECKING

from squadmem.meaning import model
from squadmem.meaning.encoder import Encoder
from squadmem.meaning.vectors import Vectors, checksums, texts
from squadmem.search.blend import Sense
from squadmem.search.index import Index
from squadmem.workspace.background import command_for, detach

if TYPE_CHECKING:
    from squadmem.meaning.nearness import Held

# So little that is new is prepared within the query, and can be found at once.
_FEW_ENTRIES, _FEW_CHARACTERS = 8, 4000
_SECONDS_BETWEEN_STARTS = 10


class Searcher:
    def __init__(self, index: Index, folder: str) -> None:
        self.folder, self._index, self._vectors = folder, index, Vectors(index)
        self._lock = threading.Lock()
        self._loaded: tuple[Encoder, Held] | None = None
        self._covered: list[int] | None = None  # The index's checksums, if all of them are held.
        self._next_start = 0.0

    def prepare_in_the_background(self) -> None:
        if time.monotonic() >= self._next_start:
            self._next_start = time.monotonic() + _SECONDS_BETWEEN_STARTS
            detach(command_for(self._index.workspace, "squadmem.meaning.prepare"))

    def sense(self, text: str) -> tuple[Sense | None, list[str]]:
        """With a remark, if some entries are not ready."""
        with self._lock:
            encoder, held = self._loaded = self._loaded or self._load()
            from squadmem.meaning.nearness import Nearness

            remarks = self._catch_up(encoder, held)
            return Nearness(held, encoder.vectors([text])[0]) if held.checksums else None, remarks

    def _load(self) -> "tuple[Encoder, Held]":
        model.require_libraries()
        encoder = Encoder(self.folder)
        from squadmem.meaning.nearness import Held

        return encoder, Held()

    def _catch_up(self, encoder: Encoder, held: "Held") -> list[str]:
        def take_in(wanted: list[int]) -> list[int]:
            held.add(self._vectors.read([one for one in wanted if one not in held.places]))
            return [one for one in wanted if one not in held.places]

        if (everything := checksums(self._index)) is self._covered:
            return []
        missing = take_in(everything)
        new = texts(self._index, missing) if 0 < len(missing) <= _FEW_ENTRIES else []
        if new and sum(len(text.body) for text in new) <= _FEW_CHARACTERS:
            self._vectors.make(encoder, new)
            missing = take_in(missing)
        if not missing:
            self._covered = everything
            return []
        self.prepare_in_the_background()
        ready = len(everything) - len(missing)
        return [
            f"Search by meaning covers {ready:,} of {len(everything):,} entries. The rest are being prepared."
        ]
