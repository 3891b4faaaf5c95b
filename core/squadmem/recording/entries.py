"""Adding an entry to a Squad's ledger."""

import re
from collections.abc import Sequence

from squadmem.changes import secrets
from squadmem.errors import SquadmemError
from squadmem.markdown import appending, departed, ledger, marks
from squadmem.markdown.appending import New
from squadmem.markdown.departed import Departed
from squadmem.markdown.supersedes import superseding
from squadmem.model import Memory
from squadmem.planning import Planning
from squadmem.recording.standing import no_longer_recent, retirable, retire
from squadmem.text import checksum, one_line, typed
from squadmem.workspace.private import would_leak
from squadmem.workspace.tree import Squad

_WORDS = {
    "en": {"decision": "Decisions", "journal": "Journal", "gotcha": "Gotchas", "why": "Why"},
    "pt": {"decision": "Decisões", "journal": "Diário", "gotcha": "Gotchas", "why": "Por quê"},
}


def add_entry(
    planning: Planning, squad: Squad, kind: str, title: str, text: str, supersedes: str = ""
) -> None:
    """Plan one entry, unless the ledger holds it already. `text` is a decision's reason, or else the body."""
    title, body = one_line(typed(title)), marks.read(typed(text))[0].strip()
    if not (title or (kind == "journal" and body)):
        raise SquadmemError(f"The {kind} needs {'some text' if kind == 'journal' else 'a title'}.")
    path, words = squad.path(kind), _WORDS[planning.reader.settings.language]
    if kind == "decision" and body:
        # A fence or a list must start its own line.
        gap = "\n\n" if re.match(r"[-*#>|`~<=_\\]|\d+[.)]", body) else " "
        body = f"**{words['why']}:**{gap}{body}"
    replaced = retirable(planning, supersedes) if supersedes.strip() else None
    old = replaced if replaced and replaced.is_entry else None
    note = None if old else replaced
    if old and would_leak(planning.workspace, old.path, path):
        raise SquadmemError(
            f"git keeps {old.path} back, and a Supersedes line in {path} would publish a title from it. "
            f"Add the new decision to {old.squad}, or leave the old one's id out."
        )
    if old:
        body = superseding(body, old.id)

    if planning.reader.state(squad).retirement and kind != "journal":
        planning.notices.append(f"{squad.name} is retired, so few will read this {kind}.")
    parsed = ledger_of(planning, squad, kind)
    if not ledger.holds(parsed, None if kind == "gotcha" else planning.today, title, body):
        known = {checksum(old.id): old.reference.fingerprint} if old and old.reference.fingerprint else {}
        entry = New(planning.today, title, body, marks.Marks(planning.author, fingerprints=known))
        planning.write(path, appending.add(parsed, path, entry))
        planning.recorded.append(Memory(path, kind, squad.name, path, 1, planning.today, title, body))
    if old:
        no_longer_recent(planning, old)
    if note:  # Only ledgers' entries name each other, so the note names its successor.
        new = next(one for one in planning.reader.file(path).memories if one.title == title)
        retire(planning, note, "", new)


def ledger_of(planning: Planning, squad: Squad, kind: str) -> ledger.Ledger:
    """The one that is written to. If there is none yet, it has only a title."""
    settings = planning.reader.settings
    title = f"# {_WORDS[settings.language][kind]} — {squad.name}\n"
    return ledger.parse(planning.read(squad.path(kind)) or title, settings.date_order)


def add_journal(planning: Planning, squad: Squad, text: str, gone: Sequence[Departed]) -> None:
    """A session's entry, which ends with what left STATE. That stands alone if there is no new entry."""
    text, language = typed(text), planning.reader.settings.language
    todays = (entry for entry in planning.reader.entries([squad], "journal") if entry.date == planning.today)
    if text and any(text == (departed.own_part(entry.body) or entry.title) for entry in todays):
        text = ""
    trailer = departed.trailer(gone, language)
    if (safe := secrets.masked(trailer)) != trailer:
        planning.notices.append("What looks like a credential left STATE, and was not copied to the journal.")
    safe = out_of_state(planning, squad, departed.TITLES[language], safe)
    if text or safe:
        add_entry(planning, squad, "journal", "" if text else departed.TITLES[language], f"{text}\n\n{safe}")


def out_of_state(planning: Planning, squad: Squad, title: str, text: str) -> str:
    """Gives back text that left STATE, for the journal. If git ignores only STATE, a note takes it."""
    if not text or not would_leak(planning.workspace, squad.path("state"), squad.path("journal")):
        return text
    path = planning.private_folder(f"times/{squad.name}/memory") + "/left-state.md"
    kept = ledger.parse(planning.read(path) or f"# {title} — {squad.name}\n")
    planning.write(path, appending.add(kept, path, New(planning.today, title, text)))
    return ""
