"""Review: everything that waits for a person, each item with the keys that settle it."""

import contextlib
from typing import NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.store.health import Alert, Health
from squadmem.store.review import KINDS, Item
from squadmem.text import plural
from squadmem_tui.review import drawing
from squadmem_tui.review.alerts import choose_finding
from squadmem_tui.shell.actions import ActionScreen, featured
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import Span
from squadmem_tui.widgets.titles import set_title

_ABOUT_ENTRIES = ("new", "alike", "outdated")
_FOR_KINDS = {
    "keep": ("new", "alike", "repeated", "outdated"),
    "dismiss_draft": ("unclosed",),
    "close": ("unclosed",),
    "supersede": ("alike",),
    "promote": ("repeated",),
    "correct": _ABOUT_ENTRIES,
    "move": _ABOUT_ENTRIES,
    "retire": _ABOUT_ENTRIES,
    "open_file": ("doubtful",),
}


class _Kept(NamedTuple):
    items: list[Item]
    is_shared: bool
    last_change: int | None  # What `u` would have undone just afterwards.


class ReviewScreen(ActionScreen):
    AUTO_FOCUS = "#queue"
    BINDINGS = [
        Binding("c", "close", "Open in the form", tooltip="Record this session, starting from its draft"),
        Binding("space", "keep", "Keep", tooltip="Settle this, or all that are selected, as it is"),
        Binding("space", "dismiss_draft", "Dismiss", tooltip="Leave this session unrecorded"),
        Binding("less_than_sign", "supersede(0)", "Left wins", tooltip="The left one supersedes the right"),
        Binding("greater_than_sign", "supersede(1)", "Right wins", tooltip="The right supersedes the left"),
        Binding("P", "promote", "Promote", tooltip="Word a rule that replaces these"),
        Binding("e", "open_file", "Open at the line", tooltip="Mend this file in your editor"),
        Binding("e", "edit", "Editor", False, tooltip="Open this in your editor, at its line"),
        *featured("E", "x", "m"),
        Binding("asterisk", "select", "Select", tooltip="Select this row, to keep several at once"),
        Binding("ctrl+a", "select_kind", "All of its kind", tooltip="Select every row of this kind"),
        *featured("u"),
    ]
    heading = "Review"

    def __init__(self) -> None:
        super().__init__()
        self.queue = Rows[Item | Alert](
            lambda item: drawing.row(item, item.key in self._selection), lambda item: item.key, id="queue"
        )
        self.text, self.other = Page(id="item"), Page(id="other")
        self.sides = Container(self.text, self.other, id="sides")
        self._alerts: list[Alert] = []
        self._selection: set[str] = set()
        self._leaving: set[str] = set()  # Kept, though the shell may not know yet.
        self._kept: list[_Kept] = []

    def compose(self) -> ComposeResult:
        yield from (Bar(id="header"), self.queue, self.sides, KeyBar())

    def on_mount(self) -> None:
        self.review_changed()
        self.index_changed()

    # The queue.

    def _items(self) -> list[Item]:
        return [item for item in self.shell.waiting or () if item.key not in self._leaving]

    def to_review(self) -> int:
        return len(self._items())

    def header_remark(self) -> list[Span]:
        return [(f"{len(self._selection):,} selected" if self._selection else "", "key")]

    def index_changed(self) -> None:
        def show(report: Health) -> None:
            self._alerts = [alert for alert in report.alerts if alert.key != "doubtful"]
            self._show_queue()

        if self.store.indexed:
            self.jobs.run("alerts", self.store.health.report, show)

    def review_changed(self) -> None:
        self._leaving &= {item.key for item in self.shell.waiting or ()}
        if not self.queue.items or [*self._items(), *self._alerts] != self.queue.items:
            self._show_queue()

    def _show_queue(self) -> None:
        items, is_known = self._items(), self.shell.waiting is not None
        self._selection &= {item.key for item in items}
        self.queue.empty = "Nothing waits. What agents write will show here." if is_known else "Reading…"
        self.queue.show([*items, *self._alerts] if is_known else [])
        kinds = [item.kind for item in items]
        set_title(self.queue, " · ".join(f"{kinds.count(k):,} {k}" for k in KINDS if k in kinds) or "Queue")
        self.show_header()

    @property
    def item(self) -> Item | None:
        return self.queue.current if isinstance(self.queue.current, Item) else None

    def on_rows_moved(self) -> None:
        current, item = self.queue.current, self.item
        is_a_pair = item is not None and item.kind == "alike"
        self.sides.set_class(is_a_pair, "-pair")
        self.refresh_bindings()
        if item and is_a_pair:
            older, newer = item.memories
            self.text.show(lambda: drawing.against(older, newer), item.key)
            self.other.show(lambda: drawing.against(newer, older), item.key)
            set_title(self.text, "< Earlier")
            set_title(self.other, "> Later")
        elif current:
            self.text.show_markdown(drawing.details(current), current.key)
            place = item and (item.problem or (item.memories[0] if len(item.memories) == 1 else None))
            set_title(self.text, f"{place.path}:{place.line}" if place else "Details")
        else:
            self.text.say("The selected item shows here.")
            set_title(self.text, "Details")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        kind = self.item.kind if self.item else ""
        if action in ("keep", "dismiss_draft") and self._selection:
            return action == "keep"
        return action not in _FOR_KINDS or kind in _FOR_KINDS[action]

    def subject(self) -> Memory | None:
        """Of a pair, the one in focus, else the later."""
        if self.item and self.item.memories:
            return self.item.memories[0 if self.text.has_focus else -1]
        return None

    def on_rows_chosen(self) -> None:
        self.call_later(self.run_action, "open")

    # Settling.

    def action_open(self) -> None:
        if isinstance(self.queue.current, Alert):
            choose_finding(self.shell, self.queue.current)
        elif self.item and self.item.draft:
            self.action_close()
        elif self.item and self.item.problem:
            self.action_open_file()
        elif memory := self.subject():
            self.shell.read(memory.title, memory)

    def action_open_file(self) -> None:
        from squadmem_tui.shell.editor import edit

        if problem := self.item and self.item.problem:
            edit(self.app, self.store.browse.on_disk(problem.path), problem.line)
            self.shell.on_files_changed()

    def action_close(self) -> None:
        from squadmem_tui.forms.close import CloseScreen

        def open_form(squad: str) -> None:
            self.app.push_screen(CloseScreen(squad), lambda _: self.shell.refresh_review())

        if self.item and self.item.squad:
            open_form(self.item.squad)
        else:
            names = [(squad.name, squad.name) for squad in self.store.browse.tree().squads]
            self.shell.choose("Which Squad was it?", names, open_form)

    def action_supersede(self, winner: int) -> None:
        from squadmem.operations.retire import Retire

        if self.item:
            pair = self.item.memories
            self.shell.confirm(Retire(pair[1 - winner].id, superseded_by=pair[winner].id), "Supersede")

    def action_promote(self) -> None:
        from squadmem_tui.forms.corrections import PromoteScreen

        if self.item:
            self.app.push_screen(PromoteScreen(self.item.memories))

    def _toggle(self, items: list[Item]) -> None:
        keys = {item.key for item in items if not item.problem}
        self._selection = self._selection - keys if keys <= self._selection else self._selection | keys
        self.queue.refresh()
        self.refresh_bindings()
        self.show_header()

    def action_select(self) -> None:
        self._toggle([self.item] if self.item else [])
        self.queue.action_move(1)

    def action_select_kind(self) -> None:
        kind = self.item and self.item.kind
        self._toggle([one for one in self.queue.items if isinstance(one, Item) and one.kind == kind])

    def _last_change(self) -> int | None:
        with contextlib.suppress(SquadmemError):
            return self.store.changes.to_undo()
        return None

    def action_keep(self) -> None:
        """The rows go at once, and come back if the verdict cannot be written."""
        settled = set(self._selection) or {self.item.key if self.item else ""}
        chosen = [item for item in self._items() if item.key in settled]

        def keep() -> _Kept:
            applied = self.store.review.keep(chosen)
            return _Kept(chosen, bool(applied and applied.number), self._last_change())

        def kept(verdict: _Kept) -> None:
            self._kept.append(verdict)
            self.shell.waiting = [item for item in self.shell.waiting or () if item.key not in settled]
            if self.shell.jobs.busy("review"):  # What it finds may be from before the verdict.
                self.shell.refresh_review()

        def failed(error: Exception) -> None:
            self._bring_back(chosen)
            self.shell.report(error)

        self._leaving |= settled
        self._show_queue()
        self.shell.jobs.run(f"keep {id(chosen)}", keep, kept, failed)

    def action_dismiss_draft(self) -> None:
        self.action_keep()

    def _bring_back(self, items: list[Item]) -> None:
        self._leaving -= {item.key for item in items}
        self.shell.refresh_review()

    def action_undo(self) -> None:
        """A verdict that stays in this clone is no change set, and is taken back here."""
        if not self._kept or self._kept[-1].last_change != self._last_change():
            super().action_undo()
            return
        items, is_shared, number = self._kept.pop()
        self.store.review.unkeep(items)
        self._bring_back(items)
        if is_shared and number:
            from squadmem.operations.undo import Undo

            self.shell.apply(Undo(number))
        else:
            self.app.notify(f"Put {plural(len(items), 'item')} back.")
