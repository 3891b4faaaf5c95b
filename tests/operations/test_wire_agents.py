import json
import tomllib

import pytest


def test_install_merges_runs_twice_and_uninstalls_to_the_same_bytes(space):
    own = {"model": "x", "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "mine"}]}]}}
    space.write(".claude/settings.json", json.dumps(own, indent=4) + "\n")
    space.write(".claude/skills/abrir-squad/SKILL.md", "my own")
    space.write(".codex/config.toml", '# mine\nmodel = "x"\n')
    before = space.files()
    assert "your own text" in space.run("agents", "install", "claude", "codex", "cursor").err
    installed = space.files()
    assert [
        group["hooks"][0]["command"]
        for group in json.loads(space.read(".claude/settings.json"))["hooks"]["SessionStart"]
    ] == ["mine", "squadmem hook session-start"]
    assert (
        tomllib.loads(space.read(".codex/config.toml"))["mcp_servers"]
        == json.loads(space.read(".cursor/mcp.json"))["mcpServers"]
        == {"squadmem": {"command": "squadmem", "args": ["mcp"]}}
    )
    space.ok(
        "close",
        "web",
        "--from",
        "-",
        "--dry-run",
        stdin=space.read(".claude/skills/fechar-squad/SKILL.md").split("'JSON'")[1].split("   JSON")[0],
    )
    space.ok("agents", "install", "claude", "codex", "cursor")
    assert space.files() == installed
    space.ok("agents", "uninstall")
    assert space.files() == before


@pytest.mark.parametrize("text", ["{ // comment\n}", "[]", '{"hooks": 3}'])
def test_install_refuses_settings_that_it_cannot_parse(space, text):
    space.write(".claude/settings.json", text)
    assert ".claude/settings.json" in space.refused("agents", "install")
