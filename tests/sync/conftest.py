"""Two clones of one remote."""

import pytest

from support import clones


@pytest.fixture
def pair(tmp_path):
    return clones(tmp_path, 2)


@pytest.fixture(params=["a syncs first", "b syncs first"])
def sides(request, pair):
    """The two clones in either order, since the result must not depend on which of them merges."""
    return pair if request.param == "a syncs first" else pair[::-1]
