"""The contents of the places that list files: Stamper's notes, the knowledge, the plans and the rest."""

from rich.text import Text

from squadmem.model import STAGES, Memory
from squadmem.store.browse import KNOWLEDGE, STAMPER
from squadmem.store.live import LiveStore
from squadmem_tui import theme
from squadmem_tui.browse.contents import Contents, Listed, Tab, dated
from squadmem_tui.shell.places import PLANS, Place
from squadmem_tui.widgets.spans import RIGHT, spans


def stamper_contents(store: LiveStore, place: Place) -> Contents:
    notes = [
        Listed(note, spans((f"{kind:9}", "secondary"), note.title, RIGHT, (str(note.date or ""), "muted")))
        for kind, found in sorted(store.browse.stamper_notes().items())
        if place.key in (STAMPER, f"{STAMPER}/{kind}")
        for note in found
    ]
    empty = "Stamper keeps the notes that cross Squads. Press `n` to write one."
    return Contents(place, [Tab("Stamper's notes", notes, empty)])


def folder_contents(store: LiveStore, place: Place) -> Contents:
    name = place.label.capitalize()
    if not store.indexed:
        return Contents(place, [Tab(name, [], "Reading the files…")])
    files = store.browse.files_under(place.folder)
    if place.key == PLANS:
        rows = [Listed(file, _plan_label(file, place.folder), loaded=False) for file, _ in files]
        tab = Tab(name, rows, "No plan yet. Press `n` to make one.")
        return Contents(place, [tab], remark="p opens the plans screen")
    rows = [Listed(file, _note_label(file, stage) if stage else None, loaded=False) for file, stage in files]
    legend = "● full  ◐ summary  ○ one-liner" if place.folder.startswith(KNOWLEDGE) else ""
    return Contents(place, [Tab(name, rows, "No note yet. Press `n` to write one.")], remark=legend)


def _plan_label(file: Memory, folder: str) -> Text:
    plan = file.path.removeprefix(folder + "/").partition("/")[0]
    return spans(file.title, RIGHT, (plan, "muted"))


def _note_label(note: Memory, stage: str) -> Text:
    at = STAGES.index(stage)
    return spans((theme.STAGE_MARKS[at] + " ", theme.STAGE_ROLES[at]), dated(note), note.title)
