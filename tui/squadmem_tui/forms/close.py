"""The close-session form."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any

from textual import events
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import TextArea

from squadmem.errors import SquadmemError
from squadmem.operations.close import Close, Closing, Decision, Gotcha
from squadmem.store.changes import ChangeSet
from squadmem.store.trails import Start
from squadmem_tui.forms.fields import ListField, TextField, items_of, lines_of, without_its_tick
from squadmem_tui.forms.form import FormScreen, Values
from squadmem_tui.forms.similar import Similar
from squadmem_tui.shell.jobs import ignore
from squadmem_tui.widgets.spans import Span
from squadmem_tui.widgets.titles import set_title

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


def _group_of(field: TextField | None) -> str:
    return field.key.rpartition(".")[0] if field else ""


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
        Binding("ctrl+t", "tick", "Resolved", tooltip="Move this item from STATE to the journal"),
        Binding("ctrl+n", "add('decision')", "Decision", tooltip="Go to an empty decision"),
        Binding("ctrl+g", "add('gotcha')", "Gotcha", tooltip="Go to an empty gotcha"),
        Binding(
            "ctrl+r", "supersede", "Supersede", tooltip="Supersede a similar decision; again for the next"
        ),
    ]
    is_long = True

    def __init__(self, squad: str) -> None:
        super().__init__(f"Close {squad}")
        self.squad = squad
        self.supersedes: dict[str, str] = {}
        self._titles: dict[str, str] = {}  # Of the decisions that it supersedes, by id.
        self.similar = Similar(self.store, self.jobs)
        self.lists = (
            ListField("in_progress", "In progress", "Work that is started and not finished"),
            ListField("problems", "Problems", "What is blocked, and on what"),
        )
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
        for field in self.lists:
            field.ticked = set(items_of(self.draft.get(f"{field.key}.resolved", "")))
        in_progress, problems = self.lists
        yield TextField("journal", "Journal", "What happened in this session")
        yield TextField("status", "Status", "Where things stand")
        yield in_progress
        yield TextField("next", "Next focus", "The first thing to do next time")
        yield problems
        for kind in _PARTS:
            for number in range(1, max(1, _count(self.draft, kind)) + 1):
                yield from self._group_fields(kind, number)
        yield TextField("stamper", "Stamper", "A note, only if this session crossed Squads")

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

    def origin(self) -> list[Span]:
        if source := self.base.get("source"):
            return [(source, "warning"), (" · ^l dismisses", "muted")]
        return []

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
        resolved = {
            f"{field.key}.resolved": lines_of(filter(field.is_ticked, items_of(field.text)))
            for field in self.lists
        }
        return super().values() | self.supersedes | {key: text for key, text in resolved.items() if text}

    def titles(self, values: Values) -> dict[str, str]:
        named = {memory_id for key, memory_id in values.items() if key.endswith(".supersedes")}
        for memory_id in named - self._titles.keys():
            with contextlib.suppress(SquadmemError):
                self._titles[memory_id] = self.store.show(memory_id, count=False).memory.title
        return dict(self._titles)

    def previewed(self, change: ChangeSet) -> None:
        for number in range(1, _count(self.values(), "decision") + 1):
            old = self.supersedes.get(f"decision.{number}.supersedes", "")
            field = self.field(f"decision.{number}.title")
            set_title(field, field.label, old and f"supersedes “{self._titles.get(old, old)}”")

    def operation(self, values: Values, touched: Values) -> Close:
        touched = {key: text for key, text in touched.items() if key != "journal"}
        changed: dict[str, Any] = {key: values[key] for key in touched}
        journal = values["journal"]
        for key in (field.key for field in self.lists):
            resolved = items_of(values.get(f"{key}.resolved", ""))
            if resolved or key in touched:
                changed[key] = tuple(item for item in items_of(values[key]) if item not in resolved)
                touched[key] = self.base.get(key, "")
            # The close itself keeps only what leaves STATE, and these words were never there.
            if unstored := [item for item in resolved if item not in items_of(self.base.get(key, ""))]:
                journal += "\n\n" + lines_of(f"- ✓ {without_its_tick(item)}" for item in unstored)
        closing = Closing(
            journal=journal,
            decisions=tuple(Decision(**group) for group in _filled_in(values, "decision")),
            gotchas=tuple(Gotcha(**group) for group in _filled_in(values, "gotcha")),
            stamper=values["stamper"],
            **changed,
        )
        return Close(self.squad, closing, touched, self._settles())

    def clear(self) -> None:
        self.supersedes = {}
        for field in self.lists:
            field.ticked = set()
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
                self.fold()
        super().edited()

    def fold(self) -> None:
        """A spare decision or gotcha takes one row until the cursor is in it."""
        values, group = self.values(), _group_of(self.opened)
        for kind, (_, (key, _, _)) in _PARTS.items():
            for number in range(2, _count(values, kind) + 1):
                name = f"{kind}.{number}"
                is_used = name == group or values[f"{name}.title"] or values[f"{name}.{key}"]
                self.field(f"{name}.{key}").display = bool(is_used)
        super().fold()

    def action_add(self, kind: str) -> None:
        self.field(f"{kind}.{_count(self.values(), kind)}.title").focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"supersede": self._group.startswith("decision"), "tick": self.opened in self.lists}.get(
            action, True
        )

    def action_tick(self) -> None:
        if isinstance(field := self.opened, ListField):
            item = field.item_at(field.cursor_location[0])
            if not item:
                raise SquadmemError("Put the cursor on an item first.")
            field.ticked ^= {item}
            field.refresh()
            self.edited()

    # Similar earlier entries.

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, TextField):
            self._group = _group_of(event.widget)
            self.similar.choose(self.supersedes.get(f"{self._group}.supersedes"))
            self._find_similar()
        self.refresh_bindings()

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self._find_similar()

    def index_changed(self) -> None:
        self._find_similar()

    def _find_similar(self) -> None:
        kind = self._group.partition(".")[0]
        texts = (self.field(f"{self._group}.{key}").text for key, _, _ in _PARTS.get(kind, ()))
        self.similar.find(kind, " ".join(texts).strip())

    def _supersede(self, memory_id: str | None) -> None:
        key = f"{self._group}.supersedes"
        self.supersedes.pop(key, None)
        if memory_id:
            self.supersedes[key] = memory_id
        self.similar.choose(memory_id)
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
