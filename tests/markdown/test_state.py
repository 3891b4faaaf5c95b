import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from squadmem.markdown import items, state
from strategies import texts


@given(
    texts,
    st.lists(texts.filter(lambda text: items.still_open("- " + text)), max_size=3),
    st.sampled_from(["", "Plain.\n", "# S\n\n## Status\nold\n\n---\n\n## Other\nkept\n"]),
)
def test_whatever_is_typed_reads_back_from_state(status, problems, old):
    text = state.update(old, {"status": status, "problems": problems, "next": "after"}, "en")
    now = state.parse(text)
    assert (now.status, now.problems, now.next) == (
        "" if status in ("—", "*", "-") else status,
        tuple(problems),
        "after",
    )
    assert ("## Other\nkept" in text) == ("kept" in old)


def test_state_keeps_comments_and_rules_and_takes_any_heading():
    old = "# S\n\n### 🎯 [L1] STATUS ATUAL:\n<!-- keep -->\nold\n\n---\n\n### Bloqueios\n- Nenhum\n"
    assert state.parse(old)[:4] == ("old", (), "", ())
    assert state.update(old, {"status": "new"}, "en") == old.replace("old", "new")


def test_a_fields_sub_sections_and_footer_are_not_replaced_with_it():
    old = "## Status\nok\n\n### Runbook\ncall\n\n## Next\n- a\n\n---\nFooter\n"
    assert state.update(old, {"status": "new", "next": "b"}, "en") == old.replace(
        "ok\n\n", "new\n\n"
    ).replace("- a", "b")
    cleared = state.update(old, {"status": "", "in_progress": ["x"], "problems": ["y"]}, "en")
    assert state.parse(cleared)[:4] == ("", ("x",), "- a", ("y",))
    assert "### Runbook\ncall\n\n## In progress" in cleared


def test_a_field_made_only_of_sub_sections_has_them_as_its_value():
    assert {"x", "y"} <= set(state.parse("## In progress\n### A\n- x\n\n### B\n- y\n").in_progress)


@pytest.mark.parametrize(("language", "title"), [("en", "Next focus"), ("pt", "Próximo foco")])
def test_a_heading_is_written_in_the_language_asked_for(language, title):
    assert state.heading("next", language) == title
    assert state.update("", {"next": "x"}, language) == f"## {title}\n\nx\n"


@pytest.mark.parametrize(
    ("line", "stamped"),
    [
        ("Last session: 2026-01-01 (Ana)", "Last session: 2026-07-01 09:30:00 +00:00 (Ana)"),
        ("Last session: long ago", "Last session: 2026-07-01 09:30:00 +00:00 long ago"),
        ("Last session:", "Last session: 2026-07-01 09:30:00 +00:00"),
    ],
)
def test_a_stamp_keeps_the_other_words_of_its_line(line, stamped):
    now = dt.datetime(2026, 7, 1, 9, 30, tzinfo=dt.UTC)
    assert state.stamp(f"# S\n{line}\n", now, "en") == f"# S\n{stamped}\n"
