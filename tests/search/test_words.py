from hypothesis import given
from hypothesis import strategies as st

from squadmem.search import words


@given(st.text("aZéÉçßµªº.,!1_", min_size=1, max_size=5))
def test_the_quick_way_to_tokenise_agrees_with_the_full_one(chunk):
    whole, parts = words.split(chunk)
    assert words.tokens(chunk).split() == whole + parts
