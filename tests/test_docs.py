"""The manual names every command and key, and its examples run."""

import importlib
import pkgutil
import re
import shlex

import pytest
from textual.binding import Binding

import squadmem
import squadmem_tui
from squadmem.cli.main import ALIASES, COMMANDS, build_parser
from squadmem.errors import SecretError
from squadmem.workspace import settings
from support import PROJECT, TOKEN


def page(name):
    return (PROJECT / "docs" / f"{name}.md").read_text("utf-8")


def block(name, language, under=""):
    return re.search(rf"{under}.*?```{language}\n(.*?)```", page(name), re.DOTALL)[1]


PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def test_every_command_is_in_the_manual():
    assert [name for name in (*COMMANDS, *ALIASES) if not re.search(rf"`{name}[ `]", page("commands"))] == []


def test_every_key_is_in_the_manual():
    found = pkgutil.walk_packages(squadmem_tui.__path__, "squadmem_tui.")
    modules = [importlib.import_module(module.name) for module in found]
    classes = [
        cls
        for module in modules
        for cls in vars(module).values()
        if isinstance(cls, type) and cls.__module__ == module.__name__
    ]
    keys = {
        key
        for cls in classes
        for binding in Binding.make_bindings(vars(cls).get("BINDINGS", ()))
        for key in binding.key.split(",")
    }
    assert len(keys) > 40
    signs = {
        "slash": "/",
        "question_mark": "?",
        "asterisk": "*",
        "plus": "+",
        "equals_sign": "=",
        "minus": "-",
        "less_than_sign": "<",
        "greater_than_sign": ">",
    }
    assert [key for key in keys if f"`{signs.get(key, key)}`" not in page("keys")] == []


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere_and_commands_parse(file):
    text = file.read_text("utf-8")
    assert [
        link for link in re.findall(r"\]\(([^)#:]+)[)#]", text) if not (file.parent / link).exists()
    ] == []
    for line in re.findall(
        r"^squadmem (?!lookup)([^&\n]*)",
        "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)),
        re.MULTILINE,
    ):
        words = shlex.split(line, comments=True)
        assert build_parser(words[:1]).parse_args(words).run


def test_the_examples_run(space, monkeypatch, capsys):
    monkeypatch.chdir(space.root)
    before = space.files()
    exec(block("architecture", "python", "## The Python API"), {})
    assert "decisions.md#" in capsys.readouterr().out
    assert space.files() == before
    assert all(
        f"squadmem.{name}" in page("architecture") and getattr(squadmem, name) for name in squadmem.__all__
    )
    space.ok("close", "web", "--from", "-", stdin=block("commands", "json"))
    assert settings.parse(block("files", "toml")).unknown == ()


def test_the_example_operation_is_all_that_it_takes(space):
    defined, before = {}, space.files()
    exec(block("architecture", "python", "## Adding an operation"), defined)
    with pytest.raises(SecretError):
        space.store.apply(defined["SetNext"]("web", TOKEN))
    space.store.apply(defined["SetNext"]("web", "Ship the receipts"))
    assert "Ship the receipts" in space.read("times/shop/STATE.md")
    space.ok("undo")
    assert space.files() == before
