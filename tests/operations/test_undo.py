from support import FRONTEND, FULL_CLOSE

STATE, DECISIONS = f"{FRONTEND}/memory/STATE.md", f"{FRONTEND}/memory/decisions.md"


def test_undo_keeps_what_others_added_since(wild):
    wild.close("frontend", **FULL_CLOSE)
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
    wild.ok("redo")
    assert {"Uma fila", "Outra", "Cron em UTC"} <= set(wild.titles("frontend"))


def test_undo_never_removes_a_file_that_someone_edited(space):
    space.ok("add", "note", "Mine", "text")
    space.append("knowledge/facts/mine.md", "more\n")
    assert "without losing text" in space.refused("undo")
    space.ok("undo", 1)
    assert space.json("tree") == []


def test_undo_says_which_entry_stays(space):
    space.close("web", gotchas=[{"title": "One", "detail": "x"}, {"title": "Two"}])
    space.replace("times/shop/web/gotchas.md", "\nx\n", "\nreworded\n")
    assert "one was changed again" in space.run("undo").err
    assert space.titles() == ["One"]


def test_a_squad_in_use_is_not_unmade(space):
    space.ok("add", "gotcha", "x", "--squad", "web")
    assert "written in since" in space.refused("undo", 1)


def test_a_bare_undo_takes_back_only_the_callers_own_changes(space):
    for session, title in (("one", "A"), ("two", "B"), ("one", "C")):
        space.ok("add", "gotcha", title, "--squad", "web", "--session", session)
    space.ok("add", "note", "By a person")
    for left in (["A", "B"], ["B"]):
        space.ok("undo", "--session", "one")
        assert sorted(space.titles()) == left
    assert "3 (Add gotcha to shop/web: B, by agent" in space.refused("undo", "--session", "one")
    assert "nothing to redo" in space.refused("redo", "--session", "two")
    space.ok("undo")
    assert (space.titles(), space.found("person")) == (["B"], [])
    for left in (["A", "B"], ["A", "B", "C"]):
        space.ok("redo", "--session", "one")
        assert sorted(space.titles()) == left
    assert "nothing to redo" in space.refused("redo", "--session", "one")
    space.ok("undo", "--session", "one")
    assert sorted(space.titles()) == ["A", "B"]


def test_a_new_change_ends_what_can_be_redone(space):
    space.ok("add", "note", "A")
    space.ok("undo")
    space.ok("add", "note", "B")
    assert "nothing to redo" in space.refused("redo")


def test_undoing_an_earlier_close_keeps_the_status_that_it_had_replaced(space):
    for status in ("Zebra", "Second", "Third"):
        space.close("web", status=status, journal=f"Wrote {status[0]}")
    space.ok("undo", 3)
    assert "Wrote S" not in space.titles()
    assert [hit["kind"] for hit in space.json("lookup", "zebra")] == ["journal"]


def test_two_closes_undone_out_of_order_both_stay_undone(space):
    space.close("web", status="First")
    for session in "AB":
        space.ok("close", "web", "--status", f"By {session}", "--session", session)
    for session in "AB":
        space.ok("undo", "--session", session)
    assert space.json("tree")[1]["status"] == "First"
    assert "First" in space.read("times/shop/STATE.md")
