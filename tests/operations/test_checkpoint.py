import json

from support import TODAY

PROGRESS = ".plans/loja-checkout/PROGRESS.md"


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


def test_a_report_that_is_part_of_an_earlier_sentence_is_still_added(wild):
    path = ".plans/loja-checkout/phases/02-payments/02A-cards/REPORT.md"
    wild.write(path, "No cards work.\n")
    wild.ok(
        "plan", "checkpoint", "--from", "-", stdin=json.dumps({"complete": "2a", "report": "cards work."})
    )
    assert wild.read(path) == "No cards work.\n\ncards work.\n"


def test_what_a_checkpoint_replaces_stays_in_a_file_that_lookup_finds(empty):
    empty.ok("plan", "new", "pay", "--phase", "Cart", "--phase", "Cards")
    empty.ok("plan", "checkpoint", "--next-action", "Ask the okapi", "--blockers", "Zebra is down")
    assert not [path for path in empty.files() if "REPLACED" in path]
    empty.ok("plan", "checkpoint", "--complete", "--blockers", "none")
    for word in ("okapi", "zebra"):
        assert [hit["path"].rpartition("/")[2] for hit in empty.json("lookup", word)] == ["REPLACED.md"]


def test_no_phase_may_be_spelt_in_any_case_and_a_critical_file_is_known_by_its_whole_name(space):
    space.write("NOTES.md", "Mind this.\n")
    space.ok("plan", "new", "p", "--phase", "One")
    space.ok("plan", "checkpoint", "--phase", "None", "--critical-file", "NOTES.md", "--decision", "D")
    assert list(json.loads(space.read(".apothem/plans/p/critical-files.json"))) == ["NOTES.md"]
