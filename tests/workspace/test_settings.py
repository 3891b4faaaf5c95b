import pytest


@pytest.mark.parametrize(
    "setting",
    [
        "budget = '9'",
        "preset = 'x'",
        "language = 'fr'",
        "thresholds = [3, 2, 1]",
        "= broken",
        "extra_folders = 3",
    ],
)
def test_a_bad_setting_is_named(space, setting):
    space.write("squadmem.toml", setting)
    assert "squadmem.toml" in space.refused("tree")
