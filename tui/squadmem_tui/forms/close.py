"""The close-session form."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import TextArea

from squadmem.errors import SquadmemError
from squadmem.model import Hit
from squadmem.operations.close import Close, Closing, Decision, Gotcha
from squadmem.store import meaning
from squadmem.store.trails import Start
from squadmem_tui.forms.fields import TextField, items_of, lines_of
from squadmem_tui.forms.form import FormScreen, Values
from squadmem_tui.shell.jobs import ignore
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import Span, marked, spans
from squadmem_tui.widgets.titles import set_title

_LISTS = ("in_progress", "problems")
_PARTS = {
    "decision": (
        ("title", "Decision", "What was decided"),
        ("why", "Why", "The reason, for whoever doubts it later"),
    ),
    "gotcha": (
        ("title", "Gotcha", "The symptom, as you would search for it"),
        ("detail", "Detail", "The cause and the fix"),
    ),
}


def _count(values: Values, kind: str) -> int:
    return sum(key.startswith(kind + ".") and key.endswith(".title") for key in values)


def _filled_in(values: Values, kind: str) -> Iterator[dict[str, str]]:
    """Each decision or gotcha that has any text, by its fields' own names."""
    for number in range(1, _count(values, kind) + 1):
        prefix = f"{kind}.{number}."
        group = {key.removeprefix(prefix): text for key, text in values.items() if key.startswith(prefix)}
        if any(group.get(key, "").strip() for key, _, _ in _PARTS[kind]):
            yield group


class CloseScreen(FormScreen):
    BINDINGS = [
        *FormScreen.BINDINGS[:1],
        Binding("ctrl+n", "add('decision')", "Decision", tooltip="Go to an empty decision"),
        Binding("ctrl+g", "add('gotcha')", "Gotcha", tooltip="Go to an empty gotcha"),
        Binding(
            "ctrl+r", "supersede", "Supersede", tooltip="Supersede a similar decision; again for the next"
        ),
    ]

    def __init__(self, squad: str) -> None:
        super().__init__(f"Close {squad}")
        self.squad = squad
        self.supersedes: dict[str, str] = {}
        self.similar = Rows[Hit](
            self._draw_similar, lambda hit: hit.memory.id, id="similar", tall=2, one_click=True
        )
        self.similar.can_focus = False
        self._sought = "", ""  # The kind and the text that the similar entries are to be like.
        self._group = ""  # The decision or gotcha that the cursor is in, such as "decision.1".

    def _group_fields(self, kind: str, number: int) -> list[TextField]:
        return [
            TextField(
                f"{kind}.{number}.{key}",
                f"{label} {number}" if key == "title" and number > 1 else label,
                hint,
                key == "title",
            )
            for key, label, hint in _PARTS[kind]
        ]

    def make_fields(self) -> Iterator[TextField]:
        self.supersedes = {key: value for key, value in self.draft.items() if key.endswith(".supersedes")}
        yield TextField("journal", "Journal", "What happened in this session")
        yield TextField("status", "Status", "Where things stand")
        yield TextField("in_progress", "In progress", "One item a line")
        yield TextField("next", "Next focus", "The first thing to do next time")
        yield TextField("problems", "Open problems", "One a line")
        for kind in _PARTS:
            for number in range(1, max(1, _count(self.draft, kind)) + 1):
                yield from self._group_fields(kind, number)
        yield TextField("stamper", "Note for Stamper", "Only if this session crossed Squads")

    def on_mount(self) -> None:
        self.jobs.run(
            "start", lambda: self.store.trails.start_of_a_close(self.squad), self._start_from, ignore
        )

    def _start_from(self, start: Start) -> None:
        """What the journal starts from is kept with the form's draft, and replaces nothing that was typed."""
        if self.field("journal").text == self.base.get("journal", ""):
            self.base |= {
                "journal": start.journal,
                "source": start.source,
                "settles": json.dumps(start.settles),
            }
            self.field("journal").fill(start.journal)
            self.show_header()

    def _settles(self) -> dict[str, str]:
        return dict(json.loads(self.base.get("settles", "{}")))

    def header_remark(self) -> list[Span]:
        if source := self.base.get("source"):
            return [(source, "warning"), (" · ^l dismisses", "muted")]
        return super().header_remark()

    def is_ready_untouched(self) -> bool:
        return bool(self.base.get("journal"))

    def beside(self) -> list[Widget]:
        return [self.similar]

    def stored(self) -> dict[str, str]:
        now = self.store.browse.state(self.squad)
        return {
            "status": now.status,
            "in_progress": lines_of(now.in_progress),
            "next": now.next,
            "problems": lines_of(now.problems),
        }

    def values(self) -> dict[str, str]:
        return super().values() | self.supersedes

    def operation(self, values: Values, touched: Values) -> Close:
        touched = {key: text for key, text in touched.items() if key != "journal"}
        changed: dict[str, Any] = {
            key: items_of(values[key]) if key in _LISTS else values[key] for key in touched
        }
        closing = Closing(
            journal=values["journal"],
            decisions=tuple(Decision(**group) for group in _filled_in(values, "decision")),
            gotchas=tuple(Gotcha(**group) for group in _filled_in(values, "gotcha")),
            stamper=values["stamper"],
            **changed,
        )
        return Close(self.squad, closing, touched, self._settles())

    def clear(self) -> None:
        self.supersedes = {}
        self.store.trails.dismiss(self._settles())
        super().clear()
        self.show_header()

    def edited(self) -> None:
        """There is always one empty decision and one empty gotcha to type into."""
        values = self.values()
        for kind, parts in _PARTS.items():
            last = _count(values, kind)
            if values[f"{kind}.{last}.title"]:
                self.query_one("#fields").mount(
                    *self._group_fields(kind, last + 1), after=self.field(f"{kind}.{last}.{parts[-1][0]}")
                )
        for number in range(1, _count(values, "decision") + 1):
            old = self.supersedes.get(f"decision.{number}.supersedes", "")
            field = self.field(f"decision.{number}.title")
            set_title(field, field.label, old and f"supersedes {old.partition('#')[2]}")
        super().edited()

    def action_add(self, kind: str) -> None:
        self.field(f"{kind}.{_count(self.values(), kind)}.title").focus()

    # Similar earlier entries.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "supersede" or self._group.startswith("decision")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, TextField):
            self._group = event.widget.key.rpartition(".")[0]
            self._find_similar()
            self.refresh_bindings()

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self._find_similar()

    def index_changed(self) -> None:
        self._find_similar()

    def _find_similar(self) -> None:
        kind = self._group.partition(".")[0]
        text = " ".join(self.field(f"{self._group}.{key}").text for key, _, _ in _PARTS.get(kind, ())).strip()

        def find(by_meaning: bool) -> list[Hit]:
            is_ready = len(text) > 2 and self.store.indexed
            return self.store.browse.similar(text, kind, by_meaning) if is_ready else []

        def show(hits: list[Hit]) -> None:
            if self._sought == (kind, text):
                self._show_similar(hits, kind)

        def show_by_words(hits: list[Hit]) -> None:
            show(hits)
            if meaning.is_on():
                self.jobs.run("meaning", partial(find, by_meaning=True), show)

        self._sought = kind, text
        self.jobs.run("similar", partial(find, by_meaning=False), show_by_words)

    def _show_similar(self, hits: list[Hit], kind: str) -> None:
        self.similar.show(hits, keep=False)
        self.similar.select(self.supersedes.get(f"{self._group}.supersedes"))
        self.similar.set_class(bool(hits), "-found")
        hint = "ctrl+r supersedes one" if kind == "decision" else ""
        set_title(self.similar, f"Similar earlier {kind}s", hint)

    def _draw_similar(self, hit: Hit) -> list[Text]:
        chosen = self.supersedes.get(f"{self._group}.supersedes") == hit.memory.id
        why = "superseded" if hit.superseded_by else hit.memory.retired
        mark = why and f"({why}) "
        if chosen:
            mark = "supersedes: "
        where = f"{(hit.memory.squad or '').rpartition('/')[2]} · {hit.memory.date or 'undated'} · "
        if hit.by_meaning:
            where = "by meaning · " + where
        return [
            spans((mark, "warning"), marked(hit.memory.title, hit.title_marks)),
            spans((where + hit.snippet, "muted")),
        ]

    def _supersede(self, memory_id: str | None) -> None:
        key = f"{self._group}.supersedes"
        self.supersedes.pop(key, None)
        if memory_id:
            self.supersedes[key] = memory_id
            self.similar.select(memory_id)
        self.similar.refresh()
        self.edited()

    def action_supersede(self) -> None:
        """The first similar decision, then the next, and after the last none."""
        ids = [hit.memory.id for hit in self.similar.items]
        now = self.supersedes.get(f"{self._group}.supersedes")
        if not ids and not now:
            raise SquadmemError("No similar decision has been found. Type this one's title first.")
        following = dict(zip([None, *ids], ids, strict=False))
        self._supersede(following.get(now))

    def on_rows_chosen(self) -> None:
        if self.similar.current and self._group.startswith("decision"):
            chosen = self.similar.current.memory.id
            self._supersede(None if chosen == self.supersedes.get(f"{self._group}.supersedes") else chosen)
