"""Where a ledger's entries start: at headings, by their roles, and at lines, bullets and rows below them."""

import re
from functools import cached_property
from typing import NamedTuple

from squadmem.markdown import labels, standing, tables
from squadmem.markdown.dates import Dates, Found
from squadmem.markdown.labels import Label
from squadmem.markdown.roles import IMPORTED, Node, Role, Tree
from squadmem.text import slug

LINE = 7  # The depth of an entry that is a line, a bullet or a table's row.
_BEFORE_A_LEGEND = (
    r"(?i)\b(?:format|formato|template|modelo|legend|legenda|examples?|exemplos?)\b.{0,30}:\W*$"
)
_FIRST_WORDS = r"(?m)^[-*+\d. ]*+[^-*+\d.\s].*"


class Lent(NamedTuple):
    """What the headings above say of each entry below them."""

    date: Found | None = None
    retired: str = ""
    topic: bool = False  # They are about one subject or period, so a new entry does not belong there.


_NOTHING = Lent()


class Block(NamedTuple):
    """An entry, or with no label the heading or legend between two. It runs on to the next block."""

    start: int
    body: int
    depth: int
    label: Label | None = None
    lent: Lent = _NOTHING
    cells: str = ""  # A row's body.


class Structure:
    def __init__(self, text: str, top: int, dates: Dates) -> None:
        self._text, self._dates, self._tree = text, dates, Tree(text, top, dates)
        self._prose = self._tree.prose
        self.blocks: list[Block] = []
        self.doubts: list[tuple[int, str]] = []
        self._parts: set[str] = set()  # The names of those under the last heading that opened a block.
        self._stamps: set[str] = set()  # Of the entries that a "Decision" heading opened.
        self._shared: int | None = None  # Where the last such heading opened several.
        roots = self._tree.roots
        self._visit(roots, Lent(), lead=(top, roots[0].start if roots else len(text)))

    def _visit(self, nodes: list[Node], lent: Lent, lead: tuple[int, int] | None = None) -> None:
        """`lead` is the text before them, whose bullets are entries unless headings are."""
        roles = self._tree.roles(nodes)
        if lead:
            headed = (
                role is Role.ENTRY or (role is not Role.ASIDE and (node.level > 1 or node.children))
                for node, role in zip(nodes, roles, strict=True)
            )
            self._lines(*lead, lent, bullets=not any(headed))
        steps = {
            Role.ENTRY: self._entry,
            Role.PART: self._part,
            Role.ASIDE: self._aside,
            Role.GROUP: self._group,
        }
        for node, role in zip(nodes, roles, strict=True):
            steps[role](node, lent)

    def _open(self, node: Node, label: Label | None = None, lent: Lent = _NOTHING, body: int = 0) -> None:
        self.blocks.append(Block(node.start, body or node.body, node.level, label, lent))
        self._parts, self._shared = set(), None

    def _group(self, node: Node, lent: Lent) -> None:
        is_the_files_name = node.level == 1 and not (re.search(r"\d", node.label.text) and node.is_a_period)
        if self.blocks or not is_the_files_name:
            self._open(node)
        if not is_the_files_name:
            month = labels.month_of(node.label.title)
            date = Found(0, 0, month) if month else node.label.found or lent.date
            if node.is_a_period and not node.label.found:
                date = self._dates.in_field(node.own) or date
            retired = standing.of_group(node.name) or lent.retired
            lent = Lent(date, retired, lent.topic or bool(date or retired) or not node.is_for_everything)
        self._visit(node.children, lent, lead=(node.body, node.own_end))

    def _aside(self, node: Node, lent: Lent) -> None:
        """People go on appending under whichever heading comes last."""
        self._open(node)
        lent = lent._replace(topic=True)
        if not node.named(labels.LEGEND):
            self._lines(node.body, node.own_end, lent, bullets=False)
        if not re.match("ex[ae]mpl", node.name):
            self._below(node, lent)

    def _entry(self, node: Node, lent: Lent) -> None:
        own = lent
        if node.children and (dated := node.date_below):
            own = lent._replace(date=dated.label.found)
        elif not node.label.found and (stamp := labels.stamp_of(node.own.partition("\n")[0], self._dates)):
            own = lent._replace(date=stamp.found)
        self._open(node, node.label, own)
        if not node.label.leads:
            self._appended(node, lent)
        self._below(node, lent)

    def _below(self, node: Node, lent: Lent) -> None:
        for child in node.children:
            if child.level <= 3 and self._tree.stands_alone(child):
                self._visit([child], lent)
            elif child.named(labels.OPENING_PART) and self._is_stamped(child) and not self._is_in_ours():
                self._part(child, lent)
            else:
                self._appended(child, lent)
                self._below(child, lent)

    def _is_stamped(self, node: Node) -> bool:
        stamp = labels.stamp_of(node.lines[0], self._dates) if node.lines else None
        return bool(stamp and (stamp.title or ":" in stamp.stamp))

    def _is_in_ours(self) -> bool:
        """Whether the last entry is as squadmem writes them. Whatever was typed into one stays in it."""
        last = self.blocks[-1]
        is_titled = last.depth < LINE and self._text.find("\n", last.start, last.body) < 0
        return is_titled and bool(
            (last.label and last.label.leads) or re.compile(IMPORTED).match(self._prose, last.body)
        )

    def _appended(self, node: Node, lent: Lent) -> None:
        """Agents add `[date time] - text` to the end of a file, under any heading."""
        if "\n[" in node.own and not self._is_in_ours():
            first = re.compile(r"\s*.*").match(self._prose, node.body)
            self._lines(first.end() if first else node.body, node.own_end, lent, only=r"\[[^\]]+\d:\d\d")

    def _part(self, node: Node, lent: Lent) -> None:
        lent, is_in_an_entry = lent._replace(topic=True), bool(self.blocks and self.blocks[-1].label)
        first = re.compile(_FIRST_WORDS).search(self._prose, node.body, node.own_end)
        is_stamped = self._is_stamped(node)
        opens = node.named(labels.OPENING_PART) and (
            not is_in_an_entry or node.name in self._parts or is_stamped
        )
        if opens and first:
            self._untitled(node, first, lent)
        elif opens or not is_in_an_entry:
            self._open(node)
            self._lines(node.body, node.own_end, lent)
        else:
            if first and self._shared is not None:
                self.doubts.append((self._shared, "these decisions share the sections below them"))
                self._shared = None
            # A stamp that starts a rationale dates it. Under the last part, it is most often a new entry.
            start = first.end() if first and not node.name.startswith("implementa") else node.body
            self._lines(start, node.own_end, lent, only=r"(?:[-*] +)?\[|\d")
        self._parts.add(node.name)
        if opens and not first:
            self._visit(node.children, lent)
        else:
            self._below(node, lent)

    def _untitled(self, node: Node, first: re.Match[str], lent: Lent) -> None:
        """An entry made only of parts takes its title, and often its date, from its first line."""
        label = labels.read(labels.without_bullet(first[0]), self._dates)
        self._open(node, label, lent, body=first.end())
        opened = len(self.blocks) - 1
        if label.leads:
            self._lines(first.end(), node.own_end, lent)
        self._stamps.update(block.label.stamp for block in self.blocks[opened:] if block.label)
        if len(self.blocks) > opened + 1:
            self._shared = node.start

    def _lines(self, start: int, end: int, lent: Lent, bullets: bool = False, only: str = "") -> None:
        """Stamped lines and a table's rows are entries, and so with `bullets` is every item of a list."""
        if not self._prose[start:end].strip():
            return
        rows = {} if only else self._rows(start, end, lent)
        in_a_legend = in_a_paragraph = False
        has_headlines = bullets and labels.is_a_headline(self._prose[start : start + 400].lstrip())
        for line in re.compile(r"(?m)^[^\s#>].*").finditer(self._prose, start, end):
            text = self._text[line.start() : line.end()]
            item, block = labels.without_bullet(text), rows.get(line.start())
            stamp = labels.stamp_of(text, self._dates) if re.match(only, text) else None
            if stamp and not (self._parts and stamp.stamp in self._stamps):  # Else it explains that decision.
                block, in_a_paragraph = Block(*line.span(), LINE, stamp, lent), item == text
            elif has_headlines and labels.is_a_headline(text):
                block, in_a_paragraph = Block(*line.span(), LINE, labels.read(text, self._dates), lent), True
            elif item == text:
                in_a_legend = bool(re.search(_BEFORE_A_LEGEND, text[-200:]))
            elif bullets and not (in_a_legend or in_a_paragraph) and self._is_an_item(item):
                block = Block(*line.span(), LINE, labels.read(item, self._dates), lent)
            if block:
                self.blocks.append(block)

    def _is_an_item(self, item: str) -> bool:
        continues = self.blocks and self.blocks[-1].label and labels.is_a_field(item)
        if continues and not re.match(r"(?i)\W*(?:decis|lesson)", item):
            return False
        is_a_link_within = re.fullmatch(r"\[[^\]]*\]\(#[^)]*\)\s*", item)
        return bool(slug(item)) and not (is_a_link_within or labels.is_placeholder(item))

    @cached_property
    def _titles(self) -> set[object]:
        return {name for node in self._tree.nodes for name in labels.short_names(node.label.title)}

    def _rows(self, start: int, end: int, lent: Lent) -> dict[int, Block]:
        """None from a table that only lists the entries below it."""
        rows = tables.entries(self._prose[start:end], self._dates)
        if not rows or 2 * sum(
            not self._titles.isdisjoint(labels.short_names(row.title)) for row in rows
        ) >= len(rows):
            return {}
        return {
            start + row.start: Block(
                start + row.start,
                start + row.end,
                LINE,
                labels.read(row.title, self._dates)._replace(leads=False),
                lent._replace(date=row.date or lent.date, topic=True),
                row.body,
            )
            for row in rows
        }
