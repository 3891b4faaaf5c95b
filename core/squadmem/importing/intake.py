"""What one import has read, planned and left out."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container
from functools import cached_property
from urllib.parse import unquote

from squadmem.errors import UnreadableError
from squadmem.importing.receipts import Receipts
from squadmem.importing.sources import Source
from squadmem.markdown import blocks
from squadmem.markdown.document import decode
from squadmem.planning import Planning
from squadmem.text import plural
from squadmem.workspace.tree import Squad

CHANGED = "changed since an earlier import, here or there"
DELETED = "imported before, and since deleted or moved here"
_MOST_NAMED = 15
_FILE_LINK = r"""`[^`\n]*`|!?\[([^\[\]\n]*)\]\(<?([^()<>:\n#]+)(#[^()<>\s]*|:\d+)?>?(?: "[^"\n]*")?\)"""


class Intake:
    def __init__(
        self, planning: Planning, squad: Callable[[], Squad], left_out: dict[str, list[str]]
    ) -> None:
        self.planning, self._squad = planning, squad
        self.left_out = defaultdict(list, left_out)
        self.added = Counter[str]()  # By the noun.
        self.already = 0
        self.receipts = Receipts(planning)

    @cached_property
    def squad(self) -> Squad:
        """Found or made on first use, since notes need none."""
        return self._squad()

    @property
    def squads_folder(self) -> str:
        """For its copies of whole files, and its receipts."""
        return f"times/{self.squad.name}/memory/imported"

    def read(self, source: Source, file: str) -> str | None:
        """None for a file that is left out."""
        try:
            text = decode((source.folder / file).read_bytes(), file).text
        except (OSError, UnreadableError) as error:
            reason = "not UTF-8" if isinstance(error, UnreadableError) else "unreadable"
            self.left_out[reason].append(source.name_of(file))
            return None
        if not text.strip():
            self.left_out["empty"].append(source.name_of(file))
        return text if text.strip() else None

    def count(self, noun: str, name: str, text: str) -> None:
        """Note something new, whose text is then checked for credentials under its source's name."""
        self.added[noun] += 1
        self.planning.typed[name] = f"{self.planning.typed.get(name, '')}\n{text}".removeprefix("\n")

    def title(self, project: str) -> str:
        return f"Import from {project}: " + ", ".join(
            plural(count, noun) for noun, count in self.added.items()
        )

    def notices(self) -> list[str]:
        said = [f"{self.already:,} imported before, and not again."] if self.already else []
        for reason, names in self.left_out.items():
            if names:
                said.append(
                    f"Left out ({reason}): {_listed(names, by_folder=reason not in (CHANGED, DELETED))}."
                )
        return said


def _listed(names: list[str], by_folder: bool) -> str:
    """All of them: where they are many, by their folders, as deep as fits."""
    groups = {name: [name] for name in names}
    for depth in (3, 2, 1) if by_folder else ():
        if len(groups) > _MOST_NAMED:
            groups = defaultdict(list)
            for name in dict.fromkeys(names):
                groups["/".join(name.split("/")[:-1][:depth])].append(name)
    return ", ".join(
        files[0] if len(files) == 1 else f"{len(files):,} files in {folder or '.'}/"
        for folder, files in groups.items()
    )


def unlinked(text: str, folder: str = "", kept: Container[str] = ()) -> str:
    """A link to a file that stays behind would lead nowhere, so it becomes the file's name."""

    def plain(link: re.Match[str]) -> str:
        label, target = link[1], link[2]
        if not target or posixpath.normpath(posixpath.join(folder, unquote(target))) in kept:
            return link[0]
        name = f"`{target}{link[3] or ''}`"
        return name if label.strip("`") in ("", target) else f"{label} ({name})"

    return "".join(
        piece if fenced else re.sub(_FILE_LINK, plain, piece) for _, piece, fenced in blocks.pieces(text)
    )
