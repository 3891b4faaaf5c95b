"""Plans: the suites, one's phase tracker and contract, and each phase's files."""

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.store.plans import FIELDS, Phase, Suite
from squadmem_tui.shell.actions import ActionScreen
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import RIGHT, Span, bar, inline, labelled, spans
from squadmem_tui.widgets.titles import set_title

_MARKS = {
    "Complete": ("✓", "good"),
    "In Progress": ("▶", "primary"),
    "Pending": ("·", "muted"),
    "BLOCKED": ("!", "error"),
    "SKIPPED": ("-", "muted"),
}


def _draw_suite(suite: Suite) -> list[Text]:
    total = len(suite.progress.phases)
    owner = "unreadable" if suite.problem else suite.progress.squad.rpartition("/")[2]
    return [
        spans(suite.name, RIGHT, (owner, "muted")),
        spans(bar(suite.done, total, 18), RIGHT, (f"{suite.done}/{total}", "muted")),
    ]


def _draw_phase(phase: Phase) -> Text:
    mark, role = _MARKS[phase.status]
    return spans(
        (f"{mark} ", role),
        (f"{phase.number} ", "muted"),
        phase.name,
        RIGHT,
        (phase.status.lower(), role),
    )


def _contract(suite: Suite, wrong: list[str]) -> list[RenderableType]:
    fields, lists = suite.progress.fields, suite.progress.lists
    rows: list[tuple[Span, Span]] = [(("Check", "error"), (fault, "warning")) for fault in wrong]
    rows += [
        (label.removesuffix(" in progress"), inline(fields[key]))
        for key, label in FIELDS.items()
        if key != "next_action" and fields[key]
    ]
    for key, label in (
        ("active_decisions", "Decisions"),
        ("conventions", "Conventions"),
        ("critical_files", "Critical files"),
    ):
        rows += [
            ("" if n else label, spans(("• ", "muted"), inline(item))) for n, item in enumerate(lists[key])
        ]
    action = " ".join(fields["next_action"].split()) or "None is recorded. Press `c` to checkpoint."
    return [spans(("Next action", "muted")), inline(action, "key"), Text(), labelled(rows)]


class PlansScreen(ActionScreen):
    BINDINGS = [
        Binding("c", "checkpoint", "Checkpoint", tooltip="Record where this plan stands"),
        Binding("o", "cold_start", "Cold start", tooltip="Read what a new session gets"),
        Binding("y", "copy", "Copy it", tooltip="Copy the cold-start text"),
        Binding("n", "new", "New plan", tooltip="Make a plan"),
    ]
    heading = "Plans"

    def __init__(self) -> None:
        super().__init__()
        self.suites = Rows[Suite](
            _draw_suite,
            lambda suite: suite.name,
            id="suites",
            tall=2,
            empty="No plan yet. Press `n` to make one.",
        )
        self.phases = Rows[Phase](
            _draw_phase, lambda phase: phase.number, id="phases", empty="A plan's phases show here."
        )
        self.contract, self.files = Page(id="contract"), Page(id="files")
        self._shown = ""
        self._phase_files: list[Memory] = []

    def compose(self) -> ComposeResult:
        yield Bar(id="header")
        yield Horizontal(Vertical(self.suites, self.phases, id="left"), Vertical(self.contract, self.files))
        yield KeyBar()

    def on_mount(self) -> None:
        for pane, title in (
            (self.suites, "Plans"),
            (self.phases, "Phases"),
            (self.contract, "Resumption contract"),
            (self.files, "Phase files"),
        ):
            set_title(pane, title)
        self.files_changed()

    def files_changed(self) -> None:
        self.jobs.run("suites", self._read_suites, self.suites.show)

    def _read_suites(self) -> list[Suite]:
        return sorted(self.store.plans.all(), key=lambda suite: not suite.active)

    @on(Rows.Moved, "#suites")
    def _show_suite(self) -> None:
        suite = self.suites.current
        if not suite:
            self.phases.show((), keep=False)
            self.contract.say(
                "A plan keeps long work resumable: its contract says what to do next, "
                "in any session on any machine."
            )
            return
        self.phases.show(suite.progress.phases, keep=self._shown == suite.name)
        if self._shown != suite.name and suite.current:
            self.phases.select(suite.current.number)
        self._shown = suite.name
        self.jobs.run(
            "contract",
            lambda: self.store.plans.faults(suite),
            lambda wrong: self.contract.show(lambda: _contract(suite, wrong), suite.name),
        )

    @on(Rows.Moved, "#phases")
    def _show_phase(self) -> None:
        suite, phase = self.suites.current, self.phases.current
        self._phase_files = []
        if not suite or not phase:
            set_title(self.files, "Phase files")
            self.files.say("The selected phase's PHASE.md and REPORT.md show here.")
            return

        def show(files: list[Memory]) -> None:
            if (suite, phase) != (self.suites.current, self.phases.current):
                return
            self._phase_files = files
            set_title(
                self.files,
                f"Phase {phase.number}: "
                + (", ".join(file.path.rpartition("/")[2] for file in files) or "no files"),
            )
            remark = [f"> {phase.status}: {phase.remark}"] if phase.remark else []
            self.files.show_markdown(
                "\n\n".join([*remark, *(file.markdown() for file in files)])
                or "This phase has no files yet.",
                (suite.name, phase.number),
            )

        self.jobs.run("phase", lambda: self.store.plans.phase_files(suite, phase), show)

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        if event.control is self.suites:
            self.phases.focus()
        elif len(self._phase_files) == 1:
            self.shell.read(self._suite().name, self._phase_files[0])
        elif self._phase_files:
            text = self.files.source
            self.shell.read(self._suite().name, lambda: text)

    def subject(self) -> Memory | None:
        if self._phase_files and (self.phases.has_focus or self.files.has_focus):
            return self._phase_files[0]
        return self.store.plans.progress_file(self._suite())

    def _suite(self) -> Suite:
        if not self.suites.current:  # A quick typist's key may come before the list does.
            self.suites.show(self._read_suites())
        if not self.suites.current:
            raise SquadmemError("There is no plan yet. Press n to make one.")
        return self.suites.current

    def action_checkpoint(self) -> None:
        from squadmem_tui.forms.checkpoint import CheckpointScreen

        self.app.push_screen(CheckpointScreen(self._suite().name))

    def action_cold_start(self) -> None:
        name = self._suite().name
        self.shell.read(f"Cold start of {name}", lambda: self.store.plans.cold_start(name))

    def action_copy(self) -> None:
        name = self._suite().name
        self.jobs.run("copy", lambda: self.store.plans.cold_start(name), self.shell.copy)

    def action_new(self) -> None:
        from squadmem_tui.forms.new import NewPlanScreen

        self.app.push_screen(NewPlanScreen(None))
