from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from squadmem.search.index import Index
from squadmem.search.lookup import lookup
from squadmem.search.query import parse
from squadmem.workspace.root import Workspace

LEDGER = "times/shop/web/memory/decisions.md"


ENTRIES = {
    "migração": "A migração do banco exige uma decisão sobre papéis.",
    "ticket": "Fixed in ACM-487.",
    "other tickets": "ACM-48 and ACM-4870 and ACM 12 took 487 hours. ACM again, 487 again.",
    "call": "We use auth.resetPasswordForEmail() now.",
    "prose": "The auth team may reset things, and email for a password. Auth email reset.",
    "route": "Served at /api/v2/precos.",
    "loose": "precos api v2 api precos",
    "setting": "Raise max_rows on user@host.",
    "words": "rows max host user max rows",
    "cpp": "Written in C++.",
    "c": "Written in C, with C headers.",
    "japanese": "東京のサーバーを再起動した",
    "form": "The form builder runs on GitHub Actions.",
    "farm": "farm farm farm",
}


@pytest.fixture
def filled(space):
    space.write(LEDGER, "".join(f"## 2026-05-01 — {title}\n\n{body}\n\n" for title, body in ENTRIES.items()))
    return space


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
