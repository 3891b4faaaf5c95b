"""What English and Portuguese at large say of a word: whether it is one, and how common.

Each line of the list is a word without accents and its band. Band 2 is one use in a million words, and two
bands more is ten times as many.
"""

import bisect
import os
from functools import cache

FILE = os.path.join(os.path.dirname(__file__), "words.txt")


@cache
def _listed() -> bytes:
    with open(FILE, "rb") as file:
        return file.read()


def _line_at(offset: int) -> bytes:
    listed = _listed()
    return listed[listed.rfind(b"\n", 0, offset) + 1 : listed.find(b"\n", offset)]


def frequency(word: str) -> float:
    """Its share of all the words that people say. Zero if neither language has it."""
    start = f"{word} ".encode(errors="replace")
    line = _line_at(bisect.bisect_left(range(len(_listed()) - 1), start, key=_line_at))
    return float(10 ** (int(line[len(start) :]) / 2 - 7)) if line.startswith(start) else 0.0
