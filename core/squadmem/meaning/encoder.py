"""Texts to vectors."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from squadmem.meaning import model
from squadmem.text import printable

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

_START, _END = "<s>", "</s>"
_MOST_PIECES, _BATCH = 400, 12


class Encoder:
    def __init__(self, folder: str, threads: int = 1) -> None:
        @cache
        def cutter(name: str) -> Any:
            from sentencepiece import SentencePieceProcessor

            return SentencePieceProcessor(os.path.join(folder, name))

        reading = ThreadPoolExecutor(1)  # It takes as long as all the rest.
        self._latin, self._any_script = (
            reading.submit(cutter, model.LATIN_PIECES),
            partial(cutter, model.PIECES),
        )
        reading.shutdown(wait=False)
        if not model.is_whole(folder):
            raise model.damaged(folder)
        import ctranslate2

        self._network = ctranslate2.Encoder(folder, intra_threads=threads)
        self._network.forward_batch([[_START, _END]])  # The first run compiles for this processor.

    def _tokens(self, text: str) -> list[str]:
        cutter = self._latin.result()
        if re.search(model.NOT_LATIN, cutter.normalize(text)):
            cutter = self._any_script()
        return [_START, *cutter.encode(text, out_type=str)[:_MOST_PIECES], _END]

    def vectors(self, texts: list[str]) -> "NDArray[float32]":
        """A row of length 1 for each."""
        import numpy

        tokens = list(map(self._tokens, map(printable, texts)))
        by_length, rows = sorted(range(len(texts)), key=lambda n: len(tokens[n])), dict[int, Any]()
        for at in range(0, len(texts), _BATCH):
            batch = by_length[at : at + _BATCH]
            states = numpy.asarray(self._network.forward_batch([tokens[n] for n in batch]).last_hidden_state)
            rows.update(zip(batch, states[:, 0].copy(), strict=True))  # The first stands for the whole.
        stacked: NDArray[float32] = numpy.stack([rows[n] for n in range(len(texts))])
        stacked /= numpy.linalg.norm(stacked, axis=1, keepdims=True)
        return stacked
