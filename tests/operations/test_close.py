import pytest

from support import FRONTEND, FULL_CLOSE, TODAY, days_ago

STATE, DECISIONS = f"{FRONTEND}/memory/STATE.md", f"{FRONTEND}/memory/decisions.md"


def test_a_close_writes_l2_l3_and_l1_and_undoes_to_the_same_bytes(wild):
    before = wild.files()
    assert "+Cupom pronto" in wild.ok("close", "frontend", "--status", "Cupom pronto", "--dry-run")
    assert wild.files() == before
    wild.close("frontend", **FULL_CLOSE)
    after = wild.files()
    assert set(wild.titles("frontend")[:3]) == {"Uma fila", "Fiz o cupom", "Cron em UTC"}
    entry = f"## {TODAY} — Uma fila\n\n**Why:** mais barato\n<!-- squadmem:by Test -->"
    assert f"---\n\n{entry}\n\n## 2026-06-20" in wild.read(DECISIONS)
    assert wild.read(STATE).endswith(before[STATE].decode().partition("[[precos]]\n\n")[2])
    assert "## Problemas abertos\n\n- Staging lento" in wild.read(STATE)
    assert "[ACM-51]" in wild.read(STATE)
    assert all(
        text in wild.read("times/produto/STATE.md")
        for text in ("Cupom pronto", "Staging lento", "Uma fila", "Release 4.2")
    )
    assert "-Carrinho novo" in wild.ok("history", 1)

    wild.close("frontend", **FULL_CLOSE)
    assert wild.files() == after
    assert len(wild.json("history")) == 1
    wild.ok("undo")
    assert wild.files() == before
    wild.ok("redo")
    assert wild.files() == after


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ('{"stauts": "x"}', "unknown key"),
        ('{"decisions": [{"title": "x", "reason": "y"}]}', "unknown key"),
        ('{"problems": "x"}', "must be a list"),
        ('{"journal": "a", "journal": "b"}', "twice"),
        ('{"decisions": [{"why": "y"}]}', "needs a title"),
        ('{"decisions": [{"title": "x", "supersedes": "nope"}]}', "No memory"),
        ("[]", "JSON object"),
        ("{", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_close_is_refused_with_its_cause(space, sent, cause):
    assert cause in space.refused("close", "web", "--from", "-", stdin=sent)


def test_a_missing_key_leaves_its_section_and_an_empty_list_clears_it(wild):
    wild.close("android", problems=["a", "b"], in_progress=["c"])
    wild.close("android", problems=[])
    (state,) = [squad for squad in wild.json("tree") if squad["name"].endswith("android")]
    assert (state["status"], state["problems"], state["in_progress"]) == (
        "Release 4.2 is in review.",
        [],
        ["c"],
    )
    assert "Nothing else is planned" in wild.read("times/produto/apps/android/memory/State.MD")


def test_no_text_given_twice_is_dropped(space):
    assert space.run("close", "web", "--journal", "a", "--journal", "b").code == 2
    assert "both" in space.refused("close", "web", "--from", "-", "--journal", "b", stdin='{"journal": "a"}')


def test_hand_written_recent_decisions_move_to_the_journal(space):
    space.append("times/shop/web/memory/STATE.md", "\n## Recent decisions\n- Agreed in the corridor\n")
    space.close("web", decisions=[{"title": "Proper"}])
    assert [hit["kind"] for hit in space.json("lookup", "corridor")] == ["journal"]


def test_correcting_a_decisions_date_adds_nothing_to_the_journal(space):
    space.close("web", decisions=[{"title": "One queue"}])
    space.replace("times/shop/web/memory/decisions.md", str(TODAY), str(days_ago(3)))
    space.close("web", journal="Worked")
    assert space.titles("--kind", "journal") == ["Worked"]
