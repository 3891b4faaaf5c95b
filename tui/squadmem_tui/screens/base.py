"""What the screens share. Each action is declared once, as a binding: the keys, the key bar, the help
and the palette all read it from there."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget

from squadmem.changes.apply import Applied, commit
from squadmem.changes.changeset import ChangeSet
from squadmem.errors import SquadmemError
from squadmem.markdown.text import one_line, plural, printable
from squadmem.model import Memory
from squadmem_tui import paint
from squadmem_tui.jobs import Jobs
from squadmem_tui.memory import ACTOR, OpenMemory
from squadmem_tui.widgets.bars import Bar
from squadmem_tui.widgets.page import Page

if TYPE_CHECKING:
    from squadmem_tui.app import SquadmemApp


def screen_class(module: str) -> Any:
    """A screen by its module's name. It is imported when first opened, which keeps the launch quick."""
    return getattr(importlib.import_module(f"squadmem_tui.screens.{module}"), f"{module.capitalize()}Screen")


def set_title(pane: Widget, title: str, subtitle: str | None = None) -> None:
    """Setting a title repaints the whole pane, so one that is right already is left alone."""
    for name, text in (("border_title", title), ("border_subtitle", subtitle)):
        if text is not None and getattr(pane, name) != (content := Content(printable(one_line(text)))).markup:
            setattr(pane, name, content)


def set_tabs(pane: Widget, lead: str, tabs: list[str], active: int, actions: list[str]) -> None:
    """A title of tabs that can be clicked. The active one is in brackets."""
    parts: list[Any] = [lead]
    for n, (tab, action) in enumerate(zip(tabs, actions, strict=True)):
        label = printable(f"[{tab}]" if n == active and len(tabs) > 1 else tab)
        parts += [
            " · " * bool(n),
            Content(label) if n == active else Content.styled(label, f"not bold @click=screen.{action}"),
        ]
    pane.border_title = Content.assemble(*parts)


class BaseScreen(Screen[Any]):
    BINDINGS = [
        Binding("escape", "back", "Back", tooltip="Go back"),
        Binding("question_mark,f1", "help", "Help", tooltip="Show this screen's keys"),
    ]
    ALLOW_IN_MAXIMIZED_VIEW = "Bar"
    heading = ""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs(self)

    @property
    def squadmem(self) -> "SquadmemApp":
        return cast("SquadmemApp", self.app)

    @property
    def memory(self) -> OpenMemory:
        return self.squadmem.memory

    def files_changed(self) -> None:
        """Some file changed, by our hand or another's."""

    def index_changed(self) -> None:
        """The index has caught up with the files."""

    def header_remark(self) -> list[paint.Span]:
        return []

    def show_header(self) -> None:
        remark = self.header_remark()
        if progress := self.memory.progress:
            remark = [
                (f"{progress[0]} ", "muted"),
                paint.bar(*progress[1:], 16),
                (f" {100 * progress[1] // progress[2]}%", "muted"),
            ]
        name = self.memory.workspace.root.name
        self.query_one("#header", Bar).show(
            ("squadmem", "heading"), (f" · {name}   ", "muted"), (self.heading, "title"), paint.RIGHT, *remark
        )

    def on_mount(self) -> None:
        self.show_header()

    def action_back(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.is_active:
            self.dismiss()

    def action_help(self) -> None:
        self.app.push_screen(screen_class("help")(self))

    def announce(self, applied: Applied) -> None:
        """Say what was written and how to undo it, and show it at once."""
        change = applied.change
        names = [
            edit.path.rpartition("/")[2]
            if edit.path.count("/") != 2 or not edit.path.endswith("STATE.md")
            else "L1"
            for edit in change.edits
            if edit.path.endswith(".md")
        ]
        wrote = ", ".join(names) if 0 < len(names) < 7 else plural(len(change.edits), "file")
        said = (
            f"Changed {wrote}.{' Press u to undo.' * bool(applied.number)}"
            if change.edits
            else "Nothing to change."
        )
        self.app.notify(f"{change.title}\n{said}" if change.edits else said)
        for notice in change.notices:
            self.app.notify(notice, severity="warning")
        self.squadmem.on_files_changed()

    def write(self, plan: Callable[[], ChangeSet]) -> None:
        self.squadmem.browser.jobs.run(
            f"write {id(plan)}",
            lambda: commit(self.memory.workspace, plan, ACTOR),
            self.squadmem.browser.announce,
        )

    def confirm(self, plan: Callable[[], ChangeSet], verb: str) -> None:
        """Show a plan's diff, and apply it if the user agrees."""

        def ask(planned: tuple[ChangeSet, str]) -> None:
            change, diff = planned
            if not change.edits:
                self.app.notify(" ".join(["Nothing to change.", *change.notices]))
                return
            dialog = screen_class("choice")(
                change.title, [("y", verb), ("n", "Cancel")], " ".join(change.notices), diff
            )
            self.app.push_screen(dialog, lambda key: self.write(plan) if key == "y" else None)

        self.jobs.run(
            "confirm", lambda: (change := plan(), change._replace(edits=change.edits[:60]).diff()), ask
        )


class PlaceScreen(BaseScreen):
    """A screen that is read rather than typed into, so single letters are its keys."""

    BINDINGS = [
        Binding("slash,ctrl+p", "palette", "Search", tooltip="Search memory, Squads and commands"),
        Binding("d", "go('decay')", "Decay", show=False, tooltip="Preview and apply decay"),
        Binding("h", "go('health')", "Health", show=False, tooltip="See how the memory is doing"),
        Binding("p", "go('plans')", "Plans", show=False, tooltip="Resume and checkpoint plans"),
        Binding(
            "a", "go('activity')", "Activity", show=False, tooltip="See what changed, and who changed it"
        ),
        Binding("u", "undo", "Undo", show=False, tooltip="Take back the last change"),
        Binding("e", "edit", "Edit", show=False, tooltip="Open this in your editor, at its line"),
        Binding("g", "links", "Follow a link", show=False, tooltip="Go to a link in this text"),
        Binding("z", "zoom", "Zoom", show=False, tooltip="Fill the screen with this pane"),
        Binding("S", "sync", "Sync", show=False, tooltip="Commit memory, merge the remote and push"),
        Binding("R", "aggregate", "Recompute L1", show=False, tooltip="Bring every Time's STATE up to date"),
        Binding(
            "I", "install", "Install agent wiring", show=False, tooltip="Add hooks, slash commands and MCP"
        ),
        Binding("T", "theme", "Theme", show=False, tooltip="Choose the colours"),
        Binding("q", "app.quit", "Quit", show=False, tooltip="Leave squadmem"),
    ]

    def subject(self) -> Memory | None:
        """The memory that `e` edits and `g` takes its links from."""
        return None

    def action_palette(self) -> None:
        self.app.push_screen(screen_class("palette")(self))

    def home(self) -> None:
        for _ in self.app.screen_stack[self.app.screen_stack.index(self.squadmem.browser) + 1 :]:
            self.app.pop_screen()

    def action_go(self, module: str) -> None:
        if not isinstance(self, screen_class(module)):
            self.home()
            self.app.push_screen(screen_class(module)())

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    def action_undo(self, number: int | None = None) -> None:
        from squadmem.changes.history import records
        from squadmem.sessions.undo import plan_undo

        # The number is fixed now, so that what is undone is what was shown, whoever writes meanwhile.
        workspace = self.memory.workspace
        chosen = number or next((record.number for record in records(workspace, 1)), None)
        self.confirm(lambda: plan_undo(workspace, chosen), "Do it")

    def action_aggregate(self) -> None:
        from squadmem.sessions.aggregate import plan_aggregate

        self.write(lambda: plan_aggregate(self.memory.workspace))

    def action_install(self) -> None:
        from squadmem.agents.install import plan_install

        def chosen(key: str | None) -> None:
            if key:
                self.confirm(
                    lambda: plan_install(
                        self.memory.workspace, [("claude", "codex", "cursor")[int(key) - 1]]
                    ),
                    "Install",
                )

        self.app.push_screen(
            screen_class("choice")(
                "Wire this workspace for", [("1", "Claude Code"), ("2", "Codex"), ("3", "Cursor")]
            ),
            chosen,
        )

    def action_sync(self) -> None:
        self.squadmem.browser.sync()

    def action_theme(self) -> None:
        def chosen(name: str | None) -> None:
            if name:
                self.app.theme = self.memory.remembered["theme"] = name
                self.memory.save()

        names = sorted(
            (name for name in self.app.available_themes if "ansi" not in name),
            key=lambda name: ("squadmem" not in name, name),
        )
        self.app.push_screen(screen_class("choice")("Theme", [(name, name) for name in names]), chosen)

    def action_edit(self) -> None:
        from squadmem_tui.editor import edit

        memory = self.subject()
        if not memory:
            raise SquadmemError("There is no file here to edit. Select an entry or a note first.")
        edit(self.app, self.memory.workspace.locate(memory.path), memory.line)
        self.squadmem.on_files_changed()

    def action_links(self) -> None:
        from squadmem_tui.links import choose_link

        choose_link(self)

    def on_page_link_clicked(self, event: Page.LinkClicked) -> None:
        from squadmem_tui.links import follow

        follow(self, event.target)

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(printable(text))
        self.app.notify(f"Sent {plural(len(text), 'character')} to the terminal's clipboard.")
