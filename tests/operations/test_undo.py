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
    wild.ok("undo")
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
