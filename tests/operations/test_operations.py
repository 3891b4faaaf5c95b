"""What holds for every operation."""

import json
import pkgutil

import pytest

from squadmem import operations
from squadmem.errors import SecretError, SquadmemError
from squadmem.operations.add import Add
from squadmem.operations.aggregate import Aggregate
from squadmem.operations.checkpoint import Checkpoint, Standpoint
from squadmem.operations.close import Close, Closing, Decision, Gotcha, StamperNote
from squadmem.operations.decay import Decay
from squadmem.operations.edit import Edit
from squadmem.operations.import_memory import ImportMemory
from squadmem.operations.import_plan import ImportPlan
from squadmem.operations.keep import Keep
from squadmem.operations.link import Link
from squadmem.operations.make_demo import MakeDemo
from squadmem.operations.make_workspace import MakeWorkspace
from squadmem.operations.move import Move
from squadmem.operations.new_plan import NewPlan
from squadmem.operations.new_squad import NewSquad
from squadmem.operations.pin import Pin
from squadmem.operations.promote import Promote
from squadmem.operations.restore import Restore
from squadmem.operations.retire import Retire
from squadmem.operations.undo import Undo
from squadmem.operations.unlink import Unlink
from squadmem.operations.wire_agents import WireAgents
from squadmem.store import Store
from squadmem.workspace.settings import Preset
from support import SAMPLES, TOKEN, Space, code_repository, zipped

CLOSING = Closing("Live", ("a",), decisions=(Decision("D", "w"),), stamper=StamperNote("T", "b", "user"))
EXAMPLES = [
    Add("note", "Title", "text", tags=("a", "b")),
    Aggregate(("infra",)),
    Checkpoint("", Standpoint(blockers=("a", "b"), complete=True, decisions=("d",))),
    Close("frontend", CLOSING, base={"in_progress": "a"}),
    Decay(Preset("custom", 1, 2, 3), save_preset=True),
    Edit("limite-de-upload", "Upload limit", "It is 25 MB."),
    ImportMemory(str(SAMPLES / "wild/knowledge/decisions"), "frontend"),
    ImportPlan(zipped({"p/PROGRESS.md": "x"})),
    Keep(("alike-0123abcd",)),
    Link("code", "frontend"),
    MakeDemo(),
    MakeWorkspace(),
    Move("frontend", "site"),
    NewPlan("p", ("one", "two"), "frontend", shared=True),
    NewSquad("a/b", "why"),
    Pin("limite-de-upload"),
    Promote(("limite-de-upload",), "Upload straight to storage."),
    Restore("limite-de-upload"),
    Retire("limite-de-upload", "The plan changed."),
    Undo(1),
    Unlink("linked"),
    WireAgents(("claude", "codex")),
]


def test_each_operation_has_an_example():
    modules = {module.name for module in pkgutil.iter_modules(operations.__path__)}
    assert {operations.to_json(example)["operation"] for example in EXAMPLES} == modules


@pytest.mark.parametrize("operation", EXAMPLES, ids=lambda operation: type(operation).__name__)
def test_it_is_stored_as_json_and_applies_as_it_previews(wild, tmp_path, operation):
    wild.ok("close", "frontend", "--in-progress", "a")
    code_repository("code")
    wild.store.apply(Link(str(code_repository("linked", "git@example.test:a/b").root), "frontend"))
    space = Space(tmp_path / "empty") if isinstance(operation, MakeDemo) else wild
    stored = operations.from_json(json.loads(json.dumps(operations.to_json(operation))))
    assert (type(stored), stored) == (type(operation), operation)

    now, before = space.store.clock(), space.files()
    store = Store(space.store.workspace(), space.store.who, lambda: now)
    preview = store.preview(stored)
    assert preview.edits
    assert space.files() == before
    store.apply(stored)
    after = {**before, **{edit.path: edit.after for edit in preview.edits}}
    assert space.files() == {path: data for path, data in after.items() if data is not None}


@pytest.mark.parametrize(
    "stored", [[], {}, {"operation": "nope"}, {"operation": "../x"}, {"operation": "__init__"}]
)
def test_json_that_is_no_operation_is_refused(stored):
    with pytest.raises(SquadmemError, match="No operation"):
        operations.from_json(stored)


@pytest.mark.parametrize(
    "operation",
    [
        Add("note", "t", tags=(TOKEN,)),
        Add("note", "t", category=TOKEN),
        Close("frontend", Closing(problems=("fine", TOKEN))),
        Close("frontend", Closing(gotchas=(Gotcha("t", TOKEN),))),
        Close("frontend", Closing(stamper=StamperNote(TOKEN, "b"))),
        Checkpoint("", Standpoint(conventions=(TOKEN,))),
        ImportPlan(zipped({"p/PROGRESS.md": TOKEN})),
        NewPlan("p", (TOKEN,)),
        NewSquad("a/b", TOKEN),
        Edit("limite-de-upload", text=TOKEN),
        Retire("limite-de-upload", TOKEN),
        Promote(("limite-de-upload",), TOKEN),
    ],
    ids=lambda operation: type(operation).__name__,
)
def test_a_credential_is_refused_in_any_field(wild, operation):
    before = wild.files()
    for attempt in (wild.store.preview, wild.store.apply):
        with pytest.raises(SecretError):
            attempt(operation)
    assert wild.files() == before
