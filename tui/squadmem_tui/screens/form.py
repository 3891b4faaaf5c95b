"""What every form does: keep a draft, show a live diff, merge with others' changes, and save."""

import contextlib
import re
from collections.abc import Iterable, Mapping

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import TextArea

from squadmem.changes.apply import Applied, commit
from squadmem.changes.changeset import ChangeSet
from squadmem.changes.request import merge_fields
from squadmem.errors import SquadmemError, explain
from squadmem.markdown.lines import keep_both
from squadmem.text import plural, printable, slug
from squadmem_tui import drafts, paint
from squadmem_tui.memory import ACTOR
from squadmem_tui.screens.base import BaseScreen
from squadmem_tui.screens.choice import ChoiceScreen
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.titles import set_title

Values = Mapping[str, str]


class Field(TextArea):
    """A text area even for one line, since an input would drop all but the first line of a paste."""

    def __init__(self, key: str, label: str, hint: str = "", one_line: bool = False) -> None:
        super().__init__(placeholder=hint, highlight_cursor_line=False, id=key.replace(".", "-"))
        self.key, self.label, self.one_line = key, label, one_line
        self.cursor_blink = False
        set_title(self, label)

    def fill(self, text: str) -> None:
        if text != self.text:
            self.load_text(text)
            self.move_cursor(self.document.end)

    def on_key(self, event: events.Key) -> None:
        if self.one_line and event.key == "enter":
            event.prevent_default()
            self.screen.focus_next()


class BothChangedError(SquadmemError):
    def __init__(self, key: str, theirs: str) -> None:
        super().__init__(
            f"Someone else changed {key.replace('_', ' ')} too. Saving will ask which text to keep."
        )
        self.key, self.theirs = key, theirs


class FormScreen(BaseScreen):
    AUTO_FOCUS = "Field"
    BINDINGS = [
        Binding("ctrl+s", "save", "Save", tooltip="Write the changes that the diff shows"),
        Binding("tab", "app.focus_next", "Next field", tooltip="Go to the next field; shift+tab goes back"),
        Binding(
            "ctrl+l", "discard", "Discard draft", show=False, tooltip="Empty the form and forget its draft"
        ),
        Binding("escape", "back", "Leave", tooltip="Leave; the draft is kept"),
        Binding("f1", "help", "Help", tooltip="Show this screen's keys"),
    ]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading = heading
        self.base: dict[str, str] = {}  # The stored text that each filled-in field started from.
        self.draft: dict[str, str] = {}
        self.diff = Page(id="diff")
        self._remark, self._saved = "", False

    def fields(self) -> Iterable[Widget]:
        raise NotImplementedError

    def stored(self) -> dict[str, str]:
        """What the files say now, for the fields that start filled in."""
        return {}

    def plan(self, values: Values, changed: Values) -> ChangeSet:
        """`changed` holds those stored fields that the user changed. It runs in a thread."""
        raise NotImplementedError

    def beside(self) -> Iterable[Widget]:
        return ()

    def saved(self, values: Values) -> None:
        """Called once the form has closed on a save."""

    def _stored(self) -> dict[str, str]:
        return {key: printable(text) for key, text in self.stored().items()}

    def compose(self) -> ComposeResult:
        draft = drafts.load(self.memory.workspace, self.heading)
        self.draft, self.base = dict(draft.values), dict(draft.base)
        self._remark = "draft restored · ctrl+l discards it" if self.draft else ""
        yield Bar(id="header")
        with Container(id="form"):
            yield VerticalScroll(*self.fields(), id="fields", can_focus=False)
            yield Vertical(*self.beside(), self.diff, id="beside")
        yield KeyBar()

    def on_mount(self) -> None:
        set_title(self.diff, "What will change")
        for field in self.query(Field):
            field.fill(self.draft.get(field.key, ""))
        self.files_changed()
        self.memory.save()  # After a kill, the app opens where the draft is.

    def header_remark(self) -> list[paint.Span]:
        return [(self._remark, "muted")]

    def values(self) -> dict[str, str]:
        return {field.key: field.text for field in self.query(Field)}

    def field(self, key: str) -> Field:
        return self.query_one("#" + key.replace(".", "-"), Field)

    def files_changed(self) -> None:
        """A field that the user has not touched follows its file."""
        with contextlib.suppress(SquadmemError):  # The diff pane says why.
            for key, text in self._stored().items():
                if key not in self.base and self.field(key).text:
                    self.base[key] = ""
                if self.field(key).text == self.base.get(key, ""):
                    self.base[key] = text
                    self.field(key).fill(text)
        self._preview()

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        if isinstance(field := event.text_area, Field) and field.text != printable(field.text):
            field.fill(printable(field.text))
        self.edited()

    def edited(self) -> None:
        if self._saved:
            return
        values = self.values()
        try:
            draft = drafts.Draft(self.heading, values, self.base)
            drafts.save(self.memory.workspace, draft)
            remark = "" if not draft.typed() else self._remark if values == self.draft else "draft saved"
        except (OSError, SquadmemError):
            remark = "the draft cannot be saved here"
        if remark != self._remark:
            self._remark = remark
            self.show_header()
        self._preview()

    def _plan(self, values: Values, base: Values) -> ChangeSet:
        current = self._stored()
        changed, conflicts = merge_fields({key: base.get(key, "") for key in current}, values, current)
        if conflicts:
            raise BothChangedError(conflicts[0], current[conflicts[0]])
        return self.plan(values, changed)

    def _preview(self) -> None:
        values, base = self.values(), dict(self.base)

        def show(result: tuple[int, str]) -> None:
            set_title(self.diff, "What will change", plural(result[0], "file") if result[0] else "")
            if result[0]:
                self.diff.show_diff(result[1], "diff")
            else:
                self.diff.say("Nothing yet. The diff of every file shows here as you type.")

        def load() -> tuple[int, str]:
            if all(text.strip() == base.get(key, "").strip() for key, text in values.items()):
                self._stored()  # It raises if a file is unreadable, which is worth knowing before typing.
                return 0, ""
            change = self._plan(values, base)
            return len(change.edits), change.diff()

        def failed(error: Exception) -> None:
            set_title(self.diff, "Not ready to save", "")
            self.diff.say(explain(error), "warning")

        self.jobs.run("diff", load, show, failed)

    def action_save(self, allow_secrets: bool = False) -> None:
        values, base = self.values(), dict(self.base)

        def done(applied: Applied) -> None:
            self.announce(applied)
            if self.values() == values:  # Else more was typed meanwhile, and the form stays for it.
                self._saved = True
                drafts.save(self.memory.workspace, drafts.Draft(self.heading))
                self.dismiss()
                self.saved(values)

        if not self.jobs.busy("save"):
            self.jobs.run(
                "save",
                lambda: commit(self.memory.workspace, lambda: self._plan(values, base), ACTOR, allow_secrets),
                done,
                self._refused,
            )

    def _refused(self, error: Exception) -> None:
        if isinstance(error, BothChangedError):
            self._choose(self.field(error.key), error.theirs)
        else:
            self.refused(error, lambda: self.action_save(True))

    def _choose(self, field: Field, theirs: str) -> None:
        def chosen(key: str | None) -> None:
            if key:
                self.base[field.key] = theirs
                field.fill(
                    {
                        "m": field.text,
                        "t": theirs,
                        "b": keep_both(theirs, field.text),
                    }[key]
                )
                self.action_save()

        options = [("b", "Keep both"), ("m", "Keep mine"), ("t", "Keep theirs")]
        text = f"Mine:\n{field.text}\n\nTheirs:\n{theirs}"
        self.app.push_screen(
            ChoiceScreen(f"{field.label} was also changed by someone else", options, text), chosen
        )

    def action_back(self) -> None:
        if self.jobs.busy("save"):
            return
        self.edited()
        if self._remark.startswith("draft"):
            self.app.notify("The draft is kept. Open the same form to go on, or press D to read it.")
        super().action_back()

    def action_discard(self) -> None:
        def chosen(key: str | None) -> None:
            if key == "y":
                self.clear()

        self.app.push_screen(
            ChoiceScreen("Discard this draft?", [("n", "Keep it"), ("y", "Discard it")]), chosen
        )

    def clear(self) -> None:
        self.base = {}
        for field in self.query(Field):
            field.fill("")
        self.files_changed()
        self.edited()


def lines_of(items: Iterable[str]) -> str:
    """A list as a field shows it: one item a line, and its further lines indented."""
    return "\n".join(item.replace("\n", "\n  ") for item in items)


def items_of(text: str) -> list[str]:
    items = re.split(r"\n(?=\S)", text.strip())
    return [re.sub(r"^[-*•] +", "", item).replace("\n  ", "\n").strip() for item in items if item.strip()]


def yes(answer: str) -> bool:
    said = slug(answer)
    if said not in ("", "n", "no", "nao", "y", "ye", "yes", "s", "sim"):
        raise SquadmemError(f"Answer yes or no, not {answer.strip()!r}.")
    return said.startswith(("y", "s"))
