"""The forms that correct what is written: edit, retire, move a Squad, and promote."""

import contextlib
from collections.abc import Sequence

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.operations.edit import Edit
from squadmem.operations.move import Move
from squadmem.operations.promote import Promote
from squadmem.operations.retire import Retire
from squadmem_tui.forms.fields import Field, TextField
from squadmem_tui.forms.form import FormScreen, Values
from squadmem_tui.shell.places import squad_key


class EditScreen(FormScreen):
    def __init__(self, target: str) -> None:
        super().__init__(f"Edit {target}")
        self.target = target

    def make_fields(self) -> list[Field]:
        return [TextField("title", "Title", one_line=True), TextField("body", "Text")]

    def stored(self) -> dict[str, str]:
        memory = self.store.show(self.target, count=False).memory
        return {"title": memory.title, "body": memory.body}

    def operation(self, values: Values, touched: Values) -> Edit:
        title, text = (values[key] if key in touched else None for key in ("title", "body"))
        return Edit(self.target, title, text)


class RetireScreen(FormScreen):
    def __init__(self, target: str) -> None:
        super().__init__(f"Retire {target}")
        self.target = target

    def make_fields(self) -> list[Field]:
        return [
            TextField("why", "Why", "Why it no longer holds", one_line=True),
            TextField("successor", "Superseded by", "The id of what takes its place, if any", one_line=True),
        ]

    def is_ready_untouched(self) -> bool:
        return True

    def operation(self, values: Values, touched: Values) -> Retire:
        return Retire(self.target, values["why"], values["successor"].strip())


class MoveSquadScreen(FormScreen):
    def __init__(self, target: str) -> None:
        super().__init__(f"Rename or move {target}")
        self.target = target

    def make_fields(self) -> list[Field]:
        return [TextField("name", "New name", "A name, or a whole path such as TIME/SQUAD", one_line=True)]

    def operation(self, values: Values, touched: Values) -> Move:
        return Move(self.target, values["name"].strip())

    def saved(self, values: Values) -> None:
        with contextlib.suppress(SquadmemError):  # Several Squads end in that name.
            self.shell.go_to(squad_key(self.store.browse.squad(values["name"].strip()).name))


class PromoteScreen(FormScreen):
    def __init__(self, sources: Sequence[Memory]) -> None:
        super().__init__(f"Promote {sources[0].id}")
        self.sources = sources

    def make_fields(self) -> list[Field]:
        lessons = "\n".join(f"· {source.title}" for source in self.sources[:8])
        return [TextField("body", "The rule", f"In your words. It was learnt as:\n{lessons}")]

    def operation(self, values: Values, touched: Values) -> Promote:
        return Promote(tuple(source.id for source in self.sources), values["body"])
