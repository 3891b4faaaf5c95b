"""The small forms behind `n`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from squadmem.changes.changeset import ChangeSet
from squadmem.errors import SquadmemError
from squadmem.plans.suite import plan_new
from squadmem.sessions.record import Addition, plan_add
from squadmem.sessions.scaffold import plan_squad
from squadmem.text import fold
from squadmem.workspace.layout import STAMPER
from squadmem.workspace.tree import clean_name
from squadmem_tui.memory import OpenMemory
from squadmem_tui.places import OVERVIEW, PLANS, Place
from squadmem_tui.screens.choice import ChoiceScreen
from squadmem_tui.screens.form import Field, FormScreen, Values, items_of, yes

if TYPE_CHECKING:
    from squadmem_tui.screens.browse import BrowseScreen


class NewScreen(FormScreen):
    def __init__(
        self,
        heading: str,
        fields: list[Field],
        plan: Callable[[Values], ChangeSet],
        saved: Callable[[Values], object] = bool,
    ) -> None:
        super().__init__(heading)
        self._fields, self._make, self._then = fields, plan, saved

    def fields(self) -> list[Field]:
        return self._fields

    def plan(self, values: Values, changed: Values) -> ChangeSet:
        return self._make(values)

    def saved(self, values: Values) -> None:
        self._then(values)


def _addition(memory: OpenMemory, kind: str, place: Place) -> NewScreen:
    squad = place.squad.name if place.squad and kind in ("decision", "gotcha") else None
    label, hint = {"decision": ("Why", "The reason"), "gotcha": ("Detail", "The cause and the fix")}.get(
        kind, ("Text", "The fact first, then **Why:**")
    )
    fields = [Field("title", "Title", one_line=True), Field("body", label, hint)]
    inside = (
        place.label
        if place.depth and place.key.startswith("knowledge" if kind == "note" else STAMPER)
        else ""
    )
    if kind == "note":
        fields.append(
            Field(
                "category",
                "Category",
                f"{inside or 'facts'} (or decisions, patterns, preferences, events…)",
                True,
            )
        )
    elif kind == "stamper":
        fields.append(
            Field(
                "category", "Type", f"{inside or 'session'} (one of session, feedback, user, project)", True
            )
        )

    def plan(values: Values) -> ChangeSet:
        what = Addition(kind, values["title"], values["body"])
        return plan_add(
            memory.workspace, what, memory.today, squad, values.get("category", "").strip() or inside
        )

    return NewScreen(
        f"New {'Stamper note' if kind == 'stamper' else kind}{f' in {squad}' if squad else ''}", fields, plan
    )


def _squad(browser: "BrowseScreen", place: Place) -> NewScreen:
    example = (
        f"{place.key.removeprefix('times/')}/checkout" if place.key.startswith("times/") else "produto/loja"
    )
    fields = [
        Field("name", "Name", f"A Time, or a whole path such as {example}", True),
        Field("body", "Purpose", "The first lines of its manual, CLAUDE.md"),
    ]

    def plan(values: Values) -> ChangeSet:
        if not values["name"].strip():
            raise SquadmemError("The Squad needs a name.")
        return plan_squad(browser.memory.workspace, values["name"].strip(), values["body"])

    return NewScreen(
        "New Time or Squad", fields, plan, lambda values: browser.go_to("times/" + clean_name(values["name"]))
    )


def plan_form(memory: OpenMemory, squad: str | None) -> NewScreen:
    fields = [
        Field("name", "Name", "guest-checkout", True),
        Field("body", "Phases", "One a line, in order"),
        Field(
            "squad",
            "Squad",
            f"{squad} (or another, or none)" if squad else "Optional: its brief will give the next action",
            True,
        ),
        Field("shared", "Share through git?", "no (or yes)", True),
    ]

    def plan(values: Values) -> ChangeSet:
        if not values["name"].strip():
            raise SquadmemError("The plan needs a name.")
        owner = None if fold(values["squad"].strip()) == "none" else values["squad"].strip() or squad
        return plan_new(
            memory.workspace,
            values["name"],
            items_of(values["body"]),
            memory.today,
            owner,
            yes(values["shared"]),
        )

    return NewScreen("New plan", fields, plan)


def choose_new(browser: "BrowseScreen", place: Place) -> None:
    """Offer what can be made here, the likeliest first."""
    memory, squad = browser.memory, place.squad and place.squad.name
    options = {"d": f"Decision in {squad}", "g": f"Gotcha in {squad}"} if squad else {}
    options |= {"s": "Squad or Time", "n": "Note", "m": "Stamper note", "p": "Plan"}
    likeliest = {OVERVIEW: "s", "knowledge": "n", "stamper": "m", PLANS: "p"}.get(place.key.partition("/")[0])

    def chosen(key: str | None) -> None:
        if key == "s":
            browser.app.push_screen(_squad(browser, place))
        elif key == "p":
            browser.app.push_screen(plan_form(memory, squad))
        elif key:
            browser.app.push_screen(
                _addition(memory, {"d": "decision", "g": "gotcha", "n": "note", "m": "stamper"}[key], place)
            )

    browser.app.push_screen(
        ChoiceScreen("New", sorted(options.items(), key=lambda option: option[0] != likeliest)), chosen
    )
