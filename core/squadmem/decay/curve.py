"""The curve: which stage a memory is at, given its age and its use."""

from squadmem.model import STAGES
from squadmem.workspace.settings import Preset

LATEST_DECISIONS = 10  # Of each Squad, which a brief gives whatever their age.


def salience(accesses: int) -> float:
    return (5 + accesses) / 5


def effective_age(age_days: int, accesses: int) -> float:
    return 5 * age_days / (5 + accesses)


def stage_number(age_days: int | None, accesses: int, preset: Preset) -> int:
    """Whole numbers keep the comparison exact: 42 days with 2 accesses is 30, not a hair more."""
    if age_days is None:
        return 0
    age, slowed = 5 * age_days, 5 + accesses
    return (
        (age > preset.summary * slowed) + (age > preset.oneliner * slowed) + (age > preset.archive * slowed)
    )


def stage(age_days: int | None, accesses: int, preset: Preset) -> str:
    return STAGES[stage_number(age_days, accesses, preset)]
