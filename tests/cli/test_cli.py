import json
import os
import subprocess
import sys

import pytest

from squadmem.cli.main import COMMANDS, build_parser, main
from support import SQUADMEM


def test_init_makes_a_workspace_in_git_and_never_mixes_in_the_demo(empty):
    empty.ok("init", "--demo", "--dry-run")
    assert os.listdir(empty.root) == []
    empty.ok("init", "--demo")
    assert "merge-driver" in empty.git("config", "merge.squadmem.driver")
    assert len(empty.json("tree")) == 16
    assert empty.run("check").out.count("\n") == 1  # For the review to show.
    assert "local" not in empty.git("status", "--porcelain", "-uall")
    assert "empty folder" in empty.refused("init", "--demo")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_example_parses(name):
    import shlex

    assert build_parser([name]).parse_args(shlex.split(COMMANDS[name][2])).run


def test_exit_codes_aliases_and_the_root_on_either_side(space, capsys):
    assert main(["abrir-squad", "web", "--root", str(space.root)]) == 0
    assert "# Brief" in capsys.readouterr().out
    space.ok("fechar-squad", "web", "--journal", "j")
    assert [
        space.run(*words).code
        for words in (["nonsense"], ["close", "web"], ["lookup"], ["open", "nowhere"], ["--version"])
    ] == [2, 2, 2, 1, 0]
    assert main(["tree"]) == 1
    assert "squadmem init" in capsys.readouterr().err


def test_the_headless_side_never_loads_the_screen_libraries(space):
    code = (
        "import sys; from squadmem.cli.main import main; main(sys.argv[1:]); print({'textual', "
        "'rich', 'watchdog', 'mcp'} & set(sys.modules))"
    )
    for words in (["lookup", "web"], ["open", "web"], ["close", "web", "--journal", "j"]):
        assert subprocess.check_output(
            [sys.executable, "-c", code, "--root", space.root, *words], text=True
        ).endswith("set()\n")


def test_utf8_under_an_ascii_locale(empty):
    env = os.environ | {
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "SQUADMEM_ROOT": str(empty.root),
    }
    for words in (
        ["new", "ação/東京"],
        ["add", "gotcha", "migração", "--squad", "東京"],
        ["lookup", "migrações", "--json"],
    ):
        out = subprocess.check_output([*SQUADMEM, *words], env=env)
    assert json.loads(out.decode())[0]["squad"] == "ação/東京"


@pytest.mark.skipif(os.name == "nt", reason="needs pipes and a pseudo-terminal")
def test_a_closed_pipe_is_quiet_and_only_a_terminal_gets_colour(demo):
    import pty

    command = [*SQUADMEM, "--root", demo.root, "lookup", "cart", "--limit", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    for no_colour in ("", "1"):
        leader, follower = pty.openpty()
        subprocess.run(
            command, stdout=follower, env=os.environ | {"TERM": "xterm", "NO_COLOR": no_colour}, check=True
        )
        assert (b"\x1b[" in os.read(leader, 9999)) != bool(no_colour)
        os.close(leader)
        os.close(follower)


def test_completion_offers_squad_names(wild, tmp_path):
    line = "squadmem open fron"
    env = {
        "_ARGCOMPLETE": "1",
        "COMP_LINE": line,
        "COMP_POINT": str(len(line)),
        "_ARGCOMPLETE_STDOUT_FILENAME": str(tmp_path / "out"),
    }
    subprocess.run(SQUADMEM, cwd=wild.root, env=os.environ | env, check=True)
    assert (tmp_path / "out").read_text().strip() == "frontend"
    assert "squadmem" in wild.ok("completion", "bash")


@pytest.mark.parametrize(
    "words",
    [
        "decay --diff --apply",
        "decay --diff --json",
        "sync --setup --json",
        "lookup --stdin word",
        "init elsewhere",
        "lookup word --since soon",
    ],
)
def test_an_option_that_would_be_ignored_is_wrong_usage(space, words):
    assert space.run(*words.split()).code == 2
