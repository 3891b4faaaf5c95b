"""Text that someone typed into a Time's generated STATE.md, which goes to a note beside it."""

import re
import zlib

from squadmem.changes.changeset import Planner
from squadmem.markdown import blocks
from squadmem.workspace.layout import BY_HAND
from squadmem.workspace.private import would_leak

_PREFACES = {
    "en": "# Written by hand in {path}\n\nThat file is generated, so squadmem moved this text here.\n\n",
    "pt": "# Escrito à mão em {path}\n\nAquele arquivo é gerado, e o squadmem moveu este texto para cá.\n\n",
}
_MARKERS = r"<!-- squadmem:generated |[<>|=]{7}"
_GENERATED_SHAPES = r"- \*\*.+:\*\*|  - |## |- .* \(.+\)$"


def move(planner: Planner, path: str, old: str | None, generated: str) -> None:
    """The note's name comes from its text and it has no date, so two clones that both move it agree.

    `old` is None for a file that is not text, whose bytes move as they are.
    """
    if old is None:
        data = planner.read_bytes(path) or b""
    else:
        text = _not_generated(old, generated)
        preface = _PREFACES[planner.reader.settings.language].format(path=path)
        data = f"{preface}{text}\n".encode(errors="replace") if text else b""
    if not data:
        return
    note = f"{path.rpartition('/')[0]}/{BY_HAND}{zlib.crc32(data):08x}.md"
    if would_leak(planner.workspace, path, note):
        folder, _, name = note.rpartition("/")
        note = f"{planner.private_folder(folder)}/{name}"
    if planner.read_bytes(note) != data:
        note = planner.free_path(note)
        planner.put(note, data, like=path)
    planner.notices.append(
        f"{path} is generated, and held text that squadmem did not write. That text is now in {note}."
    )


def _not_generated(text: str, generated: str) -> str:
    """All of a file that was never ours. Of one that was, the lines that it is about to lose."""
    if "<!-- squadmem:generated " not in text:
        return text.strip("\n")
    ours = set(generated.split("\n"))
    # A conflict is between two commits, so git holds whatever either side generated.
    skipped = f"{_MARKERS}|{_GENERATED_SHAPES}" if blocks.conflict_at(text) is not None else _MARKERS
    lines = (
        line for line in text.split("\n") if not line or (line not in ours and not re.match(skipped, line))
    )
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
