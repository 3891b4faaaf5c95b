"""Recording one thing, without closing a session."""

from typing import Annotated, Literal, NamedTuple

from squadmem.errors import UsageError
from squadmem.planning import Planning
from squadmem.recording.entries import add_entry
from squadmem.recording.notes import NewNote, add_note, add_stamper_note
from squadmem.recording.standing import retirable, retire
from squadmem.text import clip, typed

Kind = Literal["decision", "gotcha", "journal", "note", "stamper"]
_NOUNS = {"journal": "journal entry", "stamper": "Stamper note"}
_APPLIES_TO = {
    "squad": ("decision", "gotcha", "journal"),
    "supersedes": ("decision", "gotcha", "note"),
    "category": ("note", "stamper"),
    "tags": ("note",),
    "summary": ("note", "stamper"),
}


class Add(NamedTuple):
    """Record one thing now, without closing the session."""

    kind: Kind
    title: str = ""
    text: Annotated[str, "A decision's reason, a gotcha's symptom and fix, or the body"] = ""
    squad: Annotated[str, "For a decision, a gotcha or a journal entry; notes belong to no Squad"] = ""
    supersedes: Annotated[str, "The id of the decision, gotcha or note whose place this one takes"] = ""
    category: Annotated[
        str, "A note's folder, or a Stamper note's type: session, feedback, user or project"
    ] = ""
    tags: Annotated[tuple[str, ...], "A note's tags"] = ()
    summary: Annotated[
        str, "For a note: one sentence that is true on its own. Decay shortens the note to it"
    ] = ""

    def plan(self, planning: Planning) -> str:
        self._refuse_what_does_not_apply()
        about = clip(typed(self.title or self.text), 60)
        note = NewNote(self.title, self.text, self.summary)
        if self.kind == "note":
            add_note(planning, self.category.strip() or "facts", note, self.tags)
            for new in planning.recorded if self.supersedes.strip() else ():
                retire(planning, retirable(planning, self.supersedes), "", new)
        elif self.kind == "stamper":
            add_stamper_note(planning, self.category.strip(), note)
        else:
            squad = planning.ids.squad(self.squad)
            add_entry(planning, squad, self.kind, self.title, self.text, self.supersedes)
            return f"Add {self.kind} to {squad.name}: {about}"
        return f"Add {self.kind}: {about}"

    def _refuse_what_does_not_apply(self) -> None:
        for field, kinds in _APPLIES_TO.items():
            if getattr(self, field) and self.kind not in kinds:
                takers = " or a ".join(_NOUNS.get(kind, kind) for kind in kinds)
                noun = _NOUNS.get(self.kind, self.kind)
                raise UsageError(f"A {noun} takes no {field}; only a {takers} does. Leave it out.")
