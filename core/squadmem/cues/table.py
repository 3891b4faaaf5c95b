"""The table of cues, as lines of text in which one `find` gives all that a program or a file's name has."""

from collections.abc import Iterator
from typing import NamedTuple

from squadmem.cues import matching
from squadmem.cues.shell import Command, within
from squadmem.model import Memory

RECALLED_KINDS = ("gotcha", "incident", "decision", "note")  # The most pressing first.
_COMMAND, _FILE = "$", "/"


class Cue(NamedTuple):
    named: str  # The command or the file, as the entry has it.
    squad: str
    key: str  # The entry's.
    checksum: str  # Of its text, by which the index finds it.


def lines_of(memory: Memory, checksum: int) -> list[str]:
    from squadmem.cues import naming

    if memory.kind not in RECALLED_KINDS:
        return []
    cues = [(_FILE + path.rpartition("/")[2], path) for path in naming.files_in(memory.title, memory.body)]
    if memory.kind == "gotcha":
        commands = naming.commands_in(memory.title, memory.body)
        cues += [(_COMMAND + one.program, " ".join((one.program, *one.words))) for one in commands]
    squad = " ".join((memory.squad or "").split())
    return ["\t".join((head, named, squad, memory.key, str(checksum))) for head, named in cues]


def _under(head: str, table: bytes) -> Iterator[Cue]:
    start, at = f"\n{head}\t".encode(errors="replace"), 0
    while at := table.find(start, at) + 1:
        fields = table[at : table.find(b"\n", at)].decode(errors="replace").split("\t")[1:]
        if len(fields) == len(Cue._fields) and fields[0].strip():
            yield Cue(*fields)


def of_command(command: Command, own_squad: str, table: bytes) -> Iterator[Cue]:
    for running in (command, *within(command)):
        yield from _of_program(running, own_squad, table)


def _of_program(running: Command, own_squad: str, table: bytes) -> Iterator[Cue]:
    for cue in _under(_COMMAND + running.program, table):
        program, *words = cue.named.split()
        named = Command(program, tuple(words))
        applies = matching.is_near(cue.squad, own_squad) or matching.holds_anywhere(named)
        if applies and matching.is_run(named, running):
            yield cue


def of_file(path: str, own_squad: str, table: bytes) -> Iterator[Cue]:
    cues = _under(_FILE + path.rpartition("/")[2], table)
    return (cue for cue in cues if matching.is_cited(cue.named, path, cue.squad, own_squad))
