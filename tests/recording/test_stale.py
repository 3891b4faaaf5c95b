"""A close removes only what its sender has seen."""

import json

import pytest

STATE = "times/shop/web/memory/STATE.md"


@pytest.fixture
def opened(space):
    space.close("web", status="First", problems=["Old one", "Two\nlines"], in_progress=["Search"])
    for session in "AB":
        space.ok("open", "web", "--session", session)
    return space


def close(space, session, **values):
    result = space.run("close", "web", "--from", "-", "--session", session, stdin=json.dumps(values))
    assert result.code == 0
    return result.err


def listed(space, field="problems"):
    return space.json("tree")[1][field]


@pytest.mark.parametrize("field", ["problems", "in_progress"])
def test_what_arrived_after_the_brief_stays_until_it_has_been_seen(opened, field):
    close(opened, "A", **{field: [*listed(opened, field), "Charged twice"]})
    removed, _, kept = close(opened, "B", **{field: ["CI is flaky"]}).partition(": kept")
    assert listed(opened, field) == ["CI is flaky", "Charged twice"]
    assert ("Old one" if field == "problems" else "Search") in removed
    assert "Charged twice" in kept

    before = opened.files()
    assert "Charged twice" in close(opened, "B", **{field: ["CI is flaky"]})
    assert opened.files() == before
    opened.ok("open", "web", "--session", "B")
    close(opened, "B", **{field: []})
    assert listed(opened, field) == []


def test_a_session_may_remove_what_it_added(opened):
    close(opened, "A", problems=["Mine"])
    close(opened, "A", problems=[])
    assert listed(opened) == []


def test_what_the_brief_left_out_stays_until_the_state_is_shown(space, monkeypatch):
    problems = [f"Problem {n} " + "is long " * 12 + "indeed" for n in range(60)]
    space.close("web", status="First", problems=problems)
    brief = space.ok("open", "web", "--session", "A", "--budget", 3000)
    close(space, "A", problems=[])
    assert problems != listed(space) == [problem for problem in problems if problem not in brief] != []
    monkeypatch.setenv("CODEX_SESSION_ID", "A")
    space.ok("show", STATE)
    close(space, "A", problems=[])
    assert listed(space) == []


def test_stampers_brief_shows_problems_but_not_work_in_progress(opened):
    opened.ok("open", "stamper", "--session", "C")
    close(opened, "C", problems=[], in_progress=[])
    assert (listed(opened), listed(opened, "in_progress")) == ([], ["Search"])


def test_an_unknown_session_replaces_the_list_and_is_told(opened):
    said = opened.run("close", "web", "--problem", "New").err
    assert listed(opened) == ["New"]
    assert "the session is unknown" in said
    assert "Old one" in said


def test_the_reply_names_what_a_stale_close_overrode(opened):
    assert "had not seen" not in close(opened, "A", status="Second", problems=[])
    said = close(opened, "B", status="Third", problems=["Old one"])
    assert "had not seen it:\n  - Second" in said
    assert "gone since this session saw it:\n  - Old one" in said
