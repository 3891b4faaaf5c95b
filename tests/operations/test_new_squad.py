import pytest


@pytest.mark.parametrize(
    "name",
    [
        "../x",
        "a/../../b",
        "/tmp/x",
        "a/con",
        "a/b:c",
        "a/b.",
        "a/.git",
        "a/memory",
        "a//b",
        "stamper",
        "a/\x1b[2J",
        "SHOP/WEB",
    ],
)
def test_a_name_that_cannot_work_everywhere_is_refused(space, name):
    assert space.refused("new", name)
