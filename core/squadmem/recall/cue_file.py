"""The index's cues in a plain file, so that a tool hook can tell at once that it has nothing to say."""

import os
from collections.abc import Iterator

from squadmem.cues import shell, table
from squadmem.cues.table import Cue
from squadmem.linking import links
from squadmem.model import ToolUse
from squadmem.text import checksum, printable
from squadmem.workspace.root import Workspace

_MOST_FILES = 20


def file_key(path: str) -> str:
    """One offer for a file is enough, however many entries cite it."""
    return "file " + checksum(printable(path))


def files_of(use: ToolUse, commands: list[shell.Command]) -> list[str]:
    read = (word for one in commands if one.program in shell.READERS for word in one.operands)
    paths = (
        os.path.normpath(os.path.join(use.folder, path)).replace("\\", "/") for path in (*use.files, *read)
    )
    return list(dict.fromkeys(paths))[:_MOST_FILES]


def in_other_code(workspace: Workspace, squad: str) -> set[str]:
    """The Squads whose links show that their files are not this one's, however they are named."""
    linked = list(filter(None, links.stored(str(workspace.root)).values()))
    ours = {link.repository for link in linked if link.squad == squad}
    sharing = {link.squad for link in linked if link.repository in ours}
    return {link.squad for link in linked} - sharing if ours else set()


def met(use: ToolUse, squad: str, cues: bytes, had: set[str]) -> Iterator[tuple[Cue, str]]:
    """The cues of entries that the session lacks, each with the file that it met, if any."""
    commands = shell.commands(use.command)
    found = [(cue, "") for one in commands for cue in table.of_command(one, squad, cues)]
    for path in files_of(use, commands):
        if file_key(path) not in had:
            inner = path.removeprefix(use.folder.replace("\\", "/") + "/")
            matches = (*table.of_file(path, squad, cues), *table.of_file(inner, squad, cues))
            found += [(cue, path) for cue in dict.fromkeys(matches)]
    return (pair for pair in found if pair[0].key not in had)
