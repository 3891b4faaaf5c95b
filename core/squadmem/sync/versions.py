"""One file on the three sides of a merge."""

from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

from squadmem.errors import SquadmemError

T = TypeVar("T")


class ConflictError(SquadmemError):
    """Both sides changed the same text in a file that has no merge by meaning."""


class Side(IntEnum):
    """It indexes `Versions`."""

    OURS = 1
    THEIRS = 2

    @property
    def other(self) -> "Side":
        return Side.THEIRS if self is Side.OURS else Side.OURS


class Versions(NamedTuple, Generic[T]):
    """None where there is no such file."""

    base: T | None
    ours: T | None
    theirs: T | None

    @property
    def removed_on_one(self) -> bool:
        return self.ours is None or self.theirs is None

    @property
    def is_contested(self) -> bool:
        return len(set(self)) == 3

    @property
    def changed(self) -> T | None:
        """The result, where it is not contested."""
        return self.theirs if self.ours == self.base else self.ours
