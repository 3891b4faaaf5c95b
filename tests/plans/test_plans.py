import json
import os
import zipfile

import pytest

from support import TODAY, Space

PROGRESS = ".plans/loja-checkout/PROGRESS.md"


def test_the_wild_suite_resumes_in_order_and_reports_its_missing_file(wild):
    wild.write(".plans/loja-checkout/PREAMBLE.md", "The preamble.")
    text = wild.ok("plan", "resume", "loja-checkout")
    order = [
        "src/payments/gone.py is missing",
        "Add the retry test",
        "Guests may pay",
        "02A.2 — Declines",
        "The preamble.",
        "The cart survives",
        "O proxy recusa",
    ]
    assert sorted(order, key=text.index) == order
    for budget in (200, 600, 1200, 1500):
        cut = wild.ok("plan", "resume", "--budget", budget)
        assert len(cut) <= budget
        assert "gone.py is missing" in cut
        assert cut.count("```") % 2 == 0


def test_a_checkpoint_touches_only_its_fields(wild):
    before = wild.read(PROGRESS)
    wild.ok("plan", "checkpoint", "loja-checkout", "--next-action", "Wire the webhook.")
    assert wild.read(PROGRESS) == before.replace("2026-06-20", str(TODAY)).replace(
        "Add the retry test for declined cards,\n  then wire", "Wire"
    )
    assert "unknown key" in wild.refused("plan", "checkpoint", "--from", "-", stdin='{"nxt": "x"}')
    assert "no phase '9'" in wild.refused("plan", "checkpoint", "--phase", "9")


def test_completing_a_phase_reports_and_moves_on_once(wild):
    sent = json.dumps({"complete": "2a", "report": "Cards work.", "decisions": ["Retry a | b"]})
    for _ in range(2):
        wild.ok("plan", "checkpoint", "--from", "-", stdin=sent)
    (suite,) = wild.json("plan", "list")
    assert [phase["status"] for phase in suite["phases"]] == [
        "Complete",
        "Complete",
        "BLOCKED",
        "In Progress",
    ]
    assert suite["phase"] == "03"
    assert wild.read(".plans/loja-checkout/phases/02-payments/02A-cards/REPORT.md").count("Cards work.") == 1
    assert wild.read(".plans/loja-checkout/PLAN-NOTES.md").endswith("account |\n| D3 | Retry a \\| b |\n")


def test_resume_says_what_is_wrong(wild):
    wild.ok("plan", "checkpoint", "--next-action", "")
    wild.append("knowledge/facts/limite-de-upload.md", "changed")
    wild.replace(PROGRESS, "🔄 In Progress", "✅ Complete")
    faults = " ".join(wild.json("plan", "resume")["faults"])
    assert all(
        fault in faults
        for fault in ("no next action", "tracker says Complete", "limite-de-upload.md has changed")
    )


@pytest.mark.parametrize("repository", [True, False])
def test_private_files_are_named_and_never_printed(empty, tmp_path, repository):
    if repository:
        empty.git("init", "-q")
    empty.ok("plan", "new", "p")
    (tmp_path / "outside.txt").write_text("PRIVATE")
    for path, text in {
        ".gitignore": "local/\n",
        "local/keys.txt": "PRIVATE",
        ".env": "PRIVATE",
        "app.py": "PUBLIC",
        ".apothem/plans/p/sketch.md": "SKETCH",
    }.items():
        empty.write(path, text)
    names = [
        "../outside.txt",
        str(tmp_path / "outside.txt"),
        "local/keys.txt",
        ".env",
        ".git/config",
        "app.py",
        "sketch.md",
    ]
    if os.name != "nt":
        (empty.root / ".apothem/plans/p/PREAMBLE.md").symlink_to(empty.root / "local/keys.txt")
        names.append(".apothem/plans/p/PREAMBLE.md")
    empty.ok("plan", "checkpoint", *(word for name in names for word in ("--critical-file", name)))
    text = empty.ok("plan", "resume")
    assert "PRIVATE" not in text
    assert "PUBLIC" in text
    assert "SKETCH" in text
    assert all(name in text for name in names)
    empty.ok("plan", "export", "p", tmp_path / "p.zip")
    with zipfile.ZipFile(tmp_path / "p.zip") as packed:
        assert not any(b"PRIVATE" in packed.read(name) for name in packed.namelist())


def test_a_new_suite_is_ignored_unless_shared_and_shows_in_its_brief(space):
    space.git("init", "-q")
    space.commit()
    space.ok("plan", "new", "mine", "--phase", "First", "--phase", "Second", "--squad", "web")
    assert space.git("status", "--porcelain") == ""
    assert space.json("plan", "resume")["faults"] == []
    space.ok("plan", "new", "ours", "--shared")
    assert "ours/PROGRESS.md" in space.git("status", "--porcelain", "-uall")
    assert "mine: Start phase 01: First." in space.ok("open", "web")
    assert "ours:" not in space.ok("open", "web")


def test_an_exported_suite_resumes_to_the_same_text_elsewhere(empty, tmp_path, monkeypatch):
    empty.ok("plan", "new", "p", "--phase", "Um", "--phase", "Dois")
    empty.ok(
        "plan",
        "checkpoint",
        "--complete",
        "--report",
        "Feito.",
        "--decision",
        "Só um",
        "--critical-file",
        "phases/01-um/PHASE.md",
    )
    empty.ok("plan", "export", "p", tmp_path / "p.zip")
    here, there = empty.ok("plan", "resume", "p"), Space(tmp_path / "there")
    for name in ("HOME", "SQUADMEM_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / "other home"))
    there.ok("plan", "import", tmp_path / "p.zip")
    assert there.ok("plan", "resume", "p") == here
    assert "never overwritten" in there.refused("plan", "import", tmp_path / "p.zip")


@pytest.mark.parametrize(
    "member",
    [
        "p/../../../x.md",
        "/x.md",
        "p\\..\\..\\x.md",
        "C:/x.md",
        "p/.git/config",
        "other/x.md",
        "p/link",
        "p/bomb",
    ],
)
def test_import_never_leaves_the_plans_folder(empty, tmp_path, member):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("p/PROGRESS.md", "x")
        info = zipfile.ZipInfo(member)
        info.external_attr, info.compress_type = (0o120777 << 16) * (member == "p/link"), zipfile.ZIP_DEFLATED
        packed.writestr(info, b"\0" * (60 << 20 if member == "p/bomb" else 1))
    assert "zip" in empty.refused("plan", "import", tmp_path / "bad.zip")


@pytest.mark.parametrize("said", ["Not complete", "not yet done", "Não concluída", "Not in progress"])
def test_a_denied_status_is_pending(wild, said):
    wild.replace(PROGRESS, "🔄 In Progress", said)
    assert wild.json("plan", "list")[0]["phases"][1]["status"] == "Pending"


def test_a_report_that_is_part_of_an_earlier_sentence_is_still_added(wild):
    path = ".plans/loja-checkout/phases/02-payments/02A-cards/REPORT.md"
    wild.write(path, "No cards work.\n")
    wild.ok(
        "plan", "checkpoint", "--from", "-", stdin=json.dumps({"complete": "2a", "report": "cards work."})
    )
    assert wild.read(path) == "No cards work.\n\ncards work.\n"
