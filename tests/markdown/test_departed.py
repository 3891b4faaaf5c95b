"""Whatever leaves STATE is in the journal."""

from hypothesis import given
from hypothesis import strategies as st

from squadmem.markdown import departed, state
from support import SAMPLES, TODAY, TOKEN

STATE, JOURNAL = "times/shop/web/memory/STATE.md", "times/shop/web/memory/journal.md"


def test_sub_sections_written_by_hand_reach_the_journal(space):
    (sample,) = (SAMPLES / "untidy").glob("01-*")
    space.write(STATE, sample.read_bytes())
    space.close("web", status="Live", next="Ship")
    assert set(sample.read_text().splitlines()) <= set((space.read(STATE) + space.read(JOURNAL)).splitlines())
    assert [hit["path"] for hit in space.json("lookup", "refunds", "Sundays")] == [JOURNAL]


def test_a_resolved_problem_is_one_line_and_a_second_sending_adds_nothing(space):
    space.close("web", status="Beta", problems=["Slow\nlogin", "Flaky CI", "No docs"])
    close = {"status": "Live", "problems": ["No docs"], "in_progress": ["Flaky CI"], "journal": "Shipped."}
    space.close("web", **close)
    after = space.files()
    assert space.read(JOURNAL).endswith(
        f"## {TODAY}\n\nShipped.\n\n- **Was the status:** Beta\n- **Was an open problem:** Slow login\n"
        "<!-- squadmem:by Test -->\n"
    )
    space.close("web", **close)
    assert space.files() == after


def test_the_brief_gives_the_session_and_not_what_state_used_to_say(space):
    space.close("web", status="Zebra")
    space.close("web", status="Okapi", journal="Shipped.")
    for n in range(4):
        space.close("web", status=f"Now {n}")
    brief = space.ok("open", "web")
    assert "Shipped." in brief
    assert not any(word in brief for word in ("Zebra", "Okapi", "Replaced in STATE"))


def test_a_credential_that_leaves_state_is_not_copied(space):
    space.append(STATE, f"\n## Next focus\n\nRotate {TOKEN} today\n")
    assert "credential" in space.run("close", "web", "--next", "Rest").err
    assert TOKEN.encode() not in b"".join(space.files().values())
    assert "[credential removed] today" in space.read(JOURNAL)


lines = st.sampled_from(["", "### Part", "- item", "  more", "1. step", "```", "text", "| a |", "> quote"])


@given(st.sampled_from(state.FIELDS), st.lists(lines, max_size=8))
def test_no_word_leaves_without_a_trace(field, shapes):
    body = "\n".join(f"{line} w{n}x" if line.strip("`") else line for n, line in enumerate(shapes))
    old = f"# STATE\n\n## {state.heading(field, 'en')}\n\n{body}\n"
    new = state.update(old, {field: ("new",) if field in state.LIST_FIELDS else "new"}, "en")
    trailer = departed.trailer(departed.between(old, new), "en")
    assert all(word in new + trailer for word in old.split() if word.endswith("x"))
    assert departed.own_part(f"Mine.\n\n{trailer}") == "Mine."
