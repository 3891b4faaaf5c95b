"""Wiring the agents, for the user and in a workspace, and the report on it."""

import json
import os
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest

from squadmem.clients import program
from squadmem.wiring.pieces import Hooks
from support import Space, run_in

OWN_HOOK = {"hooks": [{"type": "command", "command": "mine"}]}
OWN = {
    ".claude/settings.json": json.dumps(
        {"model": "é", "hooks": {"SessionStart": [OWN_HOOK]}, "permissions": {"allow": ["Read"]}}, indent=4
    ),
    ".claude.json": json.dumps({"mcpServers": {"other": {"command": "x"}}}, indent=2) + "\n",
    ".claude/skills/abrir-squad/SKILL.md": "my own",
    ".codex/config.toml": '# mine\r\nmodel = "x"\r\n\r\n[mcp_servers.other]\r\ncommand = "x"\r\n',
    ".gemini/settings.json": '\ufeff{\n\t"hooks": {\n\t\t"enabled": true\n\t}\n}\n',
}
EVERY_AGENT = ("claude", "codex", "gemini", "cursor", "opencode")


@pytest.fixture
def home():
    return Space(Path.home())


def agents(*words):
    return run_in(Path.home(), "agents", *words)


def settings_of(folder):
    return {path: data for path, data in folder.files().items() if not path.startswith(".config/squadmem")}


def loaded(folder, path):
    return json.loads(folder.read(path))


@pytest.mark.parametrize("for_the_user", [True, False])
def test_it_merges_runs_twice_and_uninstalls_to_the_same_bytes(space, home, for_the_user):
    folder, options = (home, ["--user"]) if for_the_user else (space, [])
    for path, text in OWN.items():
        folder.write(path, text)
    before = settings_of(folder)
    assert "hook session-start" in space.ok("agents", "install", *EVERY_AGENT, *options, "--dry-run")
    assert settings_of(folder) == before
    said = space.run("agents", "install", *EVERY_AGENT, *options).err
    assert "your own text" in said
    assert "trust the new hooks" in said
    installed = settings_of(folder)
    assert set(tomllib.loads(folder.read(".codex/config.toml"))["mcp_servers"]) == {"other", "squadmem"}
    assert loaded(folder, ".claude/settings.json")["hooks"]["SessionStart"][0] == OWN_HOOK
    space.ok("agents", "install", *options)
    assert settings_of(folder) == installed
    space.ok("agents", "uninstall", *options)
    assert settings_of(folder) == before


def test_the_skills_close_is_one_that_is_taken(space):
    space.ok("agents", "install")
    example = space.read(".claude/skills/fechar-squad/SKILL.md").split("```json")[1].split("```")[0]
    assert "the symptom" in space.ok("close", "web", "--from", "-", "--dry-run", stdin=example)


def test_the_user_needs_no_workspace_and_no_path(home):
    assert agents("install", "--user").code == 0
    assert loaded(home, ".claude.json")["mcpServers"]["squadmem"]["command"] == program()
    assert os.path.isabs(program())
    assert not (home.root / ".cursor").exists()
    assert not (home.root / ".squadmem").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_no_path_of_this_machine_reaches_a_file_that_git_carries(space, home):
    space.git("init", "-q")
    space.ok("agents", "install", *EVERY_AGENT)
    space.commit()
    assert space.git("grep", "-F", os.path.dirname(program()), check=False) == ""
    assert loaded(space, ".mcp.json")["mcpServers"]["squadmem"]["command"] == program()

    dotfiles = Space(home.root / "dotfiles")
    dotfiles.write("claude.json", "{}\n")
    dotfiles.git("init", "-q")
    dotfiles.commit()
    (home.root / ".claude").mkdir()
    (home.root / ".claude/settings.json").symlink_to(dotfiles.root / "claude.json")
    assert "must be on the agent's PATH" in agents("install", "--user", "claude").err
    assert '"squadmem hook session-start' in dotfiles.read("claude.json")
    agents("uninstall", "--user")
    assert dotfiles.git("status", "--porcelain") == ""
    assert (home.root / ".claude/settings.json").is_symlink()


def test_the_first_releases_wiring_is_reported_and_brought_up_to_date(space, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    old = {"type": "command", "command": "squadmem hook session-start", "timeout": 10}
    space.write(
        ".claude/settings.json", json.dumps({"hooks": {"SessionStart": [{"hooks": [old]}, OWN_HOOK]}})
    )
    server = {"command": "squadmem", "args": ["mcp"], "env": {"A": "b"}}
    space.write(".mcp.json", json.dumps({"mcpServers": {"squadmem": server}}))
    space.write(".codex/config.toml", '[mcp_servers.squadmem]\ncommand = "squadmem"\nargs = ["mcp"]\n')
    status = space.run("agents", "status")
    assert status.code == 1
    assert "has no hooks. Run `squadmem agents install claude`" in status.out
    space.ok("agents", "install")
    assert loaded(space, ".claude/settings.json") == {"hooks": {"SessionStart": [OWN_HOOK]}}
    assert loaded(space, ".mcp.json")["mcpServers"]["squadmem"]["env"] == {"A": "b"}
    assert "approve" in space.read(".codex/config.toml")
    assert json.loads(space.run("agents", "status", "--json").out)["wired"][0]["broken"] == []


def test_a_moved_installation_is_reported_and_mended_in_place(home):
    agents("install", "--user")
    assert agents("status").code == 0
    hooks = loaded(home, ".codex/hooks.json")
    hooks["hooks"]["SessionStart"].append(OWN_HOOK)
    right = json.dumps(hooks, indent=2)
    home.write(".codex/hooks.json", right.replace(json.dumps(program())[1:-1], "/gone/squadmem"))
    (home.root / ".claude/skills/fechar-squad/SKILL.md").unlink()
    status = agents("status")
    assert status.code == 1
    assert "runs /gone/squadmem, which is not there. Run `squadmem agents install --user codex`" in status.out
    assert "SKILL.md is missing" in status.out
    agents("install", "--user")
    assert home.read(".codex/hooks.json") == right
    assert agents("status").code == 0


def test_shared_skills_stay_until_their_last_agent_goes(home):
    agents("install", "--user")
    agents("uninstall", "--user", "codex")
    assert (home.root / ".agents/skills/abrir-squad/SKILL.md").exists()
    agents("uninstall", "--user", "gemini")
    assert not (home.root / ".agents").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Modes are POSIX's.")
def test_a_moved_settings_folder_is_followed_and_a_private_file_stays_private(tmp_path, monkeypatch):
    moved = Space(tmp_path / "claude")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(moved.root))
    moved.write(".claude.json", "{}")
    (moved.root / ".claude.json").chmod(0o600)
    agents("install", "--user", "claude")
    assert "squadmem" in loaded(moved, ".claude.json")["mcpServers"]
    assert (moved.root / ".claude.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("text", ["{ // comment\n}", "[]", '{"hooks": 3}', '{"mcpServers": []}', "{"])
def test_settings_that_it_cannot_parse_are_refused_and_nothing_is_written(home, text):
    home.write(".gemini/settings.json", text)
    before, result = home.files(), agents("install", "--user")
    assert result.code == 1
    assert ".gemini/settings.json" in result.err
    assert home.files() == before
    assert agents("install", "--user", "claude").code == 0


def test_a_permission_that_the_user_had_already_outlasts_uninstalling(home):
    agents("install", "claude", "--user")
    ours = loaded(home, ".claude/settings.json")["permissions"]["allow"]
    agents("uninstall", "--user")
    theirs = {"permissions": {"allow": [ours[0], "Read"]}}
    home.write(".claude/settings.json", json.dumps(theirs))
    for step in ("uninstall", "install", "install", "uninstall", "uninstall"):
        assert agents(step, "claude", "--user").code == 0
    assert loaded(home, ".claude/settings.json") == theirs


def test_our_hooks_are_known_as_windows_spells_them():
    hook = {"hooks": [{"type": "command", "command": "C:/tools/squadmem.EXE hook stop"}]}
    assert Hooks({}).is_in({"hooks": {"Stop": [hook]}})
