import pytest

from squadmem.decay import curve
from squadmem.workspace.settings import PRESETS


@pytest.mark.parametrize(
    ("age", "accesses", "stage"),
    [
        (7, 0, "full"),
        (8, 0, "summary"),
        (42, 2, "summary"),
        (43, 2, "oneliner"),
        (30, 5, "summary"),
        (90, 0, "oneliner"),
        (91, 0, "archived"),
        (None, 0, "full"),
    ],
)
def test_the_curve_compares_exactly(age, accesses, stage):
    assert curve.stage(age, accesses, PRESETS[1]) == stage
