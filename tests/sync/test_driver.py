"""A plain `git pull`, with the merge driver set up."""

import datetime as dt

import pytest

from clones import STATE, assert_merged, converge, rival_closes
from squadmem.model import Who
from squadmem.operations.close import Close, Closing
from squadmem.store import Store

KEY = "merge.squadmem.driver"
DECISIONS = "times/shop/web/memory/decisions.md"


def test_plain_git_merges_by_meaning_through_the_driver(pair):
    a, b = pair
    b.ok("sync", "--setup")
    rival_closes(a, b)
    a.ok("sync")
    b.commit()
    b.git("pull", "--no-rebase", "--no-edit")
    assert_merged(b)
    assert "earlier status" in b.git("show", f"HEAD:{STATE}")
    b.close("web", journal="next time")
    assert "earlier status" in b.read("times/shop/web/memory/journal.md")
    assert "earlier status" not in b.read(STATE)


def rival_decisions(a, b):
    for machine in (a, b):
        machine.ok("add", "decision", f"from {machine.root.name}", "--squad", "web")
        machine.commit()
    a.git("push", "-q")


@pytest.mark.parametrize("python", ["/gone/bin/python", "false"])
def test_without_squadmem_git_leaves_both_sides_between_markers(pair, python):
    a, b = pair
    rival_decisions(a, b)
    b.ok("sync", "--setup")
    command = b.git("config", KEY)
    b.git("config", KEY, python + command[command.index(" -P ") :])
    b.git("pull", "--no-rebase", check=False)
    assert all(text in b.read(DECISIONS) for text in ("<<<<<<< ours", "from clone0", "from clone1"))
    assert DECISIONS in b.git("diff", "--name-only", "--diff-filter=U")


def test_a_file_that_it_cannot_read_gets_one_set_of_markers(pair):
    a, b = pair
    b.ok("sync", "--setup")
    for machine in pair:
        machine.write(DECISIONS, f"## São {machine.root.name}\n".encode("latin-1"))
        machine.commit()
    a.git("push", "-q")
    b.git("pull", "--no-rebase", check=False)
    assert b.files()[DECISIONS].count(b"<<<<<<<") == 1


@pytest.mark.parametrize("words", [("sync",), ("nightly",), ("add", "note", "Any write")])
def test_a_stale_registration_is_repaired_and_the_users_own_is_not(pair, words):
    b = pair[1]
    b.ok("sync", "--setup")
    right = b.git("config", KEY)
    without_fallback = right.partition(" ||")[0]
    gone = "'/gone away/python'" + right[right.index(" -P ") :]
    for registered, expected in ((without_fallback, right), (gone, right), ("mine %A", "mine %A")):
        b.git("config", KEY, registered)
        b.write(".squadmem/local/pulled.json", "{}")
        b.ok(*words)
        assert b.git("config", KEY) == expected


@pytest.mark.parametrize("line", ["2026-12-01 (backend)", "2026-12-01, by the API team", "around noon"])
def test_the_later_close_wins_whatever_follows_its_date(pair, line):
    a, b = pair
    a.write(STATE, f"# STATE\n\n**Last session:** {line}\n\n## Status\n\nstart\n")
    converge(pair)
    noon = dt.datetime.now(dt.UTC).replace(hour=12)
    east = noon.astimezone(dt.timezone(dt.timedelta(hours=4)))
    for machine, now, status in ((a, east, "earlier"), (b, noon + dt.timedelta(minutes=1), "later")):
        Store(machine.store.workspace(), Who("script"), lambda now=now: now).apply(
            Close("web", Closing(status))
        )
    converge(pair)
    assert "## Status\n\nlater" in a.read(STATE)
