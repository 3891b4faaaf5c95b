"""Changing or taking out one entry of a ledger, and no character of any other."""

import contextlib
from collections import Counter
from collections.abc import Mapping

from squadmem.errors import SquadmemError
from squadmem.markdown import blocks, ledger, marks
from squadmem.markdown.ledger import Entry, Ledger
from squadmem.markdown.marks import Marks
from squadmem.markdown.structure import LINE
from squadmem.text import checksum, dated


def _told(entries: list[Entry]) -> Counter[object]:
    return Counter((one.date, one.title, one.body) for one in entries)


class Amending:
    def __init__(self, parsed: Ledger, slug: str, path: str, order: str | None) -> None:
        self._ledger, self._path, self._order = parsed, path, order
        self.entry = next(one for one in parsed.entries if one.slug == slug)
        self._block = next(block for block in parsed.blocks if block.start == self.entry.start)
        self._own = blocks.content(parsed.text[self.entry.start : self.entry.end])
        self._indent = "  " if self._block.depth == LINE else ""

    @property
    def is_a_row(self) -> bool:
        return self._own.startswith("|")

    def _refusal(self, why: str) -> SquadmemError:
        return SquadmemError(f"{self._path}:{self.entry.line}: {why}. Change it in your editor.")

    def _checked(self, text: str, fewer: int) -> Ledger:
        """Every other entry reads as it did."""
        after, before = ledger.parse(text, self._order), self._ledger.entries
        others = _told([one for one in before if one is not self.entry])
        if len(after.entries) != len(before) - fewer or others - _told(after.entries):
            raise self._refusal("that would change how the ledger's other entries are read")
        return after

    def _with(self, own: str) -> Ledger:
        if self.is_a_row:
            raise self._refusal("this entry is a table's row")
        text, start = self._ledger.text, self.entry.start
        return self._checked(text[:start] + own + text[start + len(self._own) :], 0)

    def marked(self, new: Marks) -> str:
        return self._ledger.text if new == self.entry.marks else self._with(self._own_with(new)).text

    def _own_with(self, new: Marks) -> str:
        return marks.written(marks.read(self._own)[0].rstrip(), new, self._indent)

    @classmethod
    def all_retired(cls, parsed: Ledger, retirements: Mapping[str, str], path: str, order: str | None) -> str:
        """Many entries, by slug, with the ledger read only once more."""
        parts, at = [], 0
        for one in (cls(parsed, e.slug, path, order) for e in parsed.entries if e.slug in retirements):
            new = one.entry.marks._replace(retirement=retirements[one.entry.slug])
            parts += [parsed.text[at : one.entry.start], one._own_with(new)]
            at = one.entry.start + len(one._own)
        text = "".join(parts) + parsed.text[at:]
        if _told(ledger.parse(text, order).entries) != _told(parsed.entries):
            raise SquadmemError(f"{path}: marking its entries would change how they are read.")
        return text

    def reworded(self, title: str, body: str) -> str:
        """Headings in its text stay headings, unless the ledger would then be read otherwise."""
        escaped = blocks.escape(body)
        with contextlib.suppress(SquadmemError):
            return self._reworded(title, body, blocks.with_headings(escaped, self._block.depth + 1))
        return self._reworded(title, body, escaped)

    def _reworded(self, title: str, body: str, stored: str) -> str:
        """Under another slug, it notes the one that it had."""
        cut = min(self._block.body - self.entry.start, len(self._own))
        head, rest = self._own[:cut].rstrip("\n"), marks.read(self._own[cut - 1 :])[0][1:]
        gap = self._own[len(head) : cut]
        if title != self.entry.title:
            head = self._retitled(head, title)
        if body != self.entry.body:
            lines = stored.split("\n")
            gap, rest = (
                "\n" if self._indent else "\n\n",
                "\n".join(line and self._indent + line for line in lines),
            )
        bare, kept = (head + gap + rest).rstrip(), self.entry.marks
        after = self._with(marks.written(bare, kept, self._indent))
        read = next(one for one in after.entries if one.start == self.entry.start)
        if (read.body, read.date) != (body, self.entry.date) and not self._says_its_date(body):
            raise self._refusal("the new text would not read back as it was typed")
        if read.slug == self.entry.slug:
            return after.text
        renamed = kept._replace(was=(*kept.was, checksum(self.entry.slug)))
        return self._with(marks.written(bare, renamed, self._indent)).text

    def _says_its_date(self, body: str) -> bool:
        """Then the text may correct it."""
        return body != self.entry.body and not (self._block.label and self._block.label.leads)

    def _retitled(self, head: str, title: str) -> str:
        before, found, after = head.rpartition(self.entry.title)
        if found:
            return before + title + after
        first, end, underline = head.partition("\n")
        if self._block.label and not self._block.label.title:  # Its title was borrowed from its text.
            return f"{first.rstrip()} — {title}{end}{underline}"
        label = dated(self.entry.date, title)
        if self._indent:
            return f"- {label}"
        return label + end + underline if underline else blocks.heading(self._block.depth, label)

    def removed(self) -> str:
        text = self._ledger.text
        before, after = text[: self.entry.start], text[self.entry.end :]
        return self._checked(before + after if after else before.rstrip("\n") + "\n", 1).text
