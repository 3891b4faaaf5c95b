"""Taking a memory out of force, and putting it back."""

import re

from squadmem import recent
from squadmem.errors import SquadmemError
from squadmem.ids import split_id
from squadmem.markdown import appending, header, ledger
from squadmem.markdown.amending import Amending
from squadmem.markdown.marks import Marks
from squadmem.model import Memory, Retirement
from squadmem.planning import Planning
from squadmem.text import checksum, one_line, typed
from squadmem.workspace.private import would_leak

_RETIRABLE = ("decision", "gotcha", "note", "stamper", "incident", "foundation")
_LONGEST_REASON = 2000


def as_it_stands(planning: Planning, entry: Memory) -> Amending:
    order = planning.reader.settings.date_order
    return Amending(ledger.parse(planning.read(entry.path), order), split_id(entry.id)[1], entry.path, order)


def amending(planning: Planning, entry: Memory) -> Amending:
    """A table's row has no room for a change, so it first becomes an entry of its own."""
    found, order = as_it_stands(planning, entry), planning.reader.settings.date_order
    if not found.is_a_row:
        return found
    former = checksum(found.entry.slug)
    own = appending.New(entry.date, entry.title, entry.body, Marks(was=(former,)))
    planning.write(entry.path, appending.add(ledger.parse(found.removed(), order), entry.path, own))
    parsed = ledger.parse(planning.read(entry.path), order)
    return Amending(
        parsed, next(one.slug for one in parsed.entries if former in one.marks.was), entry.path, order
    )


def can_be_retired(memory: Memory) -> bool:
    """A journal tells what happened, which stays so. A whole ledger is many memories."""
    return memory.kind in _RETIRABLE and memory.is_entry == (memory.kind in ("decision", "gotcha"))


def retirable(planning: Planning, name: str) -> Memory:
    if not can_be_retired(memory := planning.ids.memory(name)):
        raise SquadmemError(
            f"{memory.id} is not a decision, a gotcha or a note, so it cannot be retired or superseded. "
            "`squadmem lookup` prints ids."
        )
    return memory


def retirement_now(planning: Planning, why: str, successor: str = "") -> str:
    if len(why) > _LONGEST_REASON:
        raise SquadmemError(
            f"The reason is over {_LONGEST_REASON:,} characters. Put the rest in a new entry."
        )
    safe = re.sub(r"<!--|-->", "", one_line(typed(why)))
    return str(Retirement(str(planning.today), planning.author.rstrip("."), safe, successor))


def set_retirement(planning: Planning, memory: Memory, retirement: str) -> None:
    if memory.is_entry:
        entry = amending(planning, memory)
        planning.write(memory.path, entry.marked(entry.entry.marks._replace(retirement=retirement)))
    else:
        planning.write(
            memory.path, header.update(planning.read(memory.path), {"retired": retirement or None})
        )


def set_retirements(planning: Planning, memories: list[Memory], retirement: str) -> None:
    """As `set_retirement`, in a time that does not grow with the square of a ledger's size."""
    order = planning.reader.settings.date_order
    for path in dict.fromkeys(memory.path for memory in memories):
        lines, own = planning.read(path).split("\n"), [one for one in memories if one.path == path]
        singly = [one for one in own if not one.is_entry or lines[one.line - 1].startswith("|")]
        if slugs := {split_id(one.id)[1]: retirement for one in own if one not in singly}:
            parsed = ledger.parse(planning.read(path), order)
            planning.write(path, Amending.all_retired(parsed, slugs, path, order))
        for memory in singly:
            set_retirement(planning, memory, retirement)


def retire(planning: Planning, memory: Memory, why: str, successor: Memory | None = None) -> None:
    if successor:
        _refuse_as_successor(planning, memory, successor)
    if memory.retirement:
        planning.notices.append(f"{memory.id} was retired already: {memory.retirement}")
        return
    set_retirement(planning, memory, retirement_now(planning, why, successor.id if successor else ""))
    no_longer_recent(planning, memory)


def _refuse_as_successor(planning: Planning, old: Memory, new: Memory) -> None:
    if new.id == old.id or not planning.ids.in_force([new]):
        raise SquadmemError(f"{new.id} cannot supersede it, being the same or itself out of force.")
    if would_leak(planning.workspace, new.path, old.path):
        raise SquadmemError(
            f"git keeps {new.path} back, and {old.path} would publish its title. Only retire it."
        )


def restore(planning: Planning, memory: Memory) -> None:
    """Its own line goes, and so does each line that says it is superseded, if squadmem wrote that."""
    if memory.retirement:
        set_retirement(planning, memory, "")
    while (newer := planning.ids.successor(memory._replace(retirement=""))) and _disown(
        planning, newer, memory
    ):
        pass
    after = planning.ids.memory(memory.id)
    if not planning.ids.in_force([after]):
        says_so = planning.ids.successor(after) or after
        raise SquadmemError(
            f"{says_so.path}:{says_so.line} says in its own words that it is not in force. Edit that."
        )


def _disown(planning: Planning, newer: Memory, old: Memory) -> bool:
    entry = amending(planning, newer)
    for reference, found in planning.ids.follow(newer.supersedes, newer.id).items():
        body = re.sub(
            rf"\n*^\*\*Supersedes:\*\* {re.escape(reference.id)}$", "", newer.body, flags=re.MULTILINE
        )
        if found == old.id and body != newer.body:
            marks = entry.entry.marks
            others = {
                name: text for name, text in marks.fingerprints.items() if name != checksum(reference.id)
            }
            planning.write(newer.path, entry.marked(marks._replace(fingerprints=others)))
            planning.write(newer.path, amending(planning, newer).reworded(newer.title, body.strip()))
            return True
    return False


def no_longer_recent(planning: Planning, decision: Memory) -> None:
    """Agents read STATE directly too, and its Squad's next close may be weeks away."""
    if decision.kind != "decision":
        return
    squad = planning.ids.squad(decision.squad)
    path, decisions = squad.path("state"), planning.reader.entries([squad], "decision")
    planning.read_bytes(decision.path)  # Its Time's L1 is then refreshed as well.
    text = planning.reader.text(path)
    now = next((one for one in decisions if one.id == decision.id), None)
    changed = [] if now and now.headline() == decision.headline() else [decision._replace(retired="gone")]
    if (standing := recent.without_superseded(text, [*decisions, *changed], planning.ids)) != text:
        planning.write(path, standing)
