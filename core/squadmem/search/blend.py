"""How closeness of meaning joins the score of the words. The figures are those of the one pinned model."""

import math
from collections.abc import Iterator
from typing import Protocol

RELATED = 0.60  # A cosine that even nonsense reaches.
SAME = 0.735  # One that an unanswered question seldom does.
_WORDS = 8.0
_HALF_AS_GOOD = 0.04  # This much less close than the closest.


class Sense(Protocol):
    """How close one query is to each text, by the text's checksum."""

    def closest_first(self, at_least: float) -> Iterator[int]: ...

    def closeness(self, checksum: int) -> float: ...

    def passage(self, checksum: int, body: str) -> str:
        """The part of the text that is closest."""


def of_meaning(closeness: float, closest: float) -> float:
    return math.exp2((closeness - closest) / _HALF_AS_GOOD) if closeness else 0.0


def of_words(score: float, best: float, share: float) -> float:
    """Words count for more, the more of the query (`share`) their best hit has."""
    return _WORDS * share**3 * (score / best) ** 2
