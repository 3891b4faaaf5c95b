"""Texts to vectors."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from squadmem.meaning import model
from squadmem.text import printable

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

_START, _END, _UNKNOWN = 0, 2, 3  # The model's numbers for them. Every other piece's is its own plus one.
_MOST_PIECES, _BATCH = 400, 12


def _read_pieces(folder: str) -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(os.path.join(folder, model.PIECES))


class Encoder:
    def __init__(self, folder: str, threads: int = 1) -> None:
        # Reading the pieces takes longer than all the rest, so it goes on until they are first needed.
        reading = ThreadPoolExecutor(1)
        self._pieces = reading.submit(_read_pieces, folder)
        reading.shutdown(wait=False)
        if not model.is_whole(folder):
            raise model.damaged(folder)
        import ctranslate2

        self._network = ctranslate2.Encoder(folder, intra_threads=threads)
        self._network.forward_batch([[_START, _END]])  # The first run compiles for this processor.

    def vectors(self, texts: list[str]) -> "NDArray[float32]":
        """A row of length 1 for each."""
        import numpy

        numbered = [
            [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces[:_MOST_PIECES]), _END]
            for pieces in map(self._pieces.result().encode, map(printable, texts))
        ]
        by_length, rows = sorted(range(len(texts)), key=lambda n: len(numbered[n])), dict[int, Any]()
        for at in range(0, len(texts), _BATCH):
            batch = by_length[at : at + _BATCH]
            states = numpy.asarray(
                self._network.forward_batch([numbered[n] for n in batch]).last_hidden_state
            )
            rows.update(zip(batch, states[:, 0].copy(), strict=True))  # The first stands for the whole.
        stacked: NDArray[float32] = numpy.stack([rows[n] for n in range(len(texts))])
        stacked /= numpy.linalg.norm(stacked, axis=1, keepdims=True)
        return stacked
