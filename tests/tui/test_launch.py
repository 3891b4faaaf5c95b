"""The real `squadmem-tui` process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

TUI = Path(sys.executable).with_name("squadmem-tui")
posix = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")


def launched(*words):
    from terminal import Terminal

    return Terminal([TUI, *words], size=(100, 30))


@posix
def test_it_opens_at_the_squad_of_its_folder_and_quits_cleanly(demo, monkeypatch):
    monkeypatch.chdir(demo.root / "times/produto/loja/workers")
    with launched() as terminal:
        terminal.until("produto / loja / workers", "Why:")
        terminal.send("q")
        assert terminal.exit_code() == 0
    assert "times/produto/loja/workers" in demo.read(".squadmem/local/tui.json")


@posix
def test_the_demo_is_removed_even_when_the_terminal_closes(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with launched("--demo") as terminal:
        terminal.until("Password reset is live", "Why:")
        assert list(tmp_path.glob("squadmem-*"))
        terminal.process.terminate()
        terminal.exit_code()
    assert not list(tmp_path.glob("squadmem-*"))


@posix
def test_outside_a_workspace_it_offers_one():
    with launched() as terminal:
        terminal.until("Create a workspace")
        terminal.send("q")
        assert terminal.exit_code() == 0


@pytest.mark.parametrize(
    ("settings", "words", "cause"),
    [
        ("", [], "needs a terminal"),
        ("", ["--squad", "wbe"], "Closest: shop/web"),
        ("= x", [], "squadmem.toml"),
    ],
)
def test_what_stops_it_is_said_in_one_line(space, settings, words, cause):
    space.write("squadmem.toml", settings)
    done = subprocess.run([TUI, space.root, *words], capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1
