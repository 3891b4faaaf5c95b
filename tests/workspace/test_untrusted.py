"""A cloned workspace is not trusted, and input past a limit is refused."""

import os
import subprocess

import pytest

from squadmem.changes import history
from squadmem.changes.changeset import ChangeSet, Edit
from squadmem.model import Who
from support import SQUADMEM, Space

posix = pytest.mark.skipif(os.name == "nt", reason="needs links, pipes or resource limits")


@pytest.fixture
def outside(tmp_path):
    found = Space(tmp_path / "outside")
    found.write("secret.md", "## 2026-01-01 — classified\n")
    yield found
    assert found.files() == {"secret.md": "## 2026-01-01 — classified\n".encode()}


@posix
def test_links_out_of_the_workspace_are_neither_read_nor_written(space, outside):
    space.git("init", "-q")
    (space.root / "times/shop/web/gotchas.md").symlink_to(outside.root / "secret.md")
    (space.root / "times/shop/web/memory/journal.md").symlink_to(space.root / ".git/config")
    (space.root / "times/shop/away").symlink_to(outside.root)
    (space.root / "knowledge").symlink_to(outside.root)
    assert space.found("classified") == space.found("repositoryformatversion") == []
    assert "classified" not in space.ok("open", "web")
    for kind in ("gotcha", "journal"):
        assert "outside" in space.refused("add", kind, "x", "--squad", "web")
    assert "outside" in space.refused("add", "note", "x")


@posix
def test_a_link_inside_is_written_through(space):
    space.write("shared/gotchas.md", "# Shared\n")
    (space.root / "times/shop/web/gotchas.md").symlink_to(space.root / "shared/gotchas.md")
    space.ok("add", "gotcha", "Linked", "--squad", "web")
    assert (space.root / "times/shop/web/gotchas.md").is_symlink()
    assert "Linked" in space.read("shared/gotchas.md")


@posix
def test_local_state_behind_a_link_is_refused(empty, outside):
    empty.write("times/shop/CLAUDE.md", "manual")
    (empty.root / ".squadmem").symlink_to(outside.root)
    assert empty.json("lookup", "manual")
    assert "outside" in empty.refused("add", "note", "x")


def test_no_id_header_or_setting_leads_out(space, outside):
    space.write("squadmem.toml", f"extra_folders = ['../outside', '{outside.root}', '.git']")
    space.note("facts/a", 0, header="decay_stage: summary\ndecay_original: archive/../../outside/secret.md\n")
    assert space.found("classified") == []
    for name in ("../outside/secret.md", "knowledge/../../outside/secret.md", outside.root / "secret.md"):
        assert "classified" not in space.refused("show", name)
    assert "classified" not in space.ok("show", "knowledge/facts/a.md", "--original")
    assert "missing" in space.refused("restore", "a")
    space.ok("decay", "--apply")
    assert "classified" not in space.read("knowledge/facts/a.md")


def test_a_planted_record_stays_inside_and_out_of_git(space, outside):
    space.git("init", "-q")
    paths = (
        "../outside/new.md",
        str(outside.root / "new.md"),
        ".git/hooks/post-merge",
        ".GIT/hooks/post-merge",
    )
    record = history.encode(ChangeSet("x", tuple(Edit(path, b"planted", None) for path in paths)), Who("x"))
    space.write(".squadmem/local/pending", record)
    space.write(".squadmem/local/history/000009", record)
    space.ok("tree")
    assert "outside" in space.refused("undo")
    assert not (space.root / ".git/hooks/post-merge").exists()


def test_control_characters_never_reach_the_terminal(space):
    text = "evil \x1b]0;title\x07 \x9b2J \x1b[31mred \u202e [/b]"
    space.write("times/shop/web/gotchas.md", f"## {text}\n{text}\n")
    space.write("times/shop/web/memory/STATE.md", f"## Status\n{text}\n")
    if os.name != "nt":
        space.write("knowledge/facts/\x1b[2J.md", text)
    for words in (
        ["tree"],
        ["log"],
        ["open", "web"],
        ["lookup", "evil"],
        ["health"],
        ["log", "--json"],
        ["lookup", "evil", "--json"],
        ["close", "web", "--status", "x", "--dry-run"],
        ["show", text],
    ):
        result = space.run(*words)
        assert not set(result.out + result.err) & set("\x1b\x07\x9b\u202e"), words
    assert space.json("log")[0]["body"] == text


@posix
def test_what_is_past_a_limit_is_refused_within_a_cap_on_memory(space):
    import resource

    aliases = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 40))
    space.write("knowledge/x/bomb.md", f"---\na0: &a0 [lol]\n{aliases}tags: *a39\n---\nsurvivor\n")
    space.write("knowledge/x/nested.md", f"---\na: {'[' * 60_000}\n---\nsurvivor\n")
    space.write("knowledge/x/header.md", f"---\na: {'x' * 70_000}\n---\nsurvivor\n")
    space.write("knowledge/" + "d/" * 40 + "deep.md", "x")
    with open(space.root / "knowledge/x/huge.md", "wb") as file:
        file.truncate(4 << 30)
    (space.root / "knowledge/x/loop").symlink_to(space.root / "knowledge")
    (space.root / "knowledge/x/self.md").symlink_to("self.md")
    os.mkfifo(space.root / "knowledge/x/pipe.md")

    def capped(*words):
        def cap():
            if os.uname().sysname == "Linux":
                resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
            resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

        return subprocess.run(
            [*SQUADMEM, "--root", space.root, *words], capture_output=True, text=True, preexec_fn=cap
        )

    said = capped("check").stdout
    assert all(
        cause in said
        for cause in ("larger than 50 MB", "32 folders deep", "within 64 KB", "not a regular file", "self.md")
    )
    assert capped("lookup", "survivor").stdout.count("knowledge/x/") == 3
    assert "2,000 characters" in capped("lookup", "x" * 2001).stderr
