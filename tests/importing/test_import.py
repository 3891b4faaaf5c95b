"""Bringing in other tools' memory."""

import re
import shutil

import pytest

from clones import converge
from support import LONG_NOTE, TOKEN, Space, clones, days_ago


def adr(number, title, date, status):
    parts = f"## Status\n\n{status}\n\n## Context\n\nc\n\n## Decision\n\nWe do.\n"
    return f"# {number}. {title}\n\nDate: {date}\n\n{parts}"


PROJECT = {
    "README.md": "# Shop\n",
    "doc/adr/0001-bash.md": adr(1, "Use Bash", "2020-01-01", "Superseded by [2. Use Python](0002-python.md)"),
    "doc/adr/0002-python.md": adr(2, "Use Python", "2020-02-01", "Accepted"),
    "doc/adr/0003-ftp.md": "---\nstatus: rejected\ndate: 2020-03-01\n---\n<!-- hint -->\n# Use FTP\n\nNo.\n",
    "doc/adr/0004-undated.md": "# Overview\n\n## Context\n\n[2020-01-01 10:00] - a log line\n",
    "doc/adr/template.md": "# Title\n",
    "memory-bank/activeContext.md": "# A\n\n## Current Focus\n\nBilling\n\n## Learnings\n\n- Cron is UTC\n",
    "memory-bank/progress.md": "# P\n\n## Known Issues\n\n- Tax key\n\n## What Works\n\n- Okapi export\n",
    "memory-bank/decisionLog.md": "## Decision\n\n* [2026-11-01 10:00:00] One queue\n"
    "\n## Rationale\n\n* Cheap\n",
    ".squad/templates/charter.md": "A prompt.\n",
    "node_modules/x/adr/0001-theirs.md": adr(1, "Theirs", "2020-01-01", "Accepted"),
}


@pytest.fixture
def project(tmp_path):
    source = Space(tmp_path / "shop")
    for path, text in PROJECT.items():
        source.write(path, text)
    source.git("init", "-q")
    return source


def web(space):
    return next(squad for squad in space.json("tree") if squad["name"] == "shop/web")


def test_a_repository_comes_in_as_one_previewed_change_and_stays_as_it_was(space, project):
    before, source = space.files(), project.files()
    assert "+## 2020-01-01 — 1. Use Bash" in space.ok("import", project.root, "--squad", "web", "--dry-run")
    assert space.files() == before
    said = space.run("import", project.root, "--squad", "web").err
    assert all(name in said for name in ("README.md", "template.md", "charter.md"))
    log = {entry["title"]: entry for entry in space.json("log", "web")}
    assert {title: (entry["kind"], entry["date"], entry["retired"]) for title, entry in log.items()} == {
        "1. Use Bash": ("decision", "2020-01-01", True),
        "2. Use Python": ("decision", "2020-02-01", False),
        "Use FTP": ("decision", "2020-03-01", True),
        "Overview": ("decision", None, False),
        "One queue": ("decision", "2026-11-01", False),
        "Cron is UTC": ("gotcha", None, False),
    }
    assert log["1. Use Bash"]["superseded_by"] == log["2. Use Python"]["id"]
    assert "`doc/adr/0002-python.md" in log["2. Use Python"]["body"]
    assert "Cheap" in log["One queue"]["body"]
    assert (web(space)["status"], web(space)["problems"]) == ("Billing", ["Tax key"])
    assert space.found("okapi")
    assert str(project.root).encode() not in b"".join(space.files().values())
    space.ok("check")
    space.ok("undo")
    assert (space.files(), project.files()) == (before, source)


def test_a_second_run_adds_only_what_is_new(space, project):
    space.ok("import", project.root, "--squad", "web")
    space.close("web", status="Ours", problems=[])
    before = space.files()
    for path in (project.root, project.root / "doc/adr", project.root / "memory-bank"):
        space.ok("import", path, "--squad", "web")
        assert space.files() == before
    project.write(
        "doc/adr/0005-go.md", adr(5, "Use Go", "2021-01-01", "Supersedes [2. Use Python](0002-python.md)")
    )
    project.replace("doc/adr/0002-python.md", "Accepted", "Superseded by [5. Use Go](0005-go.md)")
    project.replace("memory-bank/progress.md", "- Tax key", "- Tax key\n- Slow export")
    said = space.run("import", project.root, "--squad", "web").err
    assert re.search(r"changed since.*Use Python", said)
    titles = space.titles("web", "--kind", "decision")
    assert len(titles) == len(set(titles)) == 6
    assert "Use Python" not in space.read("times/shop/STATE.md")
    assert (web(space)["status"], web(space)["problems"]) == ("Ours", ["Slow export"])


@pytest.mark.parametrize(("squad", "made"), [("", "imported/shop"), ("Store/web", "Store/web")])
def test_a_missing_squad_is_made(empty, project, squad, made):
    empty.ok("import", project.root, *(["--squad", squad] if squad else []))
    assert "One queue" in empty.titles(made)
    assert "No Squad" in empty.refused("import", project.root, "--squad", "typo")


def test_planning_and_squad_folders(space, tmp_path):
    source = Space(tmp_path / "source")
    source.write(
        ".planning/STATE.md", "## Current Position\n\nPhase 2\n\n## Context\n\n### Decisions\n\n- No ORM\n"
    )
    source.write(".squad/decisions.md", "## Active Decisions\n\n### 2026-01-01: Two reviewers\nx\n")
    source.write(".squad/agents/lead/history.md", "# H\n\n## Learnings\n\n- 2026-01-02 — CI needs Node 20\n")
    space.ok("import", source.root, "--squad", "web")
    assert sorted(space.titles("web")) == ["CI needs Node 20", "No ORM", "Two reviewers"]
    assert web(space)["status"] == "Phase 2"


def test_claude_codes_memory_of_a_repository_becomes_stampers(space, project, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    memory = Space(tmp_path / "claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project.root)) / "memory")
    memory.write("MEMORY.md", "- [Be brief](feedback_brief.md) — always\n\nThe build needs zebra.\n")
    memory.write("feedback_brief.md", "---\nname: Be brief\ntype: feedback\n---\nShort answers.\n")
    for _ in range(2):
        space.ok("import", project.root, "--squad", "web")
    assert space.read("stamper/memory/MEMORY.md").count("- [Be brief](feedback_brief.md) — always") == 1
    assert space.json("lookup", "zebra")[0]["kind"] == "stamper"


def test_other_markdown_becomes_notes_once_even_after_decay(space, tmp_path):
    vault = Space(tmp_path / "My vault")
    for name, age in (("short", 20), ("ops/gone", 300)):
        vault.write(f"{name}.md", f"---\ncreated: {days_ago(age)}\n---\n{LONG_NOTE}\n")
    vault.write("links.md", "See [a](short.md) and [b](../elsewhere.md).\r\n")
    vault.write("old.md", "ação".encode("latin-1"))
    assert "not UTF-8): old.md" in space.run("import", vault.root).err
    assert space.read("knowledge/my-vault/links.md") == "See [a](short.md) and b (`../elsewhere.md`).\n"
    space.ok("decay", "--apply")
    before = space.files()
    assert "3 imported before" in space.run("import", vault.root).err
    assert space.files() == before


def test_what_the_sources_git_ignores_comes_only_when_it_is_named(space, project):
    project.write(".gitignore", "memory-bank/\n")
    assert "ignored by git" in space.run("import", project.root, "--squad", "web").err
    assert "One queue" not in space.titles()
    space.ok("import", project.root / "memory-bank", "--squad", "web")
    assert "One queue" in space.titles()


def test_bad_sources_are_refused_whole(space, project, tmp_path):
    assert "There is no folder" in space.refused("import", tmp_path / "missing")
    assert "in this workspace already" in space.refused("import", space.root)
    project.append("doc/adr/0002-python.md", TOKEN)
    assert "0002-python.md" in space.refused("import", project.root, "--squad", "web")


def test_an_imported_number_means_one_of_the_imports_own(space, project):
    space.write("times/shop/web/memory/decisions.md", "Newest first.\n\n## ADR-2: Mine\n\nDate: 2026-01-01\n")
    project.write("doc/adr/0005-go.md", adr(5, "Use Go", "2021-01-01", "Supersedes ADR-2"))
    space.ok("import", project.root / "doc", "--squad", "web")
    log = sorted(space.json("log"), key=lambda entry: entry["line"])
    assert [entry["title"] for entry in log if entry["superseded_by"]] == ["2. Use Python", "1. Use Bash"]
    assert log[0]["title"] == "ADR-2: Mine"


def test_two_clones_that_import_one_project_hold_it_once(tmp_path, project):
    pair = clones(tmp_path, 2)
    for machine in pair:
        copy = shutil.copytree(project.root, tmp_path / f"code of {machine.root.name}")
        machine.ok("import", copy, "--squad", "web")
    converge(pair)
    titles = pair[0].titles("web", "--kind", "decision")
    assert len(titles) == len(set(titles)) == 6


def test_another_note_of_the_same_name_comes_in_beside_the_first(space, tmp_path):
    texts = {"one": "Run the tests before each commit.", "two": "Never mock a database here."}
    for name, text in [*texts.items()] * 2:
        memory = Space(tmp_path / name)
        memory.write("MEMORY.md", "- [Tests](feedback_tests.md)\n")
        memory.write("feedback_tests.md", text)
        space.ok("import", memory.root)
    listed = re.findall(r"\((.+)\)", space.read("stamper/memory/MEMORY.md"))
    assert [space.read(f"stamper/memory/{name}") for name in listed] == list(texts.values())


def test_what_was_deleted_stays_deleted_on_every_clone(tmp_path, project):
    vault = Space(tmp_path / "vault")
    vault.write("stale.md", "An old tip.\n")
    first, second = pair = clones(tmp_path, 2)
    first.ok("import", project.root, "--squad", "web")
    first.ok("import", vault.root)
    first.write("times/shop/web/memory/decisions.md", "# Decisions\n")
    first.close("web", problems=[])
    for path in ("times/shop/web/memory/imported/progress.md", "knowledge/vault/stale.md"):
        (first.root / path).unlink()
    converge(pair)
    before = second.files()
    assert "deleted or moved here): stale.md" in second.run("import", vault.root).err
    second.ok("import", project.root, "--squad", "web")
    assert second.files() == before

    project.replace("doc/adr/0002-python.md", "Use Python", "Use Python 3")
    project.write("doc/adr/0005-go.md", adr(5, "Use Go", "2021-01-01", "Accepted"))
    project.replace("memory-bank/progress.md", "- Tax key", "- Tax key\n- Slow export")
    second.ok("import", project.root, "--squad", "web")
    assert second.titles("web", "--kind", "decision") == ["5. Use Go"]
    assert web(second)["problems"] == ["Slow export"]


def test_without_its_receipt_an_import_starts_over(space, project):
    space.ok("import", project.root, "--squad", "web")
    space.write("times/shop/web/memory/decisions.md", "# Decisions\n")
    (receipt,) = space.root.rglob("*.receipt")
    receipt.unlink()
    space.ok("import", project.root, "--squad", "web")
    assert "One queue" in space.titles("web")
