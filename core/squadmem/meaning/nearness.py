"""How close a query is to every entry, from vectors that are held in memory."""

from collections.abc import Iterable, Iterator

import numpy
from numpy.typing import NDArray

from squadmem.meaning import passages
from squadmem.meaning.vectors import SCALE

_BLOCK = 1 << 18  # Bytes that are multiplied at once, so that their floats stay in the processor's cache.


class Held:
    """Entries are only added, so that a `Nearness` in another thread stays true."""

    def __init__(self) -> None:
        self.places: dict[int, int] = {}  # By the checksum.
        self.checksums: list[int] = []
        self.ends: list[int] = []  # Of each entry's bytes.
        self.data = bytearray()

    def add(self, rows: Iterable[tuple[int, bytes]]) -> None:
        for checksum, data in rows:
            self.places[checksum] = len(self.checksums)
            self.checksums.append(checksum)
            self.data += data
            self.ends.append(len(self.data))


class Nearness:
    def __init__(self, held: Held, query: NDArray[numpy.float32]) -> None:
        width = len(query)
        rows, step = numpy.frombuffer(held.data, numpy.int8).reshape(-1, width), _BLOCK // width
        self._held, self._bounds = held, numpy.array([0, *held.ends]) // width
        self._of_passages = numpy.empty(len(rows), numpy.float32)
        for at in range(0, len(rows), step):
            self._of_passages[at : at + step] = rows[at : at + step].astype(numpy.float32) @ query / SCALE
        self._of_entries = numpy.maximum.reduceat(self._of_passages, self._bounds[:-1])

    def closest_first(self, at_least: float) -> Iterator[int]:
        (near,) = numpy.nonzero(self._of_entries >= at_least)
        return (self._held.checksums[n] for n in near[numpy.argsort(-self._of_entries[near], kind="stable")])

    def closeness(self, checksum: int) -> float:
        place = self._held.places.get(checksum, len(self._of_entries))
        return float(self._of_entries[place]) if place < len(self._of_entries) else 0.0

    def passage(self, checksum: int, body: str) -> str:
        start, end = self._bounds[(place := self._held.places[checksum]) : place + 2]
        closest = int(self._of_passages[start:end].argmax())
        return "…" + passages.of(body)[closest] if closest else body
