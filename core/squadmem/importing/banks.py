"""A Cline or Roo memory bank, a `.squad/` or a `.planning/`: its STATE, decisions and gotchas."""

import posixpath
import re
from collections.abc import Iterator

from squadmem.importing import entries
from squadmem.importing.intake import DELETED, Intake, unlinked
from squadmem.importing.sources import Source
from squadmem.markdown import blocks, departed, ledger, state
from squadmem.markdown.labels import name_of
from squadmem.model import State
from squadmem.recording.entries import add_journal
from squadmem.text import one_line, slug

# Of these tools' folders only this much is memory. The rest is prompts, templates and working papers.
_ONLY = {
    ".planning": r"(?i)(?:STATE|PROJECT)\.md",
    ".squad": r"(?i)decisions[^/]*\.md|decisions/.*|identity/.*|agents/[^/]+/history\.md",
}
_ONLY[".ai-team"] = _ONLY[".squad"]
_STATES = ("activecontext", "state", "now", "currenttask", "progress")  # The first to give a field wins.
_KINDS = {
    "decision": r"(?:^|-)(?:decisions?(?:log)?|decisoes)(?:-|$)",
    "gotcha": r"(?:^|-)(?:gotchas|lessons(?:learned)?|learnings|wisdom|pitfalls|aprendizados|licoes)(?:-|$)",
}


def add_bank(intake: Intake, source: Source) -> None:
    order = intake.planning.reader.settings.date_order
    records: dict[str, list[entries.Record]] = {kind: [] for kind in _KINDS}
    states: dict[str, tuple[str, list[str]]] = {}
    for file in source.files:
        if not re.fullmatch(_ONLY.get(source.folder.name.lower(), ".*"), file):
            intake.left_out["a tool's prompts and working papers"].append(source.name_of(file))
            continue
        if not (text := intake.read(source, file)):
            continue
        stem, origin = posixpath.splitext(file)[0], source.name_of(file)
        if kind := _kind_named(slug(stem)):
            records[kind] += entries.records_in(text, origin, order)
            if not _has_more_than_entries(text):
                continue
        else:
            for kind, section in _sections(text):
                records[kind] += entries.records_in(section, origin, order)
        earlier = _keep_whole(intake, stem, origin, text)
        if (name := posixpath.basename(stem).lower()) in _STATES and earlier is not None:
            states[name] = text, earlier
    for kind, found in records.items():
        entries.add(intake, kind, found)
    if states:
        _update_state(intake, source, [states[name] for name in _STATES if name in states])


def _kind_named(name: str) -> str | None:
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, name)), None)


def _has_more_than_entries(text: str) -> bool:
    parsed = ledger.parse(text)
    outside = one_line(" ".join(blocks.only_prose(part) for _, part in parsed.outside_entries()))
    return bool(ledger.unclear(parsed)) or len(outside) > 250 or (not parsed.entries and len(outside) > 150)


def _sections(text: str) -> Iterator[tuple[str, str]]:
    """Those of another file that hold decisions or gotchas, such as "Key Decisions" or "Learnings"."""
    found, done = blocks.headings(text), 0
    for n, heading in enumerate(found):
        name = name_of(heading.title)
        is_a_list = name.count("-") < 5 and not re.search(r"(?:^|-)decision(?:-|$)|pending|open", name)
        if heading.start >= done and heading.level > 1 and is_a_list and (kind := _kind_named(name)):
            done = next((later.start for later in found[n + 1 :] if later.level <= heading.level), len(text))
            yield kind, text[heading.start : done]


def _keep_whole(intake: Intake, stem: str, origin: str, text: str) -> list[str] | None:
    """Copy the file to the Squad's notes. Gives its earlier copies, or None if it has not changed."""
    planning, text = intake.planning, unlinked(text)
    start, earlier = f"{intake.squads_folder}/{slug(stem) or 'note'}", list[str]()
    path = f"{start}.md"
    while planning.read_bytes(path) is not None:
        earlier.append(planning.read(path))
        path = f"{start}-{len(earlier) + 1}.md"
    came_before = intake.receipts.came_before(intake.squads_folder, stem, text)
    if text in earlier:
        intake.already += 1
        return None
    if came_before:
        intake.left_out[DELETED].append(origin)
        return None
    planning.write(path, text)
    intake.count("Squad note", origin, text)
    return earlier


def _update_state(intake: Intake, source: Source, files: list[tuple[str, list[str]]]) -> None:
    """Each file comes with its earlier copies: what those said has been imported, and may be settled."""
    planning, squad = intake.planning, intake.squad
    path, language = squad.path("state"), planning.reader.settings.language
    text = planning.read(path) or state.empty(squad.name)
    ours, theirs = state.parse(text), [state.parse(unlinked(new)) for new, _ in files]
    before = [state.parse(old) for _, earlier in files for old in earlier]
    values = _new_items(intake, ours, theirs, before)
    for field in ("status", "next"):
        old, mine = [getattr(one, field) for one in before], getattr(ours, field)
        said = next(filter(None, (getattr(one, field) for one in theirs)), mine)
        if said in (*old, mine):
            continue
        if not mine or mine in old:
            values[field] = said
        else:
            intake.left_out["the Squad has its own"].append(f"the {field} of {source.name_of()}")
    if values:
        written = state.update(text, values, language)
        add_journal(planning, squad, "", departed.between(text, written))
        day = max(filter(None, (one.last_session for one in (ours, *theirs))), default=None)
        planning.write(
            path, state.stamp(written, day, language) if day and day != ours.last_session else written
        )
        intake.added["STATE field"] += len(values)


def _new_items(
    intake: Intake, ours: State, theirs: list[State], before: list[State]
) -> dict[str, state.Value]:
    """The lists that gain any."""
    values: dict[str, state.Value] = {}
    for field in state.LIST_FIELDS:
        known = set(_all(field, [ours, *before]))
        items = dict.fromkeys(_all(field, theirs))
        known.update(item for item in items if intake.receipts.came_before(intake.squads_folder, field, item))
        if new := [item for item in items if item not in known]:
            values[field] = [*getattr(ours, field), *new]
    return values


def _all(field: str, states: list[State]) -> list[str]:
    return [item for one in states for item in getattr(one, field)]
