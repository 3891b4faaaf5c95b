"""Memory that one clone moved while the other wrote to it."""

import shutil

import pytest

from clones import close_at, converge, refuses

FULL = {"status": "NEW", "decisions": [{"title": "D1"}], "gotchas": [{"title": "G1"}], "journal": "J1"}


def squads(space):
    return {squad["name"]: squad for squad in space.json("tree")}


@pytest.mark.parametrize("name", ["shop/site", "front/site", "shop/apps/web"])
def test_a_squad_renamed_here_and_closed_there_is_one_squad_with_everything(pair, sides, name):
    mover, closer = sides
    mover.move("times/shop/web", f"times/{name}")
    mover.write(f"times/{name}/CLAUDE.md", f"# Squad {name}\n")
    close_at(closer, 5, **FULL)
    closer.write("times/shop/web/memory/idea.md", "An idea.")
    mover.close(name, status="moved", next="tidy", decisions=[{"title": "D2"}])
    converge(pair)
    assert "shop/web" not in squads(closer)
    assert (squads(closer)[name]["status"], squads(closer)[name]["next"]) == ("NEW", "tidy")
    assert sorted(closer.titles(name, "--kind", "decision")) == ["D1", "D2", "start"]
    assert "G1" in closer.titles(name)
    assert closer.read(f"times/{name}/memory/idea.md") == "An idea."
    closer.ok("aggregate", "--check")


def test_a_renamed_time_takes_along_a_squad_made_in_it(pair, sides):
    mover, closer = sides
    mover.move("times/shop", "times/store")
    closer.close("web", **FULL)
    closer.ok("new", "shop/search")
    closer.append("times/shop/CLAUDE.md", "\nWe ship daily.\n")
    converge(pair)
    assert sorted(squads(mover)) == ["store", "store/api", "store/search", "store/web"]
    assert "We ship daily." in mover.read("times/store/CLAUDE.md")
    assert not any(path.startswith("times/shop") for path in mover.files())


def test_look_alike_squads_renamed_at_once_are_told_apart(pair, sides):
    mover, closer = sides
    mover.move("times/shop/web", "times/shop/a")
    mover.move("times/shop/api", "times/shop/z")
    closer.close("web", status="of web")
    closer.close("api", status="of api")
    converge(pair)
    assert [squads(mover)[name]["status"] for name in ("shop/a", "shop/z")] == ["of web", "of api"]


def test_a_removed_squad_is_not_taken_for_a_new_one_and_keeps_only_what_is_new(pair, sides):
    remover, closer = sides
    shutil.rmtree(remover.root / "times/shop/web")
    remover.ok("new", "shop/other")
    remover.close("other", status="start", journal="elsewhere")
    closer.close("web", **FULL)
    converge(pair)
    assert squads(remover)["shop/other"]["status"] == "start"
    assert remover.titles("web", "--kind", "decision") == ["D1"]


def test_a_squad_renamed_two_ways_is_a_conflict(pair):
    for machine in pair:
        machine.move("times/shop/web", f"times/shop/{machine.root.name}")
        machine.ok("aggregate")
    pair[0].ok("sync")
    assert "times/shop/web" in refuses(pair[1], "sync")


@pytest.mark.parametrize("folder", ["knowledge/facts", "docs"])
def test_an_edit_follows_a_moved_note(pair, sides, folder):
    mover, editor = sides
    pair[0].move("knowledge/facts/n1.md", f"{folder}/kept.md")
    pair[0].commit()
    converge(pair)
    mover.move(f"{folder}/kept.md", "knowledge/ops/moved.md")
    editor.append(f"{folder}/kept.md", "\nEdited.\n")
    edited = editor.read(f"{folder}/kept.md")
    for machine in pair:
        machine.commit()
    converge(pair)
    assert mover.read("knowledge/ops/moved.md") == edited
    assert f"{folder}/kept.md" not in mover.files()


def test_a_new_note_stays_active_when_the_rest_of_its_folder_is_archived(pair, sides):
    archiver, writer = sides
    archiver.ok("decay", "--apply", "--preset", "1/2/3")
    (archiver.root / "knowledge/facts/n1.md").unlink()
    writer.note("facts/fresh", 0)
    for machine in pair:
        machine.write(f"{machine.root.name}.py", "code")
        machine.commit()
    converge(pair)
    assert [path for path in archiver.files() if "fresh" in path] == ["knowledge/facts/fresh.md"]
