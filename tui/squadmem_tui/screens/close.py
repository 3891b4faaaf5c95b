"""The close-session form."""

import datetime as dt
from collections.abc import Iterator

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import TextArea

from squadmem.changes.changeset import ChangeSet
from squadmem.errors import SquadmemError
from squadmem.markdown import state
from squadmem.search.lookup import Hit, similar
from squadmem.sessions.close import plan_close
from squadmem.workspace.tree import find_squad
from squadmem_tui import paint
from squadmem_tui.screens.form import Field, FormScreen, Values, items_of, lines_of
from squadmem_tui.widgets.rows import Rows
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
        self._group = ""  # The decision or gotcha that the cursor is in, such as "decision.1".

    def _group_fields(self, kind: str, number: int) -> list[Field]:
        return [
            Field(
                f"{kind}.{number}.{key}",
                f"{label} {number}" if key == "title" and number > 1 else label,
                hint,
                key == "title",
            )
            for key, label, hint in _PARTS[kind]
        ]

    def fields(self) -> Iterator[Widget]:
        self.supersedes = {key: value for key, value in self.draft.items() if key.endswith(".supersedes")}
        yield Field("journal", "Journal", "What happened in this session")
        yield Field("status", "Status", "Where things stand")
        yield Field("in_progress", "In progress", "One item a line")
        yield Field("next", "Next focus", "The first thing to do next time")
        yield Field("problems", "Open problems", "One a line")
        for kind in _PARTS:
            for number in range(1, max(1, _count(self.draft, kind)) + 1):
                yield from self._group_fields(kind, number)
        yield Field("stamper", "Note for Stamper", "Only if this session crossed Squads")

    def beside(self) -> list[Widget]:
        return [self.similar]

    def stored(self) -> dict[str, str]:
        workspace = self.memory.workspace
        now = state.parse(workspace.read(find_squad(workspace, self.squad).path("state")).text)
        return {
            "status": now.status,
            "in_progress": lines_of(now.in_progress),
            "next": now.next,
            "problems": lines_of(now.problems),
        }

    def values(self) -> dict[str, str]:
        return super().values() | self.supersedes

    def plan(self, values: Values, changed: Values) -> ChangeSet:
        close: dict[str, object] = {
            key: items_of(text) if key in state.LIST_FIELDS else text for key, text in changed.items()
        }
        for kind in _PARTS:
            prefixes = (f"{kind}.{number}." for number in range(1, _count(values, kind) + 1))
            groups = (
                {key.removeprefix(p): text for key, text in values.items() if key.startswith(p)}
                for p in prefixes
            )
            close[kind + "s"] = [
                group for group in groups if any(group[key].strip() for key, _, _ in _PARTS[kind])
            ]
        close |= {key: values[key].strip() for key in ("journal", "stamper")}
        return plan_close(self.memory.workspace, self.squad, close, dt.datetime.now().astimezone())

    def clear(self) -> None:
        self.supersedes = {}
        super().clear()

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
            old, field = (
                self.supersedes.get(f"decision.{number}.supersedes", ""),
                self.field(f"decision.{number}.title"),
            )
            set_title(field, field.label, old and f"supersedes {old.partition('#')[2]}")
        super().edited()

    def action_add(self, kind: str) -> None:
        self.field(f"{kind}.{_count(self.values(), kind)}.title").focus()

    # Similar earlier entries.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "supersede" or self._group.startswith("decision")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Field):
            self._group = event.widget.key.rpartition(".")[0]
            self._find_similar()
            self.refresh_bindings()

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self._find_similar()

    def index_changed(self) -> None:
        self._find_similar()

    def _find_similar(self) -> None:
        kind = self._group.partition(".")[0]
        text = (
            " ".join(self.field(f"{self._group}.{key}").text for key, _, _ in _PARTS[kind]).strip()
            if kind
            else ""
        )

        def show(hits: list[Hit]) -> None:
            self.similar.show(hits, keep=False)
            self.similar.select(self.supersedes.get(f"{self._group}.supersedes"))
            self.similar.set_class(bool(hits), "-found")
            set_title(
                self.similar,
                f"Similar earlier {kind}s",
                "ctrl+r supersedes one" if kind == "decision" else "",
            )

        self.jobs.run(
            "similar",
            lambda: similar(self.memory.index, text, kind) if len(text) > 2 and self.memory.indexed else [],
            show,
        )

    def _draw_similar(self, hit: Hit) -> list[Text]:
        chosen = self.supersedes.get(f"{self._group}.supersedes") == hit.memory.id
        mark = "supersedes: " if chosen else "(superseded) " if hit.superseded_by else ""
        where = f"{(hit.memory.squad or '').rpartition('/')[2]} · {hit.memory.date or 'undated'} · "
        return [
            paint.spans((mark, "warning"), paint.marked(hit.memory.title, hit.title_marks)),
            paint.spans((where + hit.snippet, "muted")),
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
        ids, now = (
            [hit.memory.id for hit in self.similar.items],
            self.supersedes.get(f"{self._group}.supersedes"),
        )
        if not ids and not now:
            raise SquadmemError("No similar decision has been found. Type this one's title first.")
        self._supersede([*ids, None][ids.index(now) + 1] if now in ids else None if now else ids[0])

    def on_rows_chosen(self) -> None:
        if self.similar.current and self._group.startswith("decision"):
            chosen = self.similar.current.memory.id
            self._supersede(None if chosen == self.supersedes.get(f"{self._group}.supersedes") else chosen)
