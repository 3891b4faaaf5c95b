"""A reference to an entry survives what people do to files by hand."""

import json
import shutil

import pytest

from support import TODAY, days_ago

WEB, API = "times/shop/web/memory/decisions.md", "times/pay/api/memory/decisions.md"
DAY = days_ago(3)
OLD = f"{WEB}#{DAY}-use-mongodb-for-orders"
ENTRY = f"## {DAY} — Use MongoDB for orders\n\n**Why:** the schema still changes weekly.\n\n"
NEIGHBOUR = f"## {DAY} — Use MongoDB for carts\n\n**Why:** they expire.\n\n"


@pytest.fixture(params=["same Squad", "another Time"])
def successor_file(request):
    return WEB if request.param == "same Squad" else API


@pytest.fixture(params=["by squadmem", "by id alone"])
def reversed_(request, space, successor_file):
    """A decision and its successor. An id alone is what people type, and what 0.1.0 stored."""
    space.ok("new", "pay/api")
    space.write(WEB, f"# Decisions\n\n{ENTRY}{NEIGHBOUR}")
    if request.param == "by squadmem":
        squad = successor_file.split("/")[2]
        space.ok("add", "decision", "Use Postgres", "joins", "--squad", squad, "--supersedes", OLD)
    else:
        held = space.read(WEB) if successor_file == WEB else ""
        space.write(successor_file, f"{held}## {TODAY} — Use Postgres\n\n**Supersedes:** {OLD}\n")
    return space


def superseded(space):
    """The titles that each face calls superseded, which must be the same ones."""
    log = space.json("log")
    titles = sorted(entry["title"] for entry in log if entry["superseded_by"])
    hits = space.json("lookup", "kind:decision", "--no-count")
    assert sorted(hit["title"] for hit in hits if hit["superseded_by"]) == titles
    for entry in log:
        brief = space.ok("open", entry["squad"])
        marked = f"{entry['title']}\n\n(Superseded by: " in brief
        assert marked == (entry["title"] in titles)
        in_l1 = f"— {entry['title']} (" in space.read(f"times/{entry['squad'].split('/')[0]}/STATE.md")
        assert in_l1 != marked
    return titles


def test_one_rule_holds_in_every_face(reversed_):
    assert superseded(reversed_) == ["Use MongoDB for orders"]
    assert "superseded by" in reversed_.run("show", OLD).err


@pytest.mark.parametrize(
    ("old", "new"), [("shop/web", "shop/site"), ("shop", "store"), ("shop/web", "pay/old/web")]
)
def test_a_moved_folder(reversed_, old, new):
    superseded(reversed_)
    reversed_.move(f"times/{old}", f"times/{new}")
    assert superseded(reversed_) == ["Use MongoDB for orders"]
    assert reversed_.json("show", OLD)["title"] == "Use MongoDB for orders"
    assert "Its id is now times/" + new in reversed_.run("show", OLD).err
    assert reversed_.run("check").code == 0


@pytest.mark.parametrize("moved_too", [False, True])
@pytest.mark.parametrize(
    "title", ["Use MongoDb for odrers", "Use Mongo DB for orders", "Use MongoDB for all orders"]
)
def test_a_corrected_title(reversed_, title, moved_too):
    reversed_.replace(WEB, "— Use MongoDB for orders", f"— {title}")
    if moved_too:
        reversed_.move("times/shop/web", "times/shop/site")
    assert superseded(reversed_) == [title]


def test_a_corrected_date(reversed_):
    reversed_.replace(WEB, f"{DAY} — Use MongoDB for orders", f"{days_ago(4)} — Use MongoDB for orders")
    assert superseded(reversed_) == ["Use MongoDB for orders"]


def test_a_refiled_entry(reversed_):
    reversed_.ok("new", "data/store")
    reversed_.replace(WEB, ENTRY, "")
    reversed_.write("times/data/store/memory/decisions.md", ENTRY)
    assert superseded(reversed_) == ["Use MongoDB for orders"]


def test_a_deleted_entry_passes_its_mark_to_no_other_and_is_reported(reversed_, successor_file):
    reversed_.replace(WEB, ENTRY, "")
    assert superseded(reversed_) == []
    (problem,) = json.loads(reversed_.run("check", "--json").out)
    assert problem["path"] == successor_file
    assert f"supersedes {OLD}, which is nowhere" in problem["cause"]
    for squad in ("web", successor_file.split("/")[2]):
        assert "which is nowhere" in reversed_.run("open", squad).err


def test_a_corrected_heading_outranks_a_namesake_in_another_squad(reversed_):
    reversed_.ok("new", "data/store")
    reversed_.write("times/data/store/memory/decisions.md", ENTRY.replace("weekly", "daily"))
    reversed_.replace(WEB, "for orders\n\n**Why:** the", "for all orders\n\n**Why:** our")
    assert superseded(reversed_) == ["Use MongoDB for all orders"]


@pytest.mark.parametrize("gone", ["entry", "Squad"])
def test_a_namesake_with_other_text_never_takes_the_mark(space, gone):
    space.ok("new", "pay/api")
    space.write(WEB, ENTRY)
    space.write(API, ENTRY.replace("weekly", "daily"))
    space.ok("add", "decision", "Use Postgres", "--squad", "api", "--supersedes", OLD)
    if gone == "entry":
        space.write(WEB, "")
    else:
        shutil.rmtree(space.root / "times/shop/web")
    assert superseded(space) == []
    assert "which is nowhere" in space.run("check").out


def test_a_moved_folder_whose_entry_was_edited_too(reversed_):
    reversed_.replace(WEB, "weekly", "daily")
    reversed_.move("times/shop/web", "times/shop/site")
    assert superseded(reversed_) == ["Use MongoDB for orders"]


def test_a_decision_taken_again_is_not_the_deleted_one(reversed_, successor_file):
    postgres = f"{successor_file}#{TODAY}-use-postgres"
    reversed_.ok("add", "decision", "Use MongoDB for orders", "--squad", "web", "--supersedes", postgres)
    reversed_.replace(WEB, ENTRY, "")
    assert superseded(reversed_) == ["Use Postgres"]
    assert "which is nowhere" in reversed_.run("check").out


@pytest.mark.parametrize(
    "line",
    [
        f"Supersedes: {OLD}",
        f"**Why:** slow. **Supersedes:** {OLD}.",
        f"**Supersedes:**\n- `{OLD}`",
        f"**Supersedes:** {OLD} (too slow)",
    ],
)
def test_an_id_as_people_type_it(space, line):
    space.write(WEB, f"{ENTRY}## {TODAY} — New\n\n{line}\n")
    assert superseded(space) == ["Use MongoDB for orders"]
    assert space.run("check").code == 0


def test_a_heading_in_other_words_is_known_by_its_text(space):
    space.write(WEB, ENTRY + NEIGHBOUR)
    space.ok("add", "decision", "Use Postgres", "--squad", "web", "--supersedes", OLD)
    space.replace(WEB, f"{DAY} — Use MongoDB for orders", f"{days_ago(4)} — Use MongoDB for order")
    assert superseded(space) == ["Use MongoDB for order"]
    space.replace(WEB, f"{days_ago(4)} — Use MongoDB for order", f"{DAY} — Documents, not tables")
    assert superseded(space) == ["Documents, not tables"]
    assert space.json("log")[0]["body"] == f"**Supersedes:** {OLD}"


def test_a_twin_that_takes_over_the_id_is_not_superseded(space):
    space.write(WEB, ENTRY + ENTRY.replace("the schema still changes weekly", "a second thought"))
    space.ok("add", "decision", "Use Postgres", "--squad", "web", "--supersedes", OLD)
    space.replace(
        WEB, "Use MongoDB for orders\n\n**Why:** the schema", "Flexible first\n\n**Why:** the schema"
    )
    assert superseded(space) == ["Flexible first"]


def test_an_id_changed_by_hand_outranks_the_fingerprint_under_it(space):
    space.write(WEB, ENTRY + NEIGHBOUR)
    space.ok("add", "decision", "Use Postgres", "--squad", "web", "--supersedes", OLD)
    space.replace(WEB, OLD, OLD.replace("orders", "carts"))
    assert superseded(space) == ["Use MongoDB for carts"]


@pytest.mark.parametrize(
    ("gone", "other"),
    [
        (f"{DAY} — Node 18 is the minimum", f"{DAY} — Node 20 is the minimum"),
        (f"{DAY} — Use Redis", f"{days_ago(-1)} — Use Redis"),
        (f"{DAY} — Use Redis", f"{DAY} — Use Kafka"),
        ("2019-05-01 — Use Redis", "2020-01-17 — Use Redis"),
    ],
)
def test_another_entry_is_not_taken_for_a_correction(space, gone, other):
    space.write(WEB, f"## {other}\n\n## {TODAY} — New\n\n**Supersedes:** {gone}\n")
    assert superseded(space) == []


@pytest.mark.parametrize("line", ["**Supersedes:** none", "**Supersedes:** —", "```\n**Supersedes:** x\n```"])
def test_what_is_no_reference_is_not_reported(space, line):
    space.write(WEB, f"## {DAY} — A\n\n{line}\n")
    assert space.run("check").code == 0


def test_a_decision_is_never_both_recent_and_superseded(space):
    space.ok("new", "pay/api")
    space.close("web", decisions=[{"title": "Use MongoDB"}, {"title": "Keep carts"}])
    state, old = "times/shop/web/memory/STATE.md", f"{WEB}#{TODAY}-use-mongodb"
    space.write(API, f"## {TODAY} — By hand\n\n**Supersedes:** {old}\n")
    recent = space.ok("open", "web").partition("Recent decisions")[2].partition("\n## ")[0]
    assert "Keep carts" in recent
    assert "MongoDB" not in recent

    space.write(API, "")
    space.ok("aggregate")
    space.ok("add", "decision", "Use Postgres", "--squad", "api", "--supersedes", old)
    assert "MongoDB" not in space.read(state)
    assert "MongoDB" not in space.read("times/shop/STATE.md")


def test_a_bullet_ledger_keeps_its_fingerprint_out_of_the_text(space):
    space.write(WEB, f"- {DAY} — Use MongoDB for orders\n  It is flexible.\n")
    space.ok("add", "decision", "Use Postgres", "joins", "--squad", "web", "--supersedes", OLD)
    space.replace(WEB, "— Use MongoDB for orders", "— Documents, not tables")
    assert space.json("log")[0]["body"] == f"**Why:** joins\n\n**Supersedes:** {OLD}"
    assert superseded(space) == ["Documents, not tables"]
