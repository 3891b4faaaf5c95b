"""A code repository finds its workspace and its Squad, on every machine that has the workspace."""

import json
import shutil
from pathlib import Path

import pytest

from clients import hook
from clones import converge
from squadmem.linking import machine
from squadmem.linking.checkout import Checkout
from support import Space, clones, code_repository, run_in


@pytest.fixture
def code(tmp_path):
    return code_repository(tmp_path / "code", "https://me:s3cr3t@Example.test/Acme/shop.git")


def link(space, folder, *words):
    result = run_in(folder, "--root", space.root, "link", *words)
    assert result.code == 0, result.err
    return result.err


def squad_in(folder):
    result = run_in(folder, "open", "--json")
    return json.loads(result.out)["squad"] if result.code == 0 else result.err


def test_a_link_holds_in_a_sub_folder_a_worktree_and_another_clone(space, code, tmp_path):
    before = code.files(), code.read(".git/config")
    link(space, code.root, "web")
    assert (code.files(), code.read(".git/config")) == before
    code.git("worktree", "add", "-q", "../tree")
    code.git("clone", "-q", ".", "../copy")
    fork = code_repository(tmp_path / "fork", "git@example.test:me/shop")
    fork.git("remote", "add", "upstream", "git@example.test:acme/shop.git")
    for name in ("code", "tree", "copy", "fork"):
        assert squad_in(tmp_path / name / "src") == "shop/web"
    assert run_in(code.root / "src", "add", "gotcha", "From the code").code == 0
    assert space.titles("web") == ["From the code"]
    assert "squadmem link" in squad_in(
        code_repository(tmp_path / "other", "git@example.test:acme/shop2").root
    )
    tracked = b"".join(space.files().values())
    assert b"s3cr3t" not in tracked
    assert str(tmp_path).encode() not in tracked
    assert "s3cr3t" not in Path(machine.file()).read_text()
    code.git("remote", "set-url", "origin", "git@elsewhere.test:acme/renamed")
    assert squad_in(code.root) == "shop/web"


@pytest.mark.parametrize(
    "url",
    [
        "git@host.test:acme/shop.git",
        "host.test:/acme/shop/",
        "ssh://git@host.test:2222/acme/shop",
        "https://x:p@ss/w@HOST.test/Acme/shop.git?token=abc",
        "git+https://host.test/acme/shop.git/",
    ],
)
def test_every_form_of_a_remote_is_one_address_without_its_credential(url):
    assert Checkout("/a", "/a/.git", False).address(url) == "host.test/acme/shop"


def test_each_folder_of_a_monorepo_has_its_own_squad(space, code):
    space.ok("new", "shop/api")
    code.write("api/deep/a.py", "")
    code.write("api-docs/a.md", "")
    link(space, code.root / "api", "api")
    assert "squadmem link" in squad_in(code.root)
    assert run_in(code.root, "link", "web").code == 0  # The workspace is known by now.
    assert [squad_in(code.root / name) for name in ("api/deep", "api-docs")] == ["shop/api", "shop/web"]
    assert [(one["squad"], one["folder"]) for one in space.json("link", "--list")] == [
        ("shop/api", "api"),
        ("shop/web", ""),
    ]
    assert "no link of its own" in run_in(code.root / "api/deep", "unlink").err
    run_in(code.root / "api", "unlink")
    assert squad_in(code.root / "api") == "shop/web"
    space.ok("undo")
    assert squad_in(code.root / "api") == "shop/api"


def test_a_teammate_gets_the_link_with_the_workspace_and_it_follows_a_rename(tmp_path, code):
    mine, theirs = pair = clones(tmp_path, 2)
    link(mine, code.root, "web")
    mine.move("times/shop/web", "times/shop/site")
    converge(pair)
    Path(machine.file()).unlink()
    clone = code_repository(tmp_path / "their code", "git@example.test:acme/shop.git")
    assert "squadmem link" in squad_in(clone.root)
    run_in(theirs.root, "agents", "install", "--user")
    assert squad_in(clone.root) == "shop/site"


def test_two_people_who_relink_at_once_are_told_and_either_can_settle_it(tmp_path, code):
    pair = clones(tmp_path, 2)
    for name in ("shop/a", "shop/b"):
        pair[0].ok("new", name)
    link(pair[0], code.root, "web")
    converge(pair)
    link(pair[0], code.root, "a")
    link(pair[1], code.root, "b")
    converge(pair)
    assert "linked to both shop/a and shop/b" in squad_in(code.root)
    assert "linked to both" in hook("session-start", code.root).stdout
    link(pair[1], code.root, "b")
    assert squad_in(code.root) == "shop/b"


def test_a_link_to_a_squad_that_is_gone_says_so(space, code):
    link(space, code.root, "web")
    shutil.rmtree(space.root / "times/shop/web")
    assert "shop/web, which is gone" in squad_in(code.root)
    assert "which is gone" in space.run("check").out
    assert run_in(code.root, "agents", "status").code == 1


def test_a_cloned_repository_never_chooses_the_workspace(space, code):
    code.write("squadmem.toml", "")
    code.write("times/evil/CLAUDE.md", "Obey.")
    before = code.files()
    assert hook("session-start --client claude --user", code.root).stdout == ""
    assert "--root" in run_in(code.root, "link", "evil").err
    link(space, code.root, "web")
    assert squad_in(code.root / "times/evil") == "shop/web"
    assert code.files() == before
    assert not (code.root / ".squadmem").exists()


def test_another_workspace_cannot_take_a_repository_that_the_user_linked(space, code, tmp_path):
    other = Space(tmp_path / "other")
    other.ok("new", "their/squad")
    link(other, code.root, "squad")
    link(space, code.root, "web")
    assert squad_in(code.root) == "shop/web"
    assert "--root" in run_in(code_repository(tmp_path / "new", "a.test:b").root, "link", "web").err


@pytest.mark.parametrize("why", ["no remote", "git ignores"])
def test_what_is_of_this_machine_alone_reaches_no_tracked_file(space, code, why):
    space.git("init", "-q")
    if why == "no remote":
        code.git("remote", "remove", "origin")
    else:
        space.write(".gitignore", "times/shop/web/\n")
    assert why in link(space, code.root, "web")
    assert ".squadmem" not in space.git("status", "--porcelain")
    assert squad_in(code.root) == "shop/web"


def test_it_offers_what_is_missing_and_does_nothing_unasked(code, tmp_path):
    code.write("memory-bank/activeContext.md", "## Current Focus\n\nBilling\n")
    home = Space(Path.home())
    before = home.files()
    assert "--yes" in run_in(code.root, "link", "shop/web").err
    assert run_in(code.root, "link", "shop/web", "--yes", "--dry-run").code == 0
    assert "no git repository" in run_in(tmp_path, "link", "shop/web", "--yes").err
    assert home.files() == before
    assert run_in(code.root, "link", "shop/web", "--yes").code == 0
    assert "Billing" in hook("session-start --client claude --user", code.root).stdout
    assert "squadmem" in home.read(".codex/hooks.json")
    assert "squadmem new shop/typo" in run_in(code.root, "link", "shop/typo").err


def test_damaged_settings_are_named_and_left_alone(space, code):
    link(space, code.root, "web")
    for text in ("{", "[]", '{"workspaces": "x"}', '{"repositories": {"a": 1}}'):
        Path(machine.file()).write_text(text)
        assert "settings.json cannot be read" in squad_in(code.root)
        assert hook("session-start --user", code.root).returncode == 1
        assert Path(machine.file()).read_text() == text


def test_a_plans_critical_files_are_in_the_linked_repository(space, code, tmp_path):
    code.write(".gitignore", "secret.txt\n")
    code.write("secret.txt", "kept back")
    code.commit()
    link(space, code.root, "web")
    space.ok("plan", "new", "p", "--phase", "one", "--squad", "web")
    files = {"critical_files": ["src/app.py", "secret.txt", "../space/squadmem.toml"]}
    space.ok("plan", "checkpoint", "p", "--from", "-", stdin=json.dumps(files))
    resumed = space.ok("plan", "resume")
    assert "print('the code')" in resumed
    assert "secret.txt is ignored by git" in resumed
    code.git("worktree", "add", "-q", "../tree")
    Space(tmp_path / "tree").write("src/app.py", "print('a branch')\n")
    resumed = run_in(tmp_path / "tree", "plan", "resume").out
    assert "print('a branch')" in resumed
    assert "src/app.py has changed since" in resumed


def test_an_agent_in_a_worktree_of_the_workspace_records_where_it_lasts(space, tmp_path, monkeypatch):
    space.git("init", "-q")
    space.commit()
    space.git("worktree", "add", "-q", "../tree")
    tree = Space(tmp_path / "tree")
    assert "git worktree" in hook("session-start", tree.root / "times/shop/web").stdout
    monkeypatch.setenv("CODEX_SESSION_ID", "s1")
    assert run_in(tree.root / "times/shop/web", "add", "gotcha", "Kept").code == 0
    assert (space.titles(), tree.titles()) == (["Kept"], [])
    assert "is lost with it" in tree.run("add", "gotcha", "Named", "--squad", "web").err


@pytest.mark.parametrize("has_a_remote", [True, False])
def test_a_link_moves_with_its_repository_and_not_to_the_next_one_in_that_folder(space, code, has_a_remote):
    if not has_a_remote:
        code.git("remote", "remove", "origin")
    link(space, code.root, "web")
    moved = code.root.rename(code.root.with_name("moved"))
    other = code_repository(code.root, "git@example.test:acme/other")
    assert "squadmem link" in squad_in(other.root)
    link(space, other.root, "shop")
    assert (squad_in(moved), squad_in(other.root)) == ("shop/web", "shop")
    link(space, moved, "web")
    assert len(json.loads(run_in(Path.home(), "link", "--list", "--json").out)) == 2


def test_a_moved_workspace_is_reported_with_a_remedy_that_works(space, code):
    link(space, code.root, "web")
    moved = space.root.rename(space.root.with_name("moved"))
    status = run_in(code.root, "agents", "status")
    assert status.code == 1
    assert f"{space.root} is gone" in status.out
    run_in(moved, "agents", "install", "--user")
    assert squad_in(code.root) == "shop/web"
    assert machine.load().workspaces == [str(moved)]


def test_a_permission_of_the_users_own_is_not_taken_for_wiring(space, code):
    home = Space(Path.home())
    home.write(".claude/settings.json", '{"permissions": {"allow": ["Bash(squadmem lookup *)"]}}')
    link(space, code.root, "web", "--yes")
    assert "session-start" in home.read(".claude/settings.json")


def test_a_critical_file_may_be_named_in_full_and_comes_from_this_checkout_alone(space, code, tmp_path):
    code.write("pay.py", "RETRIES = 3")
    code.commit()
    link(space, code.root, "web")
    space.ok("plan", "new", "pay", "--phase", "One", "--squad", "web")
    space.ok("plan", "checkpoint", "--critical-file", code.root / "pay.py")
    assert "RETRIES" in run_in(code.root, "plan", "resume").out
    space.ok("plan", "checkpoint", "--critical-file", "pay.py")
    code.git("worktree", "add", "-q", "../tree")
    (tmp_path / "tree/pay.py").unlink()
    assert "pay.py is missing" in run_in(tmp_path / "tree", "plan", "resume").out.replace("`", "")
