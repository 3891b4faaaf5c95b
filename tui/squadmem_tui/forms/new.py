"""The small forms behind `n`."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from squadmem.model import STAMPER_TYPES
from squadmem.operations.add import Add
from squadmem.operations.new_plan import NewPlan
from squadmem.operations.new_squad import NewSquad
from squadmem.store.browse import KNOWLEDGE, STAMPER
from squadmem.text import fold
from squadmem_tui.forms.fields import ChoiceField, Field, TextField, YesNoField, items_of
from squadmem_tui.forms.form import FormScreen, Values
from squadmem_tui.forms.importing import ImportScreen
from squadmem_tui.shell.app import Shell
from squadmem_tui.shell.places import OVERVIEW, PLANS, Place, squad_key


def _title() -> TextField:
    return TextField("title", "Title", one_line=True)


def _inside(place: Place, folder: str) -> str:
    """The name of the place, if it is one of this folder's own."""
    return place.label if place.key.startswith(folder + "/") else ""


class NewEntryScreen(FormScreen):
    def __init__(self, kind: Literal["decision", "gotcha"], squad: str) -> None:
        super().__init__(f"New {kind} in {squad}")
        self.kind, self.squad = kind, squad

    def make_fields(self) -> list[Field]:
        if self.kind == "decision":
            return [_title(), TextField("body", "Why", "The reason")]
        return [_title(), TextField("body", "Detail", "The cause and the fix")]

    def operation(self, values: Values, touched: Values) -> Add:
        return Add(self.kind, values["title"], values["body"], squad=self.squad)


class NewNoteScreen(FormScreen):
    def __init__(self, kind: Literal["note", "stamper"], category: str) -> None:
        super().__init__("New note" if kind == "note" else "New Stamper note")
        self.kind, self.category = kind, category

    def make_fields(self) -> list[Field]:
        body = TextField("body", "Text", "The fact first, then **Why:**")
        if self.kind == "stamper":
            return [_title(), body, ChoiceField("category", "Type", STAMPER_TYPES, self.category)]
        hint = f"{self.category} (or decisions, patterns, preferences, events…)"
        summary = TextField("summary", "Summary", "One sentence, which decay keeps", one_line=True)
        return [_title(), body, summary, TextField("category", "Category", hint, one_line=True)]

    def operation(self, values: Values, touched: Values) -> Add:
        category = values["category"].strip() or self.category
        return Add(
            self.kind, values["title"], values["body"], category=category, summary=values.get("summary", "")
        )


class NewSquadScreen(FormScreen):
    def __init__(self, beside: str) -> None:
        super().__init__("New Time or Squad")
        self.example = f"{beside}/checkout" if beside else "produto/loja"

    def make_fields(self) -> list[Field]:
        return [
            TextField("name", "Name", f"A Time, or a whole path such as {self.example}", one_line=True),
            TextField("body", "Purpose", "The first lines of its manual, CLAUDE.md"),
        ]

    def operation(self, values: Values, touched: Values) -> NewSquad:
        return NewSquad(values["name"].strip(), values["body"])

    def saved(self, values: Values) -> None:
        self.shell.go_to(squad_key(self.store.browse.squad(values["name"]).name))


class NewPlanScreen(FormScreen):
    def __init__(self, squad: str | None) -> None:
        super().__init__("New plan")
        self.squad = squad or ""

    def make_fields(self) -> list[Field]:
        hint = "Optional: its brief will give the next action"
        if self.squad:
            hint = f"{self.squad} (or another, or none)"
        return [
            TextField("name", "Name", "guest-checkout", one_line=True),
            TextField("body", "Phases", "One a line, in order"),
            TextField("squad", "Squad", hint, one_line=True),
            YesNoField("shared", "Share it through git"),
        ]

    def operation(self, values: Values, touched: Values) -> NewPlan:
        squad = values["squad"].strip() or self.squad
        if fold(squad) == "none":
            squad = ""
        return NewPlan(values["name"], items_of(values["body"]), squad, shared=bool(values["shared"]))


def choose_new(shell: Shell, place: Place) -> None:
    """Offer what can be made here, the likeliest first."""
    squad = place.squad.name if place.squad else None
    forms: dict[str, tuple[str, Callable[[], FormScreen]]] = {}
    if squad:
        forms["d"] = f"Decision in {squad}", partial(NewEntryScreen, "decision", squad)
        forms["g"] = f"Gotcha in {squad}", partial(NewEntryScreen, "gotcha", squad)
    forms["s"] = "Squad or Time", partial(NewSquadScreen, place.squad_path)
    forms["n"] = "Note", partial(NewNoteScreen, "note", _inside(place, KNOWLEDGE) or "facts")
    forms["m"] = "Stamper note", partial(NewNoteScreen, "stamper", _inside(place, STAMPER) or "session")
    forms["p"] = "Plan", partial(NewPlanScreen, squad)
    forms["i"] = "Import from another tool", partial(ImportScreen, squad)

    homes = {OVERVIEW: "s", KNOWLEDGE: "n", STAMPER: "m", PLANS: "p"}
    likeliest = next((key for home, key in homes.items() if f"{place.key}/".startswith(home + "/")), None)
    options = [(key, label) for key, (label, _) in forms.items()]
    options.sort(key=lambda option: option[0] != likeliest)

    def chosen(key: str) -> None:
        _, make = forms[key]
        shell.push_screen(make())

    shell.choose("New", options, chosen)
