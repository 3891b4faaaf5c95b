"""Nothing from a file that git keeps back reaches one that it carries, and nothing stays behind unsaid."""

import pytest

from clones import L1, STATE, converge, published
from support import Space, clones

SECRET = {
    "status": "okapi status",
    "problems": ["okapi problem"],
    "journal": "okapi journal",
    "decisions": [{"title": "okapi decision"}],
}


@pytest.fixture
def pair(tmp_path):
    return clones(tmp_path, 2)


def publish_all(space):
    """By hand, and then by sync."""
    space.commit()
    space.git("push", "-q")
    space.ok("sync")
    return published(space).lower()


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude"])
@pytest.mark.parametrize("trusted", [True, False])
def test_an_ignored_squad_is_in_briefs_and_counted_but_in_no_tracked_file(pair, monkeypatch, rules, trusted):
    a, b = pair
    a.write(rules, "times/shop/ok*/\nknowledge/private/\n")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", str(int(not trusted)))
        a.ok("new", "shop/okapi")
        a.close("okapi", **SECRET)
        a.ok("add", "note", "Okapi note", "--category", "private")
        for n in range(3):
            assert len(a.json("lookup", "okapi")) >= 3
            a.ok("lookup", "proxy")
            a.close("web", journal=f"public {n}")
    a.ok("undo")
    assert "okapi" not in publish_all(a)
    assert "okapi status" in a.ok("open", "stamper")
    assert "okapi status" in a.ok("open", "web")
    assert [note["access_count"] for note in a.json("decay")["notes"] if "okapi" in note["path"]] == [3]
    assert "stale_l1" not in [alert["key"] for alert in a.json("health")["alerts"]]
    assert "git ignores it: knowledge/private/, times/shop/okapi/." in a.run("sync").err
    b.ok("sync")
    assert "Nothing to" in a.run("sync").err


def test_what_is_ignored_or_moved_away_after_it_was_used_is_not_published_by_sync(pair):
    a = pair[0]
    a.ok("new", "shop/hr")
    a.close("hr", **SECRET)
    a.ok("lookup", "okapi")
    a.close("hr", journal="more")
    a.ok("open", "stamper")
    a.ok("add", "note", "Okapi note")
    a.ok("lookup", "okapi", "note")
    a.move("knowledge/facts/okapi-note.md", "knowledge/private/okapi-note.md")
    a.write(".git/info/exclude", "hr/\nprivate/\n")
    a.ok("sync")
    assert "okapi" not in published(a).lower()


@pytest.mark.parametrize("ignored", ["memory/STATE.md", "memory/decisions.md"])
def test_one_ignored_file_of_a_squad_feeds_none_of_the_others(pair, ignored):
    a = pair[0]
    a.write(".gitignore", f"times/shop/web/{ignored}\n")
    a.git("rm", "-q", "--cached", f"times/shop/web/{ignored}")
    values = {"status": "okapi"} if "STATE" in ignored else {"decisions": [{"title": "okapi"}]}
    a.close("web", **values)
    a.ok("sync")  # The removal is staged, and not yet committed.
    a.close("web", status="later")
    assert "okapi" not in publish_all(a)
    assert a.found("okapi")


def test_stampers_index_lists_no_ignored_note_and_no_entry_supersedes_an_ignored_one(pair):
    a = pair[0]
    a.write(".gitignore", "stamper/memory/user_*\ntimes/hr/\n")
    assert "does not list it" in a.run("add", "stamper", "Okapi", "--type", "user").err
    a.ok("new", "hr/people")
    a.close("people", **SECRET)
    (old,) = a.json("log", "people", "--kind", "decision")
    assert "would publish" in a.refused("add", "decision", "New", "--squad", "web", "--supersedes", old["id"])
    (public,) = a.json("log", "web", "--kind", "decision")
    a.ok("add", "decision", "Okapi", "--squad", "people", "--supersedes", public["id"])
    assert "okapi" not in publish_all(a)
    assert "start (shop/web)" in a.read(L1)


def test_text_typed_into_an_ignored_l1_stays_home(pair):
    a = pair[0]
    a.write(".gitignore", "/times/*/STATE.md\n")
    a.git("rm", "-q", "--cached", L1)
    a.commit()
    a.append(L1, "\nOkapi first.\n")
    a.close("web", status="new")
    assert "okapi" not in publish_all(a)
    assert a.found("okapi")
    assert L1 not in a.git("ls-files")


def test_a_tracked_file_is_not_ignored_whatever_the_rules_say(pair):
    a, b = pair
    a.write(".git/info/exclude", "times/shop/web/\n")
    a.close("web", status="new")
    converge(pair)
    assert "new" in b.read(STATE)
    assert "**Status:** new" in b.read(L1)


def test_with_an_ignored_archive_a_shared_note_does_not_decay(pair):
    a = pair[0]
    a.write(".git/info/exclude", "archive/\nprivate/\n")
    a.note("private/mine", 40)
    assert [note["path"] for note in a.json("decay")["notes"] if note["from"] != note["to"]] == [
        "knowledge/private/mine.md"
    ]
    assert "6 notes cannot decay" in a.run("decay", "--apply").err
    assert a.git("status", "--porcelain") == ""
    assert "decay_stage" in a.read("knowledge/private/mine.md")
    a.write(".gitignore", "!/archive/\n")
    a.ok("decay", "--apply")
    assert "decay_stage" in a.read("knowledge/facts/n40.md")
    a.ok("sync")
    assert "mine" not in published(a)


@pytest.mark.parametrize("registered", [True, False])
def test_a_squad_in_a_repository_of_its_own_is_named_and_kept_out_of_l1(pair, registered):
    a = pair[0]
    inner = Space(a.root / "times/shop/vendor")
    inner.git("init", "-q")
    inner.write("CLAUDE.md", "# vendor\n")
    inner.commit()
    if registered:
        a.commit()
    a.close("vendor", **SECRET)
    a.ok("lookup", "okapi")
    assert "times/shop/vendor" in a.run("sync").err
    assert "a git repository of its own" in a.ok("nightly")
    assert "okapi" not in published(a)
