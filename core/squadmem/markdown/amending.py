"""Changing or taking out one entry of a ledger, and no character of any other."""

from collections import Counter

from squadmem.errors import SquadmemError
from squadmem.markdown import blocks, ledger, marks
from squadmem.markdown.ledger import Entry, Ledger
from squadmem.markdown.marks import Marks
from squadmem.markdown.structure import LINE
from squadmem.text import checksum


class Amending:
    def __init__(self, parsed: Ledger, slug: str, path: str, order: str | None) -> None:
        self._ledger, self._path, self._order = parsed, path, order
        self.entry = next(one for one in parsed.entries if one.slug == slug)
        self._block = next(block for block in parsed.blocks if block.start == self.entry.start)
        self._own = blocks.content(parsed.text[self.entry.start : self.entry.end])
        self._indent = "  " if self._block.depth == LINE else ""

    def _refusal(self, why: str) -> SquadmemError:
        return SquadmemError(f"{self._path}:{self.entry.line}: {why}. Change it in your editor.")

    def _checked(self, text: str, fewer: int) -> Ledger:
        """Every other entry reads as it did."""

        def told(entries: list[Entry]) -> Counter[object]:
            return Counter((one.date, one.title, one.body) for one in entries)

        after, before = ledger.parse(text, self._order), self._ledger.entries
        others = told([one for one in before if one is not self.entry])
        if len(after.entries) != len(before) - fewer or others - told(after.entries):
            raise self._refusal("that would change how the ledger's other entries are read")
        return after

    def _with(self, own: str) -> Ledger:
        if self._own.startswith("|"):
            raise self._refusal("this entry is a table's row")
        text, start = self._ledger.text, self.entry.start
        return self._checked(text[:start] + own + text[start + len(self._own) :], 0)

    def marked(self, new: Marks) -> str:
        bare = marks.read(self._own)[0].rstrip()
        return (
            self._ledger.text
            if new == self.entry.marks
            else self._with(marks.written(bare, new, self._indent)).text
        )

    def reworded(self, title: str, body: str) -> str:
        """Under another slug, it notes the one that it had."""
        cut = min(self._block.body - self.entry.start, len(self._own))
        head, rest = self._own[:cut].rstrip("\n"), marks.read(self._own[cut - 1 :])[0][1:]
        gap = self._own[len(head) : cut]
        if title != self.entry.title:
            head = self._retitled(head, title)
        if body != self.entry.body:
            lines = blocks.escape(body).split("\n")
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
        label = " — ".join(str(part) for part in (self.entry.date, title) if part)
        if self._indent:
            return f"- {label}"
        return label + end + underline if underline else blocks.heading(self._block.depth, label)

    def removed(self) -> str:
        text = self._ledger.text
        before, after = text[: self.entry.start], text[self.entry.end :]
        return self._checked(before + after if after else before.rstrip("\n") + "\n", 1).text
