import pytest
from hypothesis import given

from squadmem.markdown import progress
from strategies import texts
from support import SAMPLES


@given(texts)
def test_whatever_is_typed_stays_in_its_contract_field(value):
    old = (SAMPLES / "wild/.plans/loja-checkout/PROGRESS.md").read_text("utf-8")
    before, after = progress.parse(old), progress.parse(progress.set_field(old, "next_action", value))
    assert after.fields["next_action"].split() == value.split()
    assert after._replace(fields=after.fields | {"next_action": ""}) == before._replace(
        fields=before.fields | {"next_action": ""}
    )


@pytest.mark.parametrize(
    ("cell", "status", "remark"),
    [
        ("✅ Completed — on time", "Complete", "on time"),
        ("Concluída", "Complete", ""),
        ("em andamento", "In Progress", ""),
        ("**BLOCKED**: no keys", "BLOCKED", "no keys"),
        ("skipped", "SKIPPED", ""),
        ("not yet done", "Pending", "not yet done"),
    ],
)
def test_a_status_cell_gives_its_status_and_remark(cell, status, remark):
    text = f"## Phase Tracker\n| # | Phase | Status |\n|---|---|---|\n| 1 | a \\| b | {cell} |\n"
    assert progress.parse(text).phases == [("1", "a | b", status, remark)]


def test_a_decision_takes_the_next_number_and_a_repeat_keeps_its_own():
    old = "## Resolved Decisions\n| # | Decision | Why |\n|---|---|---|\n| D7 | Redis | fast |\n"
    assert progress.add_decision(old, "Queues") == (old + "| D8 | Queues | — |\n", "D8")
    assert progress.add_decision(old, "Redis") == (old, "D7")


PROGRESS = ".plans/loja-checkout/PROGRESS.md"


@pytest.mark.parametrize("said", ["Not complete", "not yet done", "Não concluída", "Not in progress"])
def test_a_denied_status_is_pending(wild, said):
    wild.replace(PROGRESS, "🔄 In Progress", said)
    assert wild.json("plan", "list")[0]["phases"][1]["status"] == "Pending"


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("50% complete", "In Progress"),
        ("Almost done", "In Progress"),
        ("3/5 done", "In Progress"),
        ("Done, except the tests", "In Progress"),
        ("Quase concluída", "In Progress"),
        ("To be done", "Pending"),
        ("0%", "Pending"),
        ("100% complete", "Complete"),
        ("Done 2026/01/02", "Complete"),
        ("Done 01/02", "Complete"),
        ("Complete (3/3)", "Complete"),
        ("✅", "Complete"),
        ("[x]", "Complete"),
        ("✓ 2026-01-02", "Complete"),
    ],
)
@pytest.mark.parametrize(
    "columns",
    [
        "| # | Phase | Status |\n|-|-|-|\n| 1 | Cart | {} |",
        "| Status | # | Phase |\n|-|-|-|\n| {} | 1 | Cart |",
    ],
)
def test_only_what_is_finished_is_complete(said, status, columns):
    (phase,) = progress.parse("## Phase Tracker\n\n" + columns.format(said)).phases
    assert phase[:3] == ("1", "Cart", status)
