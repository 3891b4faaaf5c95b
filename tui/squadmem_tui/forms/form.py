"""What every form does: keep a draft, show a live diff, merge with others' changes, and save."""

import contextlib
from collections.abc import Iterable, Mapping

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Checkbox, Select, TextArea

from squadmem.errors import BothChangedError, SquadmemError, explain
from squadmem.markdown.lines import keep_both
from squadmem.store.changes import Applied, ChangeSet, Operation
from squadmem.text import plural, printable
from squadmem_tui import theme
from squadmem_tui.forms.fields import Field, TextField
from squadmem_tui.forms.folding import fold_all_but
from squadmem_tui.shell import drafts
from squadmem_tui.shell.screen import NARROW, BaseScreen
from squadmem_tui.widgets.bars import HELP, Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.spans import Span
from squadmem_tui.widgets.titles import set_title

Values = Mapping[str, str]
_NOT_SAVED = "the draft cannot be saved here"
_OPEN_ROWS = 10  # That the open field of a long form keeps, where the screen has them.


class FormScreen(BaseScreen):
    AUTO_FOCUS = ".field"
    BINDINGS = [
        Binding("ctrl+s", "save", "Save", tooltip="Write the changes that the diff shows"),
        Binding("tab", "app.focus_next", "Next field", tooltip="Go to the next field; shift+tab goes back"),
        Binding(
            "ctrl+l", "discard", "Discard draft", show=False, tooltip="Empty the form and forget its draft"
        ),
        Binding("escape", "back", "Leave", tooltip="Leave; the draft is kept"),
        Binding("f1", HELP, "Help", tooltip="Show this screen's keys"),
    ]

    is_long = False  # Then only the field in focus is open.

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.set_class(self.is_long, "-long")
        self.opened: TextField | None = None
        self.heading = heading
        self.base: dict[str, str] = {}  # The stored text that each filled-in field started from.
        self.draft: dict[str, str] = {}
        self.diff = Page(id="diff")
        self._remark, self._saved = "", False

    def make_fields(self) -> Iterable[Field]:
        raise NotImplementedError

    def stored(self) -> dict[str, str]:
        """What the files say now, for the fields that start filled in."""
        return {}

    def operation(self, values: Values, touched: Values) -> Operation:
        """`touched` has the stored fields that the user changed, each with the text that it started from."""
        raise NotImplementedError

    def is_ready_untouched(self) -> bool:
        """Whether its defaults alone make a change."""
        return False

    def previewed(self, change: ChangeSet) -> None:
        """Called with each change whose diff is shown."""

    def titles(self, values: Values) -> dict[str, str]:
        """The titles of the memories that it names, by id. Called in a thread."""
        return {}

    def beside(self) -> Iterable[Widget]:
        return ()

    def saved(self, values: Values) -> None:
        """Called once the form has closed on a save."""

    def _stored(self) -> dict[str, str]:
        return {key: printable(text) for key, text in self.stored().items()}

    def compose(self) -> ComposeResult:
        self._keeper = drafts.Keeper(self.store, self.heading)
        self.draft, self.base = dict(self._keeper.last.values), dict(self._keeper.last.base)
        self._remark = "draft restored · ctrl+l discards it" if self.draft else ""
        yield Bar(id="header")
        with Container(id="form"):
            yield VerticalScroll(*self.make_fields(), id="fields", can_focus=False)
            yield Vertical(*self.beside(), self.diff, id="beside")
        yield KeyBar()

    def on_mount(self) -> None:
        set_title(self.diff, "What will change")
        for field in self._fields():
            field.fill(self.draft.get(field.key, ""))
        self.files_changed()
        self.shell.preferences.save()  # After a kill, the app opens where the draft is.

    def header_remark(self) -> list[Span]:
        if self._remark == _NOT_SAVED:
            return [(self._remark, "error")]
        return self.origin() or [(self._remark, "muted")]

    def origin(self) -> list[Span]:
        """What it was filled in from, for the header."""
        return []

    def values(self) -> dict[str, str]:
        return {field.key: field.text for field in self._fields()}

    def _fields(self) -> list[Field]:
        return [widget for widget in self.query(".field") if isinstance(widget, Field)]

    def field(self, key: str) -> TextField:
        return self.query_one("#" + key.replace(".", "-"), TextField)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, TextField):
            self.opened = event.widget
        elif event.widget is self.diff:  # A checkbox must stay under the click that focuses it.
            self.opened = None
        self.set_class(not self.opened or self.opened.one_line, "-room-for-the-diff")
        self.fold()

    def on_resize(self) -> None:
        self.fold()

    def fold(self) -> None:
        if not self.is_long:
            return
        (width, height), is_narrow = self.app.size, self.app.size.width < NARROW
        width, height = (width, height * 3 // 4) if is_narrow else (width // 2, height)
        fields = [field for field in self._fields() if isinstance(field, TextField) and field.display]
        fold_all_but(self.opened, fields, width - 5, height - 2 - _OPEN_ROWS, theme.console(self.app))
        # Where there are many parts, the diff gives way before any of them does.
        needed = sum(field.display for field in self._fields()) + 4
        self.query_one("#fields").styles.min_height = min(needed, max(0, self.app.size.height - 5))
        if self.opened:
            self.call_after_refresh(self.opened.scroll_visible, animate=False)

    def files_changed(self) -> None:
        """A field that the user has not touched follows its file."""
        with contextlib.suppress(SquadmemError):  # The diff pane says why.
            for key, text in self._stored().items():
                if key not in self.base and self.field(key).text:
                    self.base[key] = ""
                if self.field(key).text == self.base.get(key, ""):
                    self.base[key] = text
                    self.field(key).fill(text)
        self.fold()
        self.preview()

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        if isinstance(field := event.text_area, TextField) and field.text != printable(field.text):
            field.fill(printable(field.text))
        if field is not self.opened:
            self.fold()
        self.edited()

    @on(Checkbox.Changed)
    @on(Select.Changed)
    def _chose(self) -> None:
        self.edited()

    def edited(self) -> None:
        if self._saved:
            return
        values = self.values()
        try:
            draft = drafts.Draft(self.heading, values, self.base)
            self._keeper.save(draft)
            remark = self._remark if values == self.draft else "draft saved"
            if not draft.typed():
                remark = ""
        except (OSError, SquadmemError):
            remark = _NOT_SAVED
        if remark != self._remark:
            self._remark = remark
            self.show_header()
        self.preview()

    def _operation(self, values: Values) -> Operation:
        touched = {
            key: text for key, text in self.base.items() if values.get(key, text).strip() != text.strip()
        }
        return self.operation(values, touched)

    def preview(self) -> None:
        values = self.values()
        untouched = all(text.strip() == self.base.get(key, "").strip() for key, text in values.items())
        operation = self._operation(values)

        def load() -> tuple[ChangeSet, str, dict[str, str]]:
            if untouched and not self.is_ready_untouched():
                self._stored()  # It raises if a file is unreadable, which is worth knowing before typing.
                return ChangeSet("", ()), "", {}
            change = self.store.preview(operation, allow_secrets=True)  # Saving asks about those.
            return change, change.diff(), self.titles(values)

        def show(result: tuple[ChangeSet, str, dict[str, str]]) -> None:
            change, diff, titles = result
            self.set_class(not diff, "-no-diff")
            set_title(self.diff, "What will change", plural(len(change.edits), "file") if diff else "")
            if diff:
                self.diff.show_diff(diff, "diff", titles)
                self._follow_the_cursor()
            else:
                self.diff.say("Nothing yet. The diff of every file shows here as you type.")
            self.previewed(change)

        def failed(error: Exception) -> None:
            self.remove_class("-no-diff")
            set_title(self.diff, "Not ready to save", "")
            self.diff.say(explain(error), "warning")

        self.jobs.run("diff", load, show, failed)

    def _follow_the_cursor(self) -> None:
        """Keep the line that is being typed in view in the diff."""
        if self.opened and (words := self.opened.document[self.opened.cursor_location[0]].split()):
            start = " ".join(words[:2])
            self.diff.bring_into_view(lambda line: line.text.startswith("+") and start in line.text)

    def action_save(self, allow_secrets: bool = False) -> None:
        values = self.values()
        operation = self._operation(values)

        def done(applied: Applied) -> None:
            typed_on = self.values() != values  # Asked first, since announcing fills the fields afresh.
            self.shell.announce(applied)
            if not typed_on:
                self._saved = True
                self._keeper.save(drafts.Draft(self.heading))
                self.dismiss()
                self.saved(values)

        if not self.jobs.busy("save"):
            self.jobs.run("save", lambda: self.store.apply(operation, allow_secrets), done, self._refused)

    def _refused(self, error: Exception) -> None:
        if isinstance(error, BothChangedError):
            self._settle(self.field(error.field), self._stored()[error.field])
        else:
            self.shell.refused(error, lambda: self.action_save(allow_secrets=True))

    def _settle(self, field: TextField, theirs: str) -> None:
        def chosen(key: str) -> None:
            self.base[field.key] = theirs
            field.fill({"m": field.text, "t": theirs, "b": keep_both(theirs, field.text)}[key])
            self.action_save()

        options = [("b", "Keep both"), ("m", "Keep mine"), ("t", "Keep theirs")]
        text = f"Mine:\n{field.text}\n\nTheirs:\n{theirs}"
        self.shell.choose(f"{field.label} was also changed by someone else", options, chosen, text)

    def action_back(self) -> None:
        if self.jobs.busy("save"):
            return
        self.edited()
        if self._remark.startswith("draft"):
            self.app.notify("The draft is kept. Open the same form to go on, or press D to read it.")
        super().action_back()

    def action_discard(self) -> None:
        options = [("n", "Keep it"), ("y", "Discard it")]
        self.shell.choose("Discard this draft?", options, lambda key: self.clear() if key == "y" else None)

    def clear(self) -> None:
        self.base = {}
        for field in self._fields():
            field.fill("")
        self.files_changed()
        self.edited()
