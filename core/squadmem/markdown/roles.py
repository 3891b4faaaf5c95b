"""A ledger's headings as a tree, and the role of each: an entry, a part of one, a group or an aside.

A role depends on the heading's own branch, on its undated siblings and on which names repeat. It never
depends on a dated sibling, so that adding an entry changes no other.
"""

import enum
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from squadmem.markdown import blocks, labels, standing, tables
from squadmem.markdown.dates import Dates
from squadmem.markdown.labels import Label

IMPORTED = r"\s*\*\*Source:\*\* `"
_SIGNATURE = r"(?mi)^(?:[-*] )?\**(?:status|author|by|why|por qu[eê]|decision|decis[ãa]o|contexto?)\**:"
_SAYS_WHAT_IT_IS = r"(?i)\W*(?:decision|decis[ãa]o|lesson|gotcha)\W*:"
_OF_A_SESSION = r"(?i)\b(?:session|sess[ãa]o|sprint|week|semana)\b"
_IN_BOLD = r"(?:~~)?\*\*[^*]+(?:[^:]\*\*(?!:)|$)"
_VERB = r"(?:use|usar|using|drop|adopt|adotar|keep|manter|no|not|never|always|nunca|sempre|nao|avoid|don|do)-"


class Role(enum.Enum):
    ENTRY = enum.auto()
    PART = enum.auto()  # Context, Decision, Rationale.
    GROUP = enum.auto()  # A month, a session, "Active Decisions".
    ASIDE = enum.auto()  # A legend, an overview.


class Node:
    def __init__(self, heading: blocks.Heading, label: Label, prose: str) -> None:
        self.start, self.body, self.level, _ = heading
        self.label, self._prose = label, prose
        self.own_end = len(prose)  # Where the next heading of any level starts.
        self.children: list[Node] = []

    @cached_property
    def own(self) -> str:
        """The prose between it and the next heading."""
        return self._prose[self.body : self.own_end].strip()

    @cached_property
    def lines(self) -> list[str]:
        """Those of its own that say something, and do not continue an item."""
        return [line for line in self.own.split("\n") if line.strip("-*_ ") and not line[0].isspace()]

    @cached_property
    def name(self) -> str:
        return labels.name_of(self.label.title)

    def named(self, pattern: str) -> bool:
        return not self.label.found and bool(re.fullmatch(pattern, self.name))

    @property
    def has_an_id(self) -> bool:
        """Such as ADR-2. A bare number also counts sections."""
        number = labels.number_of(self.label.title)
        return bool(number and number[0])

    @property
    def is_a_period(self) -> bool:
        title = re.sub(r"\(.*\)$", "", self.label.title[:200])  # Without a remark, such as (afternoon).
        return not title or bool(labels.month_of(title) or re.fullmatch(labels.PERIOD, self.name))

    @property
    def is_a_collection(self) -> bool:
        is_short = self.name.count("-") < 6 and not re.match(_VERB, self.name)
        return is_short and bool(re.search(labels.COLLECTION, self.name) or standing.of_group(self.name))

    @property
    def is_for_everything(self) -> bool:
        """A collection of no one subject, such as "Active Decisions"."""
        return self.is_a_collection and self.named(
            r"(?:(?:active|all|recent|key|decision|work)-)?\w+(?:-ativas)?"
        )

    @property
    def is_a_topic(self) -> bool:
        """A noun or two, where an entry would say something."""
        words = re.sub(r"-(?:and|e)-", "-", self.name).count("-") + 1
        is_short = words <= 2 and len(self.name) > 2 and not re.match(_VERB, self.name)
        return self.is_a_collection or self.is_a_period or is_short

    @property
    def says_something(self) -> bool:
        """As "Use Postgres" does, or a title that is longer than all those below it."""
        words = self.name.count("-")
        is_longest = words > 3 and all(2 * child.name.count("-") < words for child in self.children)
        return bool(re.match(_VERB, self.name)) or (is_longest and not self.is_a_collection)

    @property
    def date_below(self) -> "Node | None":
        """A date alone, as the first and only dated heading under an entry's title."""
        dated = [child for child in self.children if child.label.found]
        is_one = dated and dated == self.children[:1] and not dated[0].label.title and dated[0].level > 3
        return dated[0] if is_one and not self.label.found else None


class Tree:
    def __init__(self, text: str, top: int, dates: Dates) -> None:
        self.prose, self._dates = blocks.only_prose(text), dates
        self.nodes: list[Node] = []
        self.roots: list[Node] = []
        self._has_a_lead = bool(re.compile(r"\s*\w.*\n(?!=)").match(self.prose, top))
        above: list[Node] = []
        for heading, label in self._headings(text, top):
            if self.nodes:
                self.nodes[-1].own_end = heading.start
            self.nodes.append(node := Node(heading, label, self.prose))
            while above and above[-1].level >= node.level:
                above.pop()
            (above[-1].children if above else self.roots).append(node)
            above.append(node)

    def _headings(self, text: str, top: int) -> Iterator[tuple[blocks.Heading, Label]]:
        """A line over a short rule is seldom meant as a heading, and never inside an entry that we wrote."""
        in_ours, underlined = False, set(blocks.underlined(text, top))
        for heading in sorted([*blocks.headings(text, top), *underlined]):
            label = labels.read(heading.title, self._dates)
            if heading not in underlined:
                in_ours = label.leads
                yield heading, label
            elif not in_ours and (
                label.leads or heading.level == 1 or "----" in text[heading.start : heading.end]
            ):
                yield heading, label

    @cached_property
    def repeats(self) -> Counter[str]:
        return Counter(node.name for node in self.nodes if not node.label.found)

    def roles(self, siblings: list[Node]) -> list[Role]:
        """Each heading's own role, put right where its siblings show what such a heading is."""
        roles = {node: self._role(node) for node in siblings}
        parents = [node for node in siblings if node.children and node.level > 1 and not node.label.found]
        groups = [node for node in parents if roles[node] is Role.GROUP]
        if groups and 2 * sum(map(self._has_parts, parents)) > len(parents):
            roles |= {node: Role.ENTRY for node in groups if self._may_have_unusual_parts(node)}
        elif groups:
            entries = (node for node in parents if roles[node] is Role.ENTRY)
            roles |= {node: Role.GROUP for node in entries if self._only_introduces(node)}
        roles |= dict.fromkeys(self._foreword(roles), Role.ASIDE)
        found = list(roles.values())
        return [
            self._role_of_a_lone_part(node)
            if role is Role.PART and found[max(0, n - 1) : n + 2].count(Role.PART) == 1
            else role
            for n, (node, role) in enumerate(roles.items())
        ]

    def _foreword(self, roles: dict[Node, Role]) -> list[Node]:
        """Where a group such as "Entries" holds the entries, a heading or two before it say how to use it."""
        before: list[Node] = []
        for node, role in itertools.islice(roles.items(), 3):
            if role is Role.GROUP and node.children and node.is_for_everything:
                return before
            is_a_record = node.label.found or labels.number_of(node.label.title) or self._is_signed(node)
            if is_a_record or node.children or node.is_a_collection or re.match(_VERB, node.name):
                break
            before.append(node)
        return []

    def _may_have_unusual_parts(self, node: Node) -> bool:
        return not node.is_a_collection and not any(map(self.stands_alone, node.children))

    def _only_introduces(self, node: Node) -> bool:
        """Whether its own text may be no more than a word about the entries below."""
        if node.has_an_id or node.says_something or self._has_parts(node) or self._is_signed(node):
            return False
        return len(node.children) > 2 or (node.is_a_topic and len(node.own) < 200 and "\n\n" not in node.own)

    def _role(self, node: Node) -> Role:
        if (node.label.leads and not self._may_group(node)) or re.match(IMPORTED, node.own):
            return Role.ENTRY
        if node.level == 1:
            return self._role_of_a_title(node)
        if labels.is_placeholder(node.label.text) or node.named(f"{labels.LEGEND}|{labels.UNDECIDED}"):
            return Role.ASIDE
        if self._groups(node):
            return Role.GROUP
        if node.label.found:
            return Role.ENTRY
        is_a_refrain = self.repeats[node.name] >= 3 and not re.search(r"\d", node.label.text)
        if node.named(labels.PART) or (is_a_refrain and not self._is_signed(node)):
            return Role.PART
        is_an_empty_group = not node.own and not node.children and (node.is_a_collection or node.is_a_period)
        return Role.ASIDE if is_an_empty_group or node.named(labels.ASIDE) else Role.ENTRY

    def _may_group(self, dated: Node) -> bool:
        """Entries with dates of their own, added below a day's text, do not make it a group."""
        if not dated.children or (dated.own and all(child.label.leads for child in dated.children)):
            return False
        return dated.level == 1 or dated.is_a_period or not dated.own

    def _role_of_a_lone_part(self, node: Node) -> Role:
        if self.repeats[node.name] > 1 or node.named(labels.SURE_PART):
            return Role.PART
        return Role.ASIDE if node.named(labels.ASIDE + r"|status|next-\w+s|proximos-passos") else Role.ENTRY

    def _role_of_a_title(self, node: Node) -> Role:
        """A top heading is the file's name, unless it is one record with its parts."""
        if node.label.leads:
            return Role.GROUP if self._groups(node) else Role.ENTRY
        if len(self.roots) == 1 and all(child.label.leads for child in node.children):
            return Role.GROUP
        if re.search(labels.COLLECTION, node.name) and not labels.number_of(node.label.title):
            return Role.GROUP
        if node is not self.nodes[0] and not node.children and node.named(f"{labels.LEGEND}|{labels.ASIDE}"):
            return Role.ASIDE
        has_text = self._is_signed(node) or (node.own and not self._groups_lines(node))
        is_the_name = node is self.nodes[0] and not (self._has_a_lead and len(self.roots) > 1)
        return Role.ENTRY if self._is_one_record(node) or (has_text and not is_the_name) else Role.GROUP

    def _is_one_record(self, node: Node) -> bool:
        openers = [child.name for child in node.children if child.named(labels.OPENING_PART)]
        return self._has_parts(node) and 0 < len(openers) == len(set(openers))

    def _is_part(self, node: Node) -> bool:
        repeats = not node.label.found and self.repeats[node.name] > 1 and not self._is_signed(node)
        return node.named(labels.PART) or (repeats and not labels.number_of(node.label.title))

    def _has_parts(self, node: Node) -> bool:
        undated = [child for child in node.children if not child.label.found]
        leads = {child.label.title.partition(":")[0] for child in undated}
        spelt_out = len(leads) > 1 and all(re.fullmatch(labels.PART, labels.name_of(lead)) for lead in leads)
        parts = sum(map(self._is_part, undated))
        return spelt_out or (parts > 0 and 3 * parts >= len(undated))

    def _is_signed(self, node: Node) -> bool:
        """Whether a date, a status or an author stands under it, as under one entry."""
        return bool(self._dates.in_field(node.own) or re.search(_SIGNATURE, node.own))

    def stands_alone(self, node: Node) -> bool:
        """Whether a heading under an entry's is an entry too."""
        if node.label.found:
            return node.label.leads or not re.match(labels.AFTERTHOUGHT, node.name)
        first_lines = "\n".join(node.own[:1000].split("\n")[:6])
        top, _, _ = first_lines.partition("\n---")  # A date further down is a footer's.
        is_marked = node.has_an_id or self._dates.in_field(top) or re.match(IMPORTED, node.own)
        return bool(is_marked) and not self._is_part(node)

    def _groups(self, node: Node) -> bool:
        is_a_part = node.named(labels.PART) and not node.is_a_collection
        if is_a_part or node.has_an_id or re.match(_SAYS_WHAT_IT_IS, node.label.title):
            return False
        if node.children:
            return self._groups_headings(node)
        return not node.label.leads and self._groups_lines(node)

    def _groups_headings(self, node: Node) -> bool:
        if not node.label.leads and self._is_a_log([node, *node.children]):
            return True
        if node.date_below or self._has_parts(node):
            return False
        hold_their_own = 2 * sum(map(self.stands_alone, node.children)) > len(node.children)
        if node.is_a_period:
            return True
        if node.label.found:
            return not node.own and (hold_their_own or bool(re.search(_OF_A_SESSION, node.label.text)))
        if self._is_signed(node):
            return False
        return hold_their_own or node.is_a_collection or not (node.own or node.says_something)

    def _is_a_log(self, nodes: list[Node]) -> bool:
        """Whether their text starts with a stamped line, and most of it is such lines."""
        lines = [line for node in nodes for line in node.lines]
        if (
            not lines
            or not labels.stamp_of(lines[0], self._dates)
            or any(n.named(labels.SURE_PART) for n in nodes)
        ):
            return False
        stamped = sum(bool(labels.stamp_of(line, self._dates)) for line in lines)
        return stamped > 1 and (2 * stamped > len(lines) or not nodes[0].label.found)

    def _groups_lines(self, node: Node) -> bool:
        lines = node.lines
        if not lines or self._is_a_log([node]):
            return bool(lines)
        stamped = [line for line in lines if labels.stamp_of(line, self._dates)]
        if stamped[:1] == lines[:1] and (node.is_a_topic or (len(lines) == 1 and node.label.found)):
            return True
        if self._is_signed(node):
            return False
        if node.is_a_collection or labels.month_of(node.label.title):
            return bool(stamped) or self._is_a_list(node)
        return not node.label.found and node.level <= 2 and _is_a_list_of_statements(node)

    def _is_a_list(self, node: Node) -> bool:
        says_none = (
            node.is_for_everything and len(node.own) < 80 and re.match(r"(?i)\W*(?:no|nenhum)", node.own)
        )
        has_items = any(blocks.BULLET.match(line) or labels.is_a_headline(line) for line in node.lines)
        return bool(has_items or says_none or tables.entries(node.own, self._dates))


def _is_a_list_of_statements(node: Node) -> bool:
    """As against the reasons for one decision."""
    items = [labels.without_bullet(line) for line in node.lines if blocks.BULLET.match(line)]
    if (
        re.match(_VERB, node.name)
        or labels.number_of(node.label.title)
        or any(map(labels.is_a_field, items[:3]))
    ):
        return False
    if labels.is_a_headline(node.lines[0]):
        return node.is_a_topic and sum(map(labels.is_a_headline, node.lines)) > 1
    in_bold = [bool(re.match(_IN_BOLD, item)) for item in items]
    if blocks.BULLET.match(node.lines[0]) and 2 * sum(in_bold) > len(items):
        return node.name.count("-") < 6
    are_long = all(bold or len(item) > 50 for item, bold in zip(items, in_bold, strict=True))
    return are_long and len(items) == len(node.lines) and node.is_a_topic
