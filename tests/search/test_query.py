from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from squadmem.search.index import Index
from squadmem.search.lookup import lookup
from squadmem.search.query import parse
from squadmem.workspace.root import Workspace


def test_no_query_is_a_syntax_error(filled):
    pieces = [
        '"',
        "-",
        "*",
        "(",
        ")",
        "AND",
        "NOT",
        "NEAR",
        "kind:",
        '"" kind:plan ',
        "since:",
        "since:0000",
        "in:",
        "squad:%",
        "'",
        " ",
        " ",
        "form",
        "^",
        ":",
        "\0",
        "may 0000",
        "31 february 2026",
        "́",
        "\ud800",
    ]

    with closing(Index(Workspace(filled.root))) as index:

        @given(
            st.lists(st.sampled_from(pieces) | st.text(max_size=4), max_size=8).map("".join), st.booleans()
        )
        def check(text, typing):
            assert len(lookup(index, parse(text, typing), 3).hits) <= 3

        check()


@pytest.mark.parametrize(
    ("query", "remark"),
    [("ACM-488", "Nothing has ACM-488"), ("form squad:wbe", "No Squad"), ("form kind:gotha", "kind: takes")],
)
def test_what_was_not_understood_is_said(filled, query, remark):
    assert remark in filled.run("lookup", query).err
