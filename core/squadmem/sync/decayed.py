"""Merging notes that decay has moved: an edit outranks decay, whose text is all in the archive anyway."""

import itertools
import re
from collections import defaultdict
from collections.abc import Mapping
from enum import IntEnum, auto

from squadmem.decay.moves import same_header
from squadmem.markdown import note
from squadmem.markdown.document import decode
from squadmem.sync.objects import Entry
from squadmem.sync.versions import Side, Versions
from squadmem.workspace.layout import home_of, is_active_note, is_archived

_NOWHERE = Versions[Entry](None, None, None)


class Fate(IntEnum):
    """What one side did to a note. Of two, the one further down this list survives the merge."""

    SHORTENED = auto()
    ARCHIVED = auto()
    EDITED_THEN_SHORTENED = auto()
    REGROWN = auto()
    EDITED = auto()


class Notes:
    """Paths are the workspace's. `files` has every note, and `data` the bytes of the contested ones."""

    def __init__(self, files: Mapping[str, Versions[Entry]], data: Mapping[Entry, bytes]) -> None:
        self._files, self._data = files, data
        self.merged: dict[str, Entry | None] = {}
        self._copies = defaultdict[str, list[str]](list)
        for path, versions in files.items():
            if is_archived(path) and not versions.base:
                self._copies[home_of(path)].append(path)

    def settle(self, path: str) -> bool:
        """Decide a contested path, unless it takes a merge of its lines."""
        if is_active_note(path):
            return self._note(path)
        if is_archived(path) and not self._files[path].base:
            self._original(path)
            return True
        return False

    def _versions(self, path: str) -> Versions[Entry]:
        return self._files.get(path, _NOWHERE)

    def _text(self, path: str, entry: Entry | None) -> str:
        return decode(entry and self._data[entry], path).text

    def _ageing(self, path: str, entry: Entry | None) -> note.Ageing:
        return note.parse(self._text(path, entry), path).ageing

    def _note(self, path: str) -> bool:
        versions = self._files[path]
        old_original = self._ageing(path, versions.base).original
        full = self._versions(old_original).base if old_original else versions.base
        ours, theirs = (self._fate(path, side, full) for side in Side)
        if ours is Fate.EDITED and theirs is Fate.EDITED:
            return False
        winner = Side.THEIRS if theirs > ours else Side.OURS
        self.merged[path] = versions[winner]
        original = self._ageing(path, versions[winner]).original
        if original and not self._versions(original)[winner.other]:  # The loser may have taken it out.
            self.merged[original] = self._versions(original)[winner]
        if Fate.EDITED in (ours, theirs) and not old_original:
            # The edited note takes the place of the copy that the other side archived.
            for copy in self._copies[home_of(path)]:
                if self._files[copy][winner.other] == versions.base and not self._files[copy][winner]:
                    self.merged[copy] = None
        return True

    def _fate(self, path: str, side: Side, full: Entry | None) -> Fate:
        """`full` is the note's whole text before the sides parted."""
        base, entry = self._files[path].base, self._files[path][side]
        if entry is None:
            return Fate.ARCHIVED
        ageing = self._ageing(path, entry)
        untouched = ageing.original and not ageing.edited
        if untouched and (not base or same_header(self._text(path, entry), self._text(path, base))):
            kept = self._versions(ageing.original)[side]
            return Fate.SHORTENED if kept == full else Fate.EDITED_THEN_SHORTENED
        return Fate.REGROWN if entry == full else Fate.EDITED

    def _original(self, path: str) -> None:
        """Both sides archived different texts under one name. An edited one takes it, and no text goes."""
        versions, unedited = self._files[path], self._versions(home_of(path)).base
        winner = Side.THEIRS if versions.ours == unedited else Side.OURS
        self.merged[path] = versions[winner]
        if versions[winner.other] != unedited:
            stem = re.sub(r"~\d+$", "", path[: -len(".md")])
            names = (f"{stem}~{n}.md" for n in itertools.count(2))
            free = next(name for name in names if name not in self._files and name not in self.merged)
            self.merged[free] = versions[winner.other]
