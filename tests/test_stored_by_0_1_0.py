"""What users stored with 0.1.0 opens, whole, in every later version.

That release's own commands, hooks and app wrote the sample, on 2027-01-02. Never make it again, and never
change a value here to suit new code: a failure means that someone's memory no longer reads as it did.
"""

import json
import zipfile

import pytest

from pilot import running
from support import SAMPLES, Space

CATALOGUE = "times/library/catalogue"
LOANS = "times/library/loans"
HOSTING = "times/platform/hosting"
PLAN = ".apothem/plans/reminders"

NIGHTLY_INDEX = f"{CATALOGUE}/memory/decisions.md#2027-01-02-rebuild-the-index-nightly"
LIVE_INDEX = f"{CATALOGUE}/memory/decisions.md#2027-01-02-update-the-index-on-each-save"
LOCAL_COVERS = f"{CATALOGUE}/memory/decisions.md#2027-01-02-keep-covers-on-the-web-server"
STORED_COVERS = f"{HOSTING}/memory/decisions.md#2027-01-02-keep-covers-in-object-storage"
ACCENTS = f"{CATALOGUE}/gotchas.md#2027-01-02-accents-split-the-author-list"
RENEWALS = f"{LOANS}/memory/decisions.md#2027-01-02-allow-two-renewals"

SUMMARY = "knowledge/facts/barcode-length.md"
ONELINER = "knowledge/facts/receipt-printer.md"
ARCHIVED = "knowledge/facts/fax-orders.md"
PINNED = "knowledge/facts/opening-hours.md"
RESTORED = "knowledge/facts/shelf-marks.md"

HISTORY = (
    "**History:** it came up during the first stocktaking. Finding the cause took most of an afternoon, "
    "and two other fixes were tried before this one.\n"
)
ORIGINALS = {
    SUMMARY: (
        "---\ntitle: Barcode length\ncreated: 2026-12-13\n---\n\n"
        "Barcodes have fourteen digits. The last one is a check digit.\n\n"
        f"**Why:** the scanners reject any other length.\n\n{HISTORY}"
    ),
    ONELINER: (
        "---\ntitle: Receipt printer\ncreated: 2026-11-03\n---\n\n"
        "The receipt printer takes 58 mm paper. Wider rolls jam it.\n\n"
        f"**Why:** its tray is the narrow model, from the café.\n\n{HISTORY}"
    ).replace("\n", "\r\n"),
    ARCHIVED: (
        "---\ntitle: Fax orders\ncreated: 2025-02-10\n---\n\n"
        "Orders to the bindery go by fax. They confirm within a day.\n\n"
        f"**Why:** the bindery has no mailbox.\n\n{HISTORY}"
    ),
}
TALL = (140, 70)  # A whole form is in sight.


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(SAMPLES / "stored-by-0.1.0.zip") as sample:
        sample.extractall(tmp_path / "stored")
    return Space(tmp_path / "stored")


def by(key, rows):
    return {row[key]: row for row in rows}


def notes(space):
    return by("path", space.json("decay")["notes"])


def most_used(space):
    return {item["id"]: item["detail"] for item in space.json("health")["most_used"]}


def drafts(space):
    return [file.read_text("utf-8") for file in space.root.glob(".squadmem/local/drafts/*")]


def seen_by_git(space):
    space.git("init", "-q")
    return space.git("ls-files", "--others", "--exclude-standard").splitlines()


# Squads and ledgers.


def test_nothing_is_doubtful(stored):
    assert stored.json("check") == []


def test_the_tree_gives_each_squads_state(stored):
    squads = by("name", stored.json("tree"))
    assert list(squads) == ["library", "library/catalogue", "library/loans", "platform", "platform/hosting"]
    catalogue = squads["library/catalogue"]
    assert catalogue["status"] == "Every shelf is searchable."
    assert catalogue["in_progress"] == ["Cover images"]
    assert catalogue["next"] == "Import the periodicals"
    assert catalogue["problems"] == ["Duplicate ISBNs"]
    assert catalogue["last_session"] == "2027-01-02"


@pytest.mark.parametrize(
    ("memory_id", "text"),
    [
        (NIGHTLY_INDEX, "A rebuild takes four minutes."),
        (LIVE_INDEX, "Readers asked for new books on the same day."),
        (LOCAL_COVERS, "There are few of them."),
        (STORED_COVERS, "They filled the disk."),
        (RENEWALS, "A third kept queues waiting."),
        (f"{RENEWALS}-2", "The rule holds for audiobooks too."),
        (ACCENTS, "Normalise São and Sao before sorting."),
        (f"{CATALOGUE}/memory/journal.md#2027-01-02-imported-the-card-index", "Imported the card index"),
        ("stamper/memory/feedback_keep_answers_short.md", "Lead with the result."),
        ("archive/2025-Q1/facts/fax-orders.md", "Orders to the bindery go by fax."),
    ],
)
def test_an_id_still_names_its_memory(stored, memory_id, text):
    assert text in stored.ok("show", memory_id)


@pytest.mark.parametrize(
    ("word", "old", "new"), [("index", NIGHTLY_INDEX, LIVE_INDEX), ("covers", LOCAL_COVERS, STORED_COVERS)]
)
def test_a_superseded_decision_is_marked(stored, word, old, new):
    hits = by("id", stored.json("lookup", word))
    assert hits[old]["superseded_by"] == new
    assert hits[new]["superseded_by"] is None


def test_the_stored_l1_is_not_taken_for_a_hand_edit(stored):
    stored.close("catalogue", status="Periodicals are in.")
    assert "Periodicals are in." in stored.read("times/library/STATE.md")
    assert [record["number"] for record in stored.json("history") if record["kept"]] == [6]


def test_stampers_brief_lists_its_note(stored):
    assert "Keep answers short" in stored.ok("open", "stamper")


# Access counts.


def test_folded_and_unfolded_accesses_add_up(stored):
    counts = {path: note["access_count"] for path, note in notes(stored).items()}
    assert counts == {SUMMARY: 3, ONELINER: 1, PINNED: 0, RESTORED: 0}
    assert most_used(stored) == {
        LIVE_INDEX: "5× Update the index on each save",
        SUMMARY: "3× Barcode length",
        ONELINER: "1× Receipt printer",
        ACCENTS: "1× Accents split the author list",
    }


def test_another_clone_gets_the_folded_accesses(stored):
    (stored.root / ".squadmem/local/usage/laptop-1a2b3c4d.log").unlink()
    assert most_used(stored) == {
        LIVE_INDEX: "3× Update the index on each save",
        SUMMARY: "2× Barcode length",
        ONELINER: "1× Receipt printer",
    }


def test_a_new_access_adds_to_the_stored_ones(stored):
    stored.ok("show", LIVE_INDEX)
    stored.ok("show", SUMMARY)
    assert most_used(stored)[LIVE_INDEX] == "6× Update the index on each save"
    assert notes(stored)[SUMMARY]["access_count"] == 4


# Notes.


def test_each_note_is_at_its_stage(stored):
    stages = {path: note["from"] for path, note in notes(stored).items()}
    assert stages == {SUMMARY: "summary", ONELINER: "oneliner", PINNED: "full", RESTORED: "full"}
    assert stored.json("health")["stages"] == {"full": 2, "summary": 1, "oneliner": 1, "archived": 1}


@pytest.mark.parametrize("path", [SUMMARY, ONELINER])
def test_a_shortened_note_shows_its_original(stored, path):
    assert HISTORY not in stored.ok("show", path)
    assert HISTORY in stored.ok("show", path, "--original")


@pytest.mark.parametrize("path", [SUMMARY, ONELINER, ARCHIVED])
def test_restoring_gives_the_original_bytes(stored, path):
    stored.ok("restore", path)
    lines = stored.read(path).splitlines(keepends=True)
    (restart,) = [line for line in lines if line.startswith("restored: ")]
    assert stored.read(path).replace(restart, "") == ORIGINALS[path]


def test_a_pinned_note_outlasts_decay(stored):
    before = stored.read(PINNED)
    stored.ok("decay", "--apply", "--preset", "1/2/3")
    assert stored.read(PINNED) == before


def test_a_restored_note_ages_from_its_restoring(stored):
    found = notes(stored)
    # The pinned note was created on 2025-03-04, and this one restored on 2027-01-02.
    assert found[PINNED]["age_days"] - found[RESTORED]["age_days"] == 669


# The history.


def test_the_history_lists_every_change(stored):
    assert [(record["number"], record["title"]) for record in stored.json("history")] == [
        (16, "Add gotcha to platform/hosting: The clock drifts"),
        (15, "Install agent wiring: claude, codex, cursor"),
        (14, "Checkpoint reminders"),
        (13, "New plan reminders"),
        (12, "Restore knowledge/facts/shelf-marks.md"),
        (11, "Decay (moderado): 4 notes moved"),
        (10, "Pin knowledge/facts/opening-hours.md"),
        (9, "Add stamper: Keep answers short"),
        (8, "Close library/loans"),
        (7, "Close library/loans"),
        (6, "Close platform/hosting"),
        (5, "Close library/catalogue"),
        (4, "Close library/catalogue"),
        (3, "New Squad platform/hosting"),
        (2, "New Squad library/loans"),
        (1, "New Squad library/catalogue"),
    ]


def test_the_history_keeps_a_hand_written_state_that_was_replaced(stored):
    assert by("number", stored.json("history"))[6]["kept"]
    assert "-Written by hand: the rack moves to the basement in spring.\n" in stored.ok("history", 6)


def test_a_stored_close_is_undone(stored):
    stored.ok("undo", 5)
    assert (
        by("name", stored.json("tree"))["library/catalogue"]["status"]
        == "Half of the shelves are searchable."
    )
    assert "Update the index on each save" not in stored.titles("catalogue")
    assert "Rebuild the index nightly" in stored.titles("catalogue")


def test_a_stored_decay_is_undone_and_no_access_is_lost(stored):
    stored.ok("undo", 12)
    stored.ok("undo", 11)
    assert {path: stored.read(path) for path in ORIGINALS} == ORIGINALS
    assert [path for path in stored.files() if path.startswith("archive/")] == []
    assert notes(stored)[SUMMARY]["access_count"] == 3


# The plan.


def test_the_plan_is_in_its_squads_brief_only(stored):
    assert "reminders: Write the bounce test" in stored.ok("open", "loans")
    assert "Write the bounce test" not in stored.ok("open", "catalogue")


def test_the_plan_resumes_and_knows_which_critical_file_changed(stored):
    stored.append("src/templates.txt", "Please bring it back.\n")
    text = stored.ok("plan", "resume", "reminders")
    assert "Retry bounced mail" in text
    assert "Remind three days ahead" in text
    assert "DAYS_BEFORE_DUE = 3" in text
    assert "src/templates.txt has changed since the checkpoint" in text
    assert "src/reminders.py has changed" not in text


def test_git_sees_the_plan_and_the_counts_but_nothing_local(stored):
    seen = seen_by_git(stored)
    assert f"{PLAN}/critical-files.json" in seen
    assert [path for path in seen if path.startswith(".squadmem/")] == [
        ".squadmem/usage/laptop-1a2b3c4d.json"
    ]


# Agents.


def test_a_session_is_left_open_until_its_squad_is_closed(stored):
    (line,) = [line for line in stored.ok("tree").splitlines() if "left open" in line]
    assert "platform/hosting" in line
    stored.close("hosting", journal="Rehearsed a restore")
    assert "left open" not in stored.ok("tree")


def test_uninstalling_takes_out_the_wiring_and_leaves_the_users_settings(stored):
    before = stored.files()
    stored.ok("agents", "uninstall")
    assert before.keys() - stored.files().keys() == {
        ".claude/skills/abrir-squad/SKILL.md",
        ".claude/skills/fechar-squad/SKILL.md",
        ".codex/config.toml",
        ".cursor/mcp.json",
        ".mcp.json",
    }
    assert json.loads(stored.read(".claude/settings.json")) == {"model": "opus"}


# The app.


async def test_the_app_opens_where_it_was_left(stored):
    async with running(stored, size=TALL) as app:
        await app.press("c")
        assert "Close library/loans" in app.text


async def test_the_close_draft_comes_back_and_is_saved(stored):
    async with running(stored, "library/loans", size=TALL) as app:
        await app.press("c")
        assert "draft restored" in app.text
        assert "Drafted the fines table" in app.text
        await app.press("ctrl+s")
    loans = by("name", stored.json("tree"))["library/loans"]
    assert loans["status"] == "Readers renew online. Fines are next."
    assert loans["next"] == "Send reminders"
    entries = by("title", stored.json("log", "loans"))
    assert entries["Drafted the fines table"]["kind"] == "journal"
    assert entries["Cap fines at ten coins"]["body"] == "**Why:** Higher fines go unpaid."
    assert entries["Holidays count as late days"]["body"] == "Skip days when the desk is shut."
    assert "Drafted the fines table" not in "".join(drafts(stored))


async def test_the_new_plan_draft_comes_back_and_is_saved_as_shared(stored):
    async with running(stored, size=TALL) as app:
        await app.press("p", "n")
        assert "draft restored" in app.text
        assert "stocktaking" in app.text
        await app.press("ctrl+s")
    plan = by("name", stored.json("plan", "list"))["stocktaking"]
    assert plan["squad"] == "library/catalogue"
    assert [phase["name"] for phase in plan["phases"]] == ["Count", "Reconcile"]
    assert ".apothem/plans/stocktaking/PROGRESS.md" in seen_by_git(stored)
    assert "stocktaking" not in "".join(drafts(stored))


async def test_the_checkpoint_draft_comes_back_and_completes_its_phase(stored):
    async with running(stored, size=TALL) as app:
        await app.press("p", "c")
        assert "draft restored" in app.text
        assert "Pick a text gateway" in app.text
        await app.press("ctrl+s")
    (plan,) = stored.json("plan", "list")
    assert [phase["status"] for phase in plan["phases"]] == ["Complete", "In Progress"]
    assert plan["next_action"] == "Pick a text gateway"
    assert "Email reminders are live." in stored.read(f"{PLAN}/phases/01-send-email/REPORT.md")


async def test_the_checkpoint_draft_is_forgotten_once_saved(stored):
    async with running(stored, size=TALL) as app:
        await app.press("p", "c", "ctrl+s")
    assert "Pick a text gateway" not in "".join(drafts(stored))
