from squadmem.workspace import local
from support import FRONTEND, TODAY

STATE, DECISIONS = f"{FRONTEND}/memory/STATE.md", f"{FRONTEND}/memory/decisions.md"


def test_stamper_gets_notes_and_every_l1_but_no_details(demo):
    demo.ok("add", "stamper", "Short answers", "Lead with the result.", "--type", "feedback")
    demo.close("frontend", stamper="Mail affects workers too.")
    assert "- [Short answers](feedback_short_answers.md) — Lead with the result.\n" in demo.read(
        "stamper/memory/MEMORY.md"
    )
    for n in range(4):
        demo.replace(f"{FRONTEND}/memory/STATE.md", "## Status\n", f"## Status\nedit{n} ")
        briefs = {demo.ok("open", "stamper") for _ in range(3)}
        assert len(briefs) == 1
        brief = briefs.pop()
        assert all(
            text in brief
            for text in (f"edit{n}", "Lead with", "Mail affects", "Time vendas (L1)", "Time dados (L1)")
        )
    assert "Mail scanners use up" not in brief


def test_a_reversal_in_another_time_reaches_an_l1_that_was_found_right(space):
    old = "times/shop/web/memory/decisions.md"
    space.ok("new", "pay/api")
    space.ok("add", "decision", "Use MongoDB", "--squad", "web")
    while not local.load(space.store.workspace(), "l1.json").get("shop"):  # Until its files have settled.
        assert "Use MongoDB" in space.ok("open", "stamper")
    reversal = f"## {TODAY} — Use Postgres\n\n**Supersedes:** {old}#{TODAY}-use-mongodb\n"
    space.write("times/pay/api/memory/decisions.md", reversal)
    assert "Use MongoDB" not in space.ok("open", "stamper")
