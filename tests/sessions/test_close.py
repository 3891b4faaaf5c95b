import datetime as dt
import shutil

import pytest

from squadmem import commit, plan_close
from squadmem.workspace.root import Workspace
from support import FRONTEND, TODAY, Space, days_ago

CLOSE = {
    "status": "Cupom pronto",
    "problems": ["Staging lento"],
    "journal": "Fiz o cupom",
    "decisions": [{"title": "Uma fila", "why": "mais barato"}],
    "gotchas": [{"title": "Cron em UTC", "detail": "roda cedo"}],
}
STATE, DECISIONS = f"{FRONTEND}/memory/STATE.md", f"{FRONTEND}/memory/decisions.md"


def test_a_close_writes_l2_l3_and_l1_and_undoes_to_the_same_bytes(wild):
    before = wild.files()
    assert "+Cupom pronto" in wild.ok("close", "frontend", "--status", "Cupom pronto", "--dry-run")
    assert wild.files() == before
    wild.close("frontend", **CLOSE)
    after = wild.files()
    assert set(wild.titles("frontend")[:3]) == {"Uma fila", "Fiz o cupom", "Cron em UTC"}
    assert f"---\n\n## {TODAY} — Uma fila\n\n**Why:** mais barato\n\n## 2026-06-20" in wild.read(DECISIONS)
    assert wild.read(STATE).endswith(before[STATE].decode().partition("[[precos]]\n\n")[2])
    assert "## Problemas abertos\n\n- Staging lento" in wild.read(STATE)
    assert "[ACM-51]" in wild.read(STATE)
    assert all(
        text in wild.read("times/produto/STATE.md")
        for text in ("Cupom pronto", "Staging lento", "Uma fila", "Release 4.2")
    )
    assert "-Carrinho novo" in wild.ok("history", 1)

    wild.close("frontend", **CLOSE)
    assert wild.files() == after
    assert len(wild.json("history")) == 1
    wild.ok("undo")
    assert wild.files() == before
    wild.ok("undo")
    assert wild.files() == after


def test_undo_keeps_what_others_added_since(wild):
    wild.close("frontend", **CLOSE)
    wild.close(
        "frontend", next="Depois", problems=["Outro"], decisions=[{"title": "Outra", "why": "mais barato"}]
    )
    wild.append(f"{FRONTEND}/gotchas.md", "\r\nA line typed by hand.\r\n")
    assert "problems was changed again" in wild.run("undo", 1).err
    titles, (state,) = (
        wild.titles("frontend"),
        [s for s in wild.json("tree") if s["name"].endswith("frontend")],
    )
    assert "Outra" in titles
    assert not {"Uma fila", "Fiz o cupom", "Cron em UTC"} & set(titles)
    assert (state["status"][:8], state["next"], state["problems"]) == ("Carrinho", "Depois", ["Outro"])
    assert "typed by hand" in wild.read(f"{FRONTEND}/gotchas.md")
    assert "Uma fila" not in wild.read("times/produto/STATE.md") + wild.read(STATE)
    wild.ok("undo")
    assert {"Uma fila", "Outra", "Cron em UTC"} <= set(wild.titles("frontend"))


def test_undo_never_removes_a_file_that_someone_edited(space):
    space.ok("add", "note", "Mine", "text")
    space.append("knowledge/facts/mine.md", "more\n")
    assert "without losing text" in space.refused("undo")
    space.ok("undo", 1)
    assert space.json("tree") == []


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


def test_l1_is_the_same_everywhere_and_written_only_when_it_differs(wild, tmp_path):
    other = Space(shutil.copytree(wild.root, tmp_path / "other", copy_function=shutil.copyfile))
    assert "produto/STATE.md is out of date" in wild.refused("aggregate", "--check")
    assert "kept for good" in wild.run("aggregate").err
    other.ok("open", "stamper")
    assert wild.files() == other.files()
    l1 = wild.root / "times/produto/STATE.md"
    written, clean = l1.stat().st_mtime_ns, l1.read_bytes()
    wild.ok("open", "frontend")
    assert l1.stat().st_mtime_ns == written
    wild.append("times/produto/STATE.md", "<<<<<<< HEAD\nby hand\n")
    assert "kept for good" in wild.run("open", "frontend").err
    assert l1.read_bytes() == clean
    assert "-by hand" in wild.ok("history", 2)


def test_state_and_l1_stop_growing(space):
    workspace, sizes = Workspace(space.root), []
    for n in range(60):
        close = {"status": f"s{n:03}", "decisions": [{"title": f"d{n:03}"}]}
        commit(workspace, lambda close=close: plan_close(workspace, "web", close, dt.datetime.now()))
        sizes.append(
            [len(space.read(path)) for path in ("times/shop/STATE.md", "times/shop/web/memory/STATE.md")]
        )
    assert sizes[19] == sizes[-1]


def test_the_brief_has_its_own_line_and_nothing_from_other_times(demo):
    brief = demo.ok("open", "frontend")
    order = [
        "times/produto/CLAUDE.md",
        "principios.md",
        "loja/CLAUDE.md",
        "frontend/CLAUDE.md",
        "(L1)",
        "(L2)",
        "guest-checkout: Load",
        "## Journal",
        "Gotchas of produto/loja/frontend",
        "CEP perde",
    ]
    assert sorted(order, key=brief.index) == order
    assert not any(
        entry["title"] in brief for entry in demo.json("log") if not entry["squad"].startswith("produto")
    )


def test_earlier_decisions_age_in_the_brief_and_use_keeps_them(space):
    def entry(age, title, extra=""):
        return (
            f"## {days_ago(age)} — {title}\n\nThe fact of {title}. It has a second sentence that runs "
            f"on for a good while, as these things do.\n\n**History:** {'long ago. ' * 20}{extra}\n\n"
        )

    path = "times/shop/web/memory/decisions.md"
    text = entry(100, "ancient") + entry(50, "older") + entry(21, "reversed") + entry(20, "middling")
    text += "".join(
        entry(1, f"new{n}", f"\n**Supersedes:** {path}#{days_ago(21)}-reversed" * (n == 0)) for n in range(10)
    )
    space.write(path, text)
    earlier = space.ok("open", "web").partition("## Earlier decisions")[2]
    assert "second sentence" in earlier
    assert "long ago" not in earlier
    assert "older. The fact of older.\n" in earlier
    assert "ancient" not in earlier
    assert "reversed" not in earlier
    assert "1 archived" in earlier
    assert "1 superseded" in earlier
    space.ok("lookup", "ancient")
    assert "ancient" in space.ok("open", "web")
    space.ok("decay", "--apply")
    assert space.read(path) == text


@pytest.mark.parametrize("budget", [200, 333, 700, 1500, 3000, 6000, 9000])
def test_the_brief_never_passes_its_budget_and_keeps_the_status(demo, budget):
    brief = demo.ok("open", "frontend", "--budget", budget)
    assert budget * 0.6 < len(brief) <= budget
    assert "squadmem open produto/loja/frontend --budget" in brief[-200:]
    assert budget < 700 or ("Password reset is live" in brief and "Restore a pending Pix" in brief)
    assert budget < 3000 or "Mail scanners use up reset links" in brief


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


def test_no_text_given_twice_is_dropped(space):
    assert space.run("close", "web", "--journal", "a", "--journal", "b").code == 2
    assert "both" in space.refused("close", "web", "--from", "-", "--journal", "b", stdin='{"journal": "a"}')


def test_hand_written_recent_decisions_move_to_the_journal(space):
    space.append("times/shop/web/memory/STATE.md", "\n## Recent decisions\n- Agreed in the corridor\n")
    space.close("web", decisions=[{"title": "Proper"}])
    assert [hit["kind"] for hit in space.json("lookup", "corridor")] == ["journal"]


@pytest.mark.parametrize(
    "text",
    [
        "# G\n\n### Timeouts are in ms\nNot seconds.\n",
        "| Date | What |\n|---|---|\n| 2026-01-02 | Timeouts |\n",
    ],
)
def test_text_in_no_entry_is_flagged_and_still_in_the_brief(space, text):
    space.write("times/shop/web/gotchas.md", text)
    assert "in no entry" in space.run("check").out
    assert "Timeouts" in space.ok("open", "web")


def test_undo_says_which_entry_stays(space):
    space.close("web", gotchas=[{"title": "One", "detail": "x"}, {"title": "Two"}])
    space.replace("times/shop/web/gotchas.md", "\nx\n", "\nreworded\n")
    assert "one was changed again" in space.run("undo").err
    assert space.titles() == ["One"]


def test_a_squad_in_use_is_not_unmade(space):
    space.ok("add", "gotcha", "x", "--squad", "web")
    assert "written in since" in space.refused("undo", 1)
