"""Editing, moving, retiring, restoring and promoting."""

import pytest

from clones import converge, published
from hooked import Session
from support import clones, code_repository, run_in

GOTCHAS, DECISIONS = "times/shop/web/gotchas.md", "times/shop/web/memory/decisions.md"
LEDGERS = {
    "headings": "# D\n\n## 2026-01-05 — Alpha first\n\none\n\n## 2026-01-06 — Beta queue\n\ntwo\n\n"
    "## 2026-01-07 — Gamma last\n\nthree\n",
    "bullets": "- 2026-01-05: Alpha first\n- 2026-01-06: Beta queue\n  two\n- 2026-01-07: Gamma last\n",
    "parts": "".join(
        f"## {title}\n\n**Date:** 2026-01-0{n}\n\n### Context\n\nc{n}\n\n### Decision\n\nd{n}\n\n"
        for n, title in enumerate(("Alpha first", "Beta queue", "Gamma last"), 5)
    ),
    "table": "| Date | Decision | Why |\n|---|---|---|\n| 2026-01-05 | Alpha first | one |\n"
    "| 2026-01-06 | Beta queue | two |\n| 2026-01-07 | Gamma last | three |\n",
    "crlf": "## 2026-01-05 — Alpha first\r\n\r\n## 2026-01-06 — Beta queue\r\ntwo\r\n\r\n"
    "## 2026-01-07 — Gamma last\r\n",
}


def id_of(space, title):
    return next(entry["id"] for entry in space.json("log") if entry["title"] == title)


def added(space, kind, title, text="", squad="shop/web"):
    space.ok("add", kind, title, text, "--squad", squad)
    return id_of(space, title)


def others(space):
    return [(one["title"], one["body"]) for one in space.json("log", "web") if "Beta" not in one["title"]]


@pytest.mark.parametrize("shape", LEDGERS)
@pytest.mark.parametrize(
    "act",
    [("edit", "--title", "Beta stack"), ("move", "api"), ("retire", "--why", "Gone"), ("pin",)],
    ids=str,
)
def test_an_act_spares_the_neighbours_keeps_the_id_and_is_undone(space, shape, act):
    space.ok("new", "shop/api")
    space.write(DECISIONS, LEDGERS[shape])
    space.ok("aggregate")
    old, before, neighbours = id_of(space, "Beta queue"), space.files(), others(space)
    space.ok(act[0], old, *act[1:])
    shown = space.json("show", old)
    assert (shown["title"], shown["squad"], shown["retired"], shown["date"]) == (
        "Beta stack" if act[0] == "edit" else "Beta queue",
        "shop/api" if act[0] == "move" else "shop/web",
        act[0] == "retire",
        "2026-01-06",
    )
    assert others(space) == neighbours
    assert space.json("check") == []
    space.ok("undo")
    assert space.files() == before


def test_an_edit_keeps_the_old_text_out_of_the_brief_and_within_reach(space):
    entry = added(space, "gotcha", "Cron is early", "It is the zebrafish clock")
    space.ok("edit", entry, "--text", "It runs in UTC")
    assert "zebrafish" not in space.ok("open", "web")
    (hit,) = space.json("lookup", "zebrafish")
    assert (hit["retired"], hit["superseded_by"]) == (True, entry)


def test_a_retired_gotcha_leaves_brief_and_recall_and_ranks_low(space):
    old = added(space, "gotcha", "`docker compose down -v` wipes the database", "Leave out -v.")
    added(space, "gotcha", "The staging database is slow", "It shares a disk.")
    before = space.read(GOTCHAS)
    space.ok("retire", old, "--why", "Volumes are external")
    assert "wipes" not in space.ok("open", "web")
    assert [hit["retired"] for hit in space.json("lookup", "database")] == [False, True]
    session = Session(space, space.root / "times/shop/web")
    session.start()
    assert not session.about_to_run("docker compose down -v")
    assert "Volumes are external" in space.read(GOTCHAS)
    space.ok("restore", old)
    assert space.read(GOTCHAS) == before


def test_any_kind_supersedes_any_other_and_never_in_a_circle(space):
    gotcha, note = added(space, "gotcha", "Uploads fail"), space.note("facts/uploads", 1)
    space.ok("retire", gotcha, "--superseded-by", note)
    assert space.json("show", gotcha)["superseded_by"] == note
    assert space.refused("retire", note, "--superseded-by", gotcha)
    assert space.refused("retire", note, "--superseded-by", note)


def test_a_supersession_survives_edits_and_moves_of_both_sides(space):
    space.ok("new", "shop/api")
    old = added(space, "decision", "Use two queues", "For isolation")
    space.close("web", decisions=[{"title": "Use one queue", "why": "Cheaper", "supersedes": old}])
    new = id_of(space, "Use one queue")
    for entry, title in ((old, "Keep a pair of them"), (new, "A single one will do")):
        space.ok("edit", entry, "--title", title)
        space.ok("move", entry, "api")
    assert space.json("show", old)["superseded_by"] == id_of(space, "A single one will do")
    assert space.json("check") == []


def test_a_moved_squad_takes_its_plan_link_ids_and_l1(space):
    entry, code = added(space, "decision", "One queue", "Cheaper"), code_repository("code")
    space.close("web", status="Receipts are live")
    assert run_in(code.root, "--root", space.root, "link", "shop/web").code == 0
    space.ok("plan", "new", "receipts", "--squad", "web", "--phase", "one")
    before = space.files()
    space.ok("move", "shop/web", "store/site")
    assert [squad["name"] for squad in space.json("tree")] == ["shop", "store", "store/site"]
    assert "Receipts are live" in space.read("times/store/STATE.md")
    assert "Receipts are live" not in space.read("times/shop/STATE.md")
    assert space.json("show", entry)["squad"] == "store/site"
    assert "receipts" in run_in(code.root, "open").out
    assert space.json("check") == []
    space.ok("undo")
    assert space.files() == before


@pytest.mark.parametrize("has_a_manual", [True, False])
def test_a_move_is_not_undone_over_what_was_written_since(space, has_a_manual):
    if not has_a_manual:
        (space.root / "times/shop/web/CLAUDE.md").unlink()
    space.ok("move", "shop/web", "site")
    number = space.json("history")[0]["number"]
    space.close("site", status="Later", gotchas=[{"title": "Later"}])
    assert "since" in space.refused("undo", number)


def test_a_retired_squad_is_restored_without_what_was_retired_before(space):
    stale, sound = added(space, "gotcha", "Stale one"), added(space, "gotcha", "Sound one")
    space.ok("retire", stale)
    space.ok("retire", "shop/web", "--why", "Merged into api")
    assert space.json("show", sound)["retired"]
    space.ok("restore", "shop/web")
    assert [space.json("show", one)["retired"] for one in (stale, sound)] == [True, False]


@pytest.mark.parametrize(("third", "home"), [("shop/api", "times/shop/"), ("ops/db", "stamper/memory/")])
def test_a_rule_reaches_the_briefs_of_its_sources(space, third, home):
    space.ok("new", third)
    sources = [added(space, "gotcha", "Cron is early"), added(space, "gotcha", "Jobs are early", squad=third)]
    space.ok("promote", *sources, "--rule", "Write every schedule in UTC.")
    (rule,) = {space.json("show", source)["superseded_by"] for source in sources}
    assert rule.startswith(home)
    assert all(source in space.read(rule) for source in sources)
    space.ok("move", "shop/web", "far/web")
    for squad in ("far/web", third):
        assert "Write every schedule in UTC." in space.ok("open", squad)


def test_corrections_on_two_clones_merge_into_one_entry(tmp_path):
    pair = ours, theirs = clones(tmp_path, 2)
    entry = added(ours, "gotcha", "Cron is early", "It runs in UTC")
    converge(pair)
    ours.ok("edit", entry, "--title", "Cron fires three hours early")
    theirs.ok("retire", entry, "--why", "The host is in our zone")
    converge(pair)
    (merged,) = ours.json("log", "web", "--kind", "gotcha")
    assert (merged["title"], merged["retired"]) == ("Cron fires three hours early", True)


def test_an_entry_added_during_a_rename_arrives_in_the_renamed_squad(tmp_path):
    pair = ours, theirs = clones(tmp_path, 2)
    ours.ok("move", "shop/web", "site")
    added(theirs, "decision", "Meanwhile")
    converge(pair)
    assert "Meanwhile" in ours.titles("site")
    assert "shop/web" not in [squad["name"] for squad in ours.json("tree")]


def test_no_correction_publishes_what_git_ignores(tmp_path):
    (space,) = clones(tmp_path, 1)
    space.write(".gitignore", "times/shop/secret/\n")
    space.ok("new", "shop/secret")
    entry = added(space, "gotcha", "Quokka merger", "Quokka buys us", "secret")
    for words in (("move", entry, "web"), ("move", "shop/secret", "open")):
        assert "git" in space.refused(*words)
    assert "git" in space.refused("promote", entry, added(space, "gotcha", "Other"), "--rule", "Hush")
    space.ok("edit", entry, "--title", "A merger", "--text", "Soon")
    space.ok("sync")
    assert "quokka" not in published(space).lower()


def test_a_time_is_renamed(space):
    space.ok("move", "shop", "store")
    assert [squad["name"] for squad in space.json("tree")] == ["store", "store/web"]


@pytest.mark.parametrize("shape", LEDGERS)
def test_a_squad_is_retired_whatever_its_ledger_looks_like(space, shape):
    space.write(DECISIONS, LEDGERS[shape])
    space.ok("retire", "shop/web")
    assert [entry["retired"] for entry in space.json("log")] == [True] * 3
    assert "Retired:" not in space.ok("tree")
    assert "is retired" in space.run("add", "gotcha", "Late", "--squad", "web").err
    space.ok("restore", "shop/web")
    assert not any(entry["retired"] for entry in space.json("log"))


def test_headings_stay_headings_and_links_keep_their_target(space):
    space.ok("new", "ops/db")
    space.write("times/shop/web/spec.md", "# Spec\n")
    space.write(DECISIONS, LEDGERS["parts"].replace("d6", "See [it](../spec.md#top), [not](../gone.md)."))
    entry = space.json("show", id_of(space, "Beta queue"))
    space.ok("edit", entry["id"], "--text", entry["body"].replace("c6", "more"))
    assert "\n### Context\n\nmore" in space.read(DECISIONS)
    space.ok("move", entry["id"], "db")
    moved = space.read("times/ops/db/memory/decisions.md")
    assert "\n### Decision\n\nSee [it](../../../shop/web/spec.md#top), [not](../gone.md)." in moved


def test_two_people_reword_one_entry_and_both_texts_stay(tmp_path):
    pair = ours, theirs = clones(tmp_path, 2)
    theirs.git("config", "user.name", "Other")
    entry = added(ours, "gotcha", "Cron is early", "It runs in UTC")
    converge(pair)
    for space, text in zip(pair, ("Ours says so", "Theirs differs"), strict=True):
        space.ok("edit", entry, "--text", text)
    converge(pair)
    assert all(text in ours.read(GOTCHAS) for text in ("Ours says so", "Theirs differs"))


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(
    ("act", "field", "value"),
    [
        (("retire",), "retired", True),
        (("edit", "--text", "Set TZ"), "body", "Set TZ"),
        (("edit", "--title", "Jobs fire too soon"), "title", "Jobs fire too soon"),
    ],
)
def test_a_correction_follows_an_entry_that_another_clone_moved(tmp_path, first, act, field, value):
    pair = ours, theirs = clones(tmp_path, 2)
    entry = added(ours, "gotcha", "Cron is early", "It runs in UTC")
    converge(pair)
    ours.ok("move", entry, "api")
    theirs.ok(act[0], entry, *act[1:])
    converge(pair[::-1] if first else pair)
    (merged,) = ours.json("log", "--kind", "gotcha")
    assert (merged["squad"], merged[field]) == ("shop/api", value)


def test_a_second_promotion_in_one_squad_can_be_undone(space):
    for rule in ("First rule", "Second rule"):
        before = space.files()
        space.ok("promote", *(added(space, "gotcha", f"{rule} {word}") for word in "ab"), "--rule", rule)
    space.ok("undo")
    assert [path for path in space.files() if "rule-" in path] == [path for path in before if "rule-" in path]


def test_a_squad_with_an_accent_moves_with_its_own_gitignore(space):
    space.git("init", "-q")
    space.ok("new", "shop/operações")
    space.write("times/shop/operações/.gitignore", "private.md\n")
    space.write("times/shop/operações/memory/private.md", "Hush\n")
    space.ok("move", "shop/operações", "shop/ops")
    assert space.read("times/shop/ops/memory/private.md") == "Hush\n"
