"""Two clones of one remote."""

import pytest

from support import clones


@pytest.fixture
def pair(tmp_path):
    return clones(tmp_path, 2)
