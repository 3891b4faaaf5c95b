"""A Squad's name means one thing everywhere, and a plan keeps its Squad through a move."""

import json
import shutil

import pytest

PROGRESS = ".apothem/plans/p/PROGRESS.md"


def briefs_with_the_plan(space):
    names = [squad["name"] for squad in space.json("tree")]
    return [name for name in names if "- p: Start phase" in space.ok("open", name)]


def test_a_whole_name_beats_a_tail_everywhere(space):
    space.ok("new", "web/docs")
    for squad in ("web", "web/docs", "shop/web"):
        space.ok("add", "gotcha", f"Cache of {squad}", "--squad", squad)
    space.ok("plan", "new", "p", "--squad", "web")
    in_the_time = ["Cache of web", "Cache of web/docs"]
    assert sorted(space.found("cache", "--squad", "web")) == in_the_time
    assert sorted(space.found("cache", "squad:web")) == in_the_time
    assert space.titles("web") == ["Cache of web"]
    assert briefs_with_the_plan(space) == ["web"]


def test_an_ambiguous_tail_is_ambiguous_everywhere(space):
    space.ok("new", "blog/web")
    space.ok("add", "gotcha", "Cache", "--squad", "blog/web")
    space.ok("plan", "new", "p", "--squad", "shop/web")
    space.replace(PROGRESS, "**Squad:** shop/web", "**Squad:** web")
    assert "ambiguous" in space.refused("lookup", "cache", "--squad", "web")
    assert "ambiguous" in space.run("lookup", "cache squad:web").err
    assert briefs_with_the_plan(space) == []
    assert "no one Squad is called 'web'" in space.run("check").out


@pytest.mark.parametrize("sign", ["titles", "entries"])
@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("shop/web", "shop/site", "shop/site"),
        ("shop", "store", "store/web"),
        ("shop/web", "blog/x", "blog/x"),
    ],
)
def test_a_plan_follows_its_squad(space, sign, old, new, name):
    space.ok("new", "blog/web")
    if sign == "entries":
        space.write("times/shop/web/CLAUDE.md", "The storefront.\n")
        space.write("times/shop/web/memory/STATE.md", "Live.\n")
        space.write("times/shop/web/gotchas.md", "## Slow\n\nThe first load takes a while.\n")
    space.ok("plan", "new", "p", "--squad", "shop/web")
    space.move(f"times/{old}", f"times/{new}")
    assert briefs_with_the_plan(space) == [name.partition("/")[0], name]
    assert space.json("plan", "list")[0]["squad"] == name
    assert space.run("check").code == 0


def test_a_plan_follows_a_squad_whose_titles_have_only_its_last_part(demo):
    demo.move("times/produto/loja/frontend", "times/produto/loja/vitrine")
    assert "guest-checkout: Load" in demo.ok("open", "vitrine")


def test_a_deleted_squads_plan_goes_to_no_namesake_and_is_reported(space):
    space.ok("new", "blog/web")
    space.ok("plan", "new", "p", "--squad", "shop/web")
    shutil.rmtree(space.root / "times/shop/web")
    assert briefs_with_the_plan(space) == []
    (problem,) = json.loads(space.run("check", "--json").out)
    assert (problem["path"], problem["line"]) == (PROGRESS, 3)


@pytest.mark.parametrize("moved", [True, False])
def test_a_plan_does_not_go_with_one_refiled_entry(space, moved):
    entry = "## Slow\n\nThe first load takes a while.\n"
    space.ok("new", "ops/infra")
    space.write("times/shop/web/gotchas.md", entry)
    space.ok("plan", "new", "p", "--squad", "shop/web")
    space.move("times/shop/web/gotchas.md", "times/ops/infra/refiled.md")
    space.write("times/ops/infra/gotchas.md", entry)
    if moved:
        space.move("times/shop", "times/store")
    else:
        shutil.rmtree(space.root / "times/shop/web")
    assert briefs_with_the_plan(space) == (["store", "store/web"] if moved else [])


def test_a_plan_stays_with_its_squad_when_a_new_one_takes_the_old_name(space):
    space.ok("add", "gotcha", "Slow", "The first load.", "--squad", "web")
    space.ok("plan", "new", "p", "--squad", "web")
    space.move("times/shop/web", "times/shop/site")
    space.ok("new", "shop/web")
    assert briefs_with_the_plan(space) == ["shop", "shop/site"]


def test_a_plan_given_to_another_squad_by_hand_stays_there(space):
    space.ok("add", "gotcha", "Slow", "The first load.", "--squad", "web")
    space.ok("plan", "new", "p", "--squad", "web")
    space.replace(PROGRESS, "**Squad:** shop/web", "**Squad:** shop/nowhere")
    assert briefs_with_the_plan(space) == []


def test_a_squad_is_named_in_several_ways(wild, monkeypatch):
    for name in ("frontend", "LOJA/Frontend", "times/produto/loja/frontend/", "produto\\loja\\frontend"):
        assert wild.json("open", name)["squad"] == "produto/loja/frontend"
    assert "produto/loja/frontend" in wild.refused("close", "fronted", "--journal", "x")
    wild.ok("new", "vendas/frontend")
    assert "ambiguous" in wild.refused("close", "frontend", "--journal", "x")
    monkeypatch.chdir(wild.root / "times/produto/loja/components/carrinho")
    assert wild.json("open")["squad"] == "produto/loja"
