"""What waits in the review, and what settles it."""

import datetime as dt

import pytest

from clients import agent_in
from clones import converge
from hooked import Session
from squadmem.model import Who
from squadmem.operations.add import Add
from squadmem.store import Store
from squadmem.store.review import KINDS
from support import Space, clones, days_ago, run_in

GOTCHAS = "times/shop/web/gotchas.md"


def waiting(space, kind):
    return space.json("review", "--kind", kind)


def node(space):
    for version in (20, 18):
        result = space.run("add", "decision", f"Node {version} is the minimum", "--squad", "web")
    return result


def test_the_demo_has_an_item_of_every_kind(empty):
    empty.ok("init", "--demo")
    assert {item["kind"] for item in empty.json("review")} == set(KINDS)


async def test_every_face_names_the_earlier_entry_and_writes_all_the_same(space):
    result = node(space)
    first = next(one["id"] for one in space.json("log") if "20" in one["title"])
    assert result.code == 0
    assert first in result.err
    assert first in space.run("close", "web", "--decision", "Node 16 is the minimum", "").err
    async with agent_in(space) as agent:
        assert first in await agent.call("add", kind="decision", title="Node 22 is the minimum", squad="web")
    assert "nearly" not in space.run("add", "decision", "Receipts go by mail", "--squad", "web").err


async def test_what_an_agent_writes_or_retires_waits_until_it_is_kept(space):
    space.ok("add", "gotcha", "Cron is early", "--squad", "web")
    (mine,) = space.json("log", "--kind", "gotcha")
    assert waiting(space, "new") == []
    async with agent_in(space) as agent:
        await agent.call("add", kind="decision", title="One queue", squad="web")
        assert "why" in await agent.refused("retire", id=mine["id"])
        assert "person" in await agent.refused("retire", id="shop/web", why="Done")
        await agent.call("retire", id=mine["id"], why="The host moved")
    items = waiting(space, "new")
    assert len(items) == 2
    assert any("The host moved" in item["text"] for item in items)
    assert waiting(space, "new") == items
    space.ok("review", "--keep", *(item["key"] for item in items))
    assert waiting(space, "new") == []
    space.replace("times/shop/web/memory/decisions.md", "One queue", "Two queues")
    assert len(waiting(space, "new")) == 1


def test_correcting_a_new_entry_settles_it(space):
    space.ok("new", "shop/api")
    agent = Store.at(space.root, Who("agent", client="Codex"))
    for title in ("Alpha", "Beta", "Gamma"):
        agent.apply(Add("gotcha", title, squad="web"))
    first, second, third = (item["ids"][0] for item in waiting(space, "new"))
    space.ok("edit", first, "--text", "In full")
    space.ok("move", second, "api")
    space.ok("retire", third)
    assert waiting(space, "new") == []


def test_a_verdict_reaches_other_clones_and_holds_until_the_entry_changes(tmp_path):
    pair = ours, theirs = clones(tmp_path, 2)
    node(ours)
    (item,) = (one for one in waiting(ours, "alike") if "Node" in one["text"])
    ours.ok("review", "--keep", item["key"])
    converge(pair)
    assert "Node" not in str(waiting(theirs, "alike"))
    theirs.ok("edit", item["ids"][0], "--title", "Node 21 is the minimum")
    assert "Node 21" in str(waiting(theirs, "alike"))


def test_adopted_entries_and_boilerplate_make_no_items(space):
    space.write(
        GOTCHAS,
        "".join(f"## {days_ago(n)} — Lesson{'abcdefghij'[n % 10] * (n // 10 + 1)}\n" for n in range(500)),
    )
    for n in range(10):
        space.write(
            f"times/shop/s{n}/memory/decisions.md", f"## {days_ago(1)} — Squad created\n\nIt was set up.\n"
        )
    assert space.json("review") == []


def commit_on(code, monkeypatch, days, message):
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{dt.datetime.combine(days_ago(days), dt.time(12)):%FT%T}")
    code.commit(message)


@pytest.fixture
def code(space, monkeypatch):
    code = Space(space.root.parent / "code")
    code.git("init", "-q")
    code.write("src/totals.py", "def round_totals():\n    return 1\n" * 5)
    code.write("src/cart.py", "def old_checkout():\n    pass\n\ndef still_here():\n    pass\n")
    commit_on(code, monkeypatch, 30, "Start")
    code.git("mv", "src/totals.py", "src/sums.py")
    code.write("src/cart.py", "def still_here():\n    pass\n")
    commit_on(code, monkeypatch, 5, "Tidy the cart")
    assert run_in(code.root, "--root", space.root, "link", "shop/web").code == 0
    return code


@pytest.mark.parametrize(
    ("cited", "days", "said"),
    [
        ("src/totals.py", 10, "renamed to src/sums.py"),
        ("old_checkout", 10, "removed"),
        ("still_here", 10, None),
        ("src/never.py", 10, None),
        ("never_there", 10, None),
        ("src/totals.py", 2, None),
        ("src/totals.py", 60, None),
    ],
)
def test_only_what_was_there_and_has_gone_is_outdated(space, code, cited, days, said):
    space.write(GOTCHAS, f"## {days_ago(days)} — It rounds twice\n\nSee `{cited}`.\n")
    texts = [item["text"] for item in waiting(space, "outdated")]
    assert len(texts) == bool(said)
    assert all(said in text and "Tidy the cart" in text for text in texts)


def test_an_outdated_entry_is_marked_until_it_is_kept(space, code):
    session = Session(space, code.root)
    space.write(GOTCHAS, f"## {days_ago(10)} — It rounds twice\n\nSee `src/totals.py` and `src/cart.py`.\n")
    (item,) = waiting(space, "outdated")
    assert "renamed to src/sums.py" in space.ok("open", "web")
    assert "renamed to src/sums.py" in session.reads(code.root / "src/cart.py")
    space.ok("review", "--keep", item["key"])
    assert "renamed" not in space.ok("open", "web")


def test_a_doubtful_file_leaves_only_once_mended(space):
    space.write("knowledge/a.md", "---\ncreated: soon\n---\nText\n")
    (item,) = waiting(space, "doubtful")
    assert "mended" in space.refused("review", "--keep", item["key"])
    space.replace("knowledge/a.md", "soon", "2026-01-01")
    assert waiting(space, "doubtful") == []


@pytest.mark.parametrize("damaged", ["", '{"kept": ["alike-0123abcd",]}', "[]"])
def test_a_damaged_file_of_verdicts_is_named(space, damaged):
    space.write(".squadmem/verdicts/a.json", damaged)
    assert [item["ids"] for item in waiting(space, "doubtful")] == [[".squadmem/verdicts/a.json"]]
