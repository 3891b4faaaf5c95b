"""The items of a list, and which of them are still open."""

import re
from collections.abc import Iterator, Sequence

from squadmem.markdown import blocks, tables
from squadmem.text import fold, one_line, slug

_THINGS = (
    r"(?:(?:known|open|current|active|major|critical|outstanding|significant|immediate|pending|blocking) )*"
    r"(?:blocker|issue|problem|concern|risk|bug|question|task|bloqueio|problema|impedimento)s?"
)
_FOR_NOW = (
    r"(?:currently|yet|so far|right now|at (?:the moment|this (?:time|point|stage)|present)"
    r"|for (?:now|this \w+)|(?:for|in) phase \S+|identified|known|critical|grave|reported|found|open"
    r"|active|remaining|outstanding|blocking|atualmente|ainda|no momento|por (?:enquanto|ora)"
    r"|ate (?:agora|o momento)|(?:conhecid|identificad|ativ|abert)[oa]s?)"
)
_NONE = rf"(?:none|nothing|n/?a|nada|nenhuma?(?: {_THINGS})?|(?:no|sem|nao ha) {_THINGS}(?: or \w+)?)"
_DENIALS = {"none", "nothing", "n", "na", "nada", "nenhum", "nenhuma", "no", "sem", "nao"}
_A_REMARK = r"[*_]*(?:[.!;][*_]* | [—–(-])(?!.*\b(?:but|except|however|mas|exceto)\b)"
_NOTHING = rf"[\W_]*(?:{_FOR_NOW} )?{_NONE}(?: {_FOR_NOW})*(?:[\W_]*$|{_A_REMARK})"
_DONE = r"(?:resolved|fixed|done|closed|completed?|(?:resolvid|corrigid|concluid|feit|fechad)[oa]s?)"
_TAGGED = rf"[\[(]{_DONE}[\])]"
_SETTLED = (
    rf"\W{{0,4}}(?:\[x\]|[✅✔✓☑]|~~.+~~|{_TAGGED}|{_DONE}(?:[*_]*|,[^:]{{1,30}})(?::| [—–-]))|.*{_TAGGED}\W*$"
)
_WAS_SETTLED = (
    r"(?!.*\b(?:but|however|not|if|once|until|when|still|part\w*|tempor\w*|for now"
    r"|mas|nao|se|ainda|parci\w*)\b)"
    r".*(?:\b(?:was|were|has been|foi|foram)| [—–-]) "
    r"(?:resolved|fixed|(?:resolvid|corrigid)[oa]s?) (?:by|via|com)\b"
)
# A bullet that describes the heading above it, as against one more item with a label.
_A_DETAIL = (
    r"(?i)[-*+] \*\*(?:issue|problem|status|severi|priori|impact|descri|loca|file|arquivo|symptom"
    r"|sintoma|caus|root|what|where|erro|risk|risco|owner)[^*\n]{0,12}(?::\*\*|\*\*:)"
)


def every(text: str) -> tuple[str, ...]:
    """A list's items. A lone "none" or dash is an empty list."""
    found = [item for lines in _item_lines(text) if (item := "\n".join(lines).strip())]
    return () if len(found) == 1 and says_nothing(found[0]) else tuple(found)


def says_nothing(text: str) -> bool:
    said = fold(one_line(text[:300]))
    may_deny = not _DENIALS.isdisjoint(slug(said, 30).split("-")[:2])  # The pattern is slow to compile.
    return not text.strip("—–-* \n") or (may_deny and text[0] != "|" and bool(re.match(_NOTHING, said)))


def _item_lines(text: str) -> list[list[str]]:
    """An indented line continues the item before it, as does a wrapped bullet."""
    found: list[list[str]] = []
    wrapping = False
    for line in text.split("\n"):
        bullet = blocks.BULLET.match(line)
        if bullet:
            found.append([line[bullet.end() :]])
            wrapping = True
        elif found and (not line.strip() or line[0] in " \t" or wrapping):
            found[-1].append(re.sub(r"^(?: {1,2}|\t)", "", line))
            wrapping = wrapping and bool(line.strip())
        else:
            found.append([line])
    return found


def still_open(text: str) -> tuple[str, ...]:
    """Without what is ticked or struck out, "None", and the headings and lead-ins that only sort the rest."""
    found = (item for title, body in _sub_sections(text) for item in _under(title, body))
    return tuple(item for item in found if not says_nothing(item) and not _is_settled(item))


def _is_settled(item: str) -> bool:
    line = item[:500].partition("\n")[0]
    is_marked = not line[:1].isalpha() or any(mark in line for mark in "[(:—–-")
    says_how = re.search("solv|fixed|corrigid", line) and re.match(_WAS_SETTLED, fold(one_line(item[:500])))
    return bool(says_how or (is_marked and re.match(_SETTLED, fold(line))))


def _sub_sections(text: str) -> Iterator[tuple[str, str]]:
    found = [one for one in blocks.headings(text) if text[one.start] == "#"] if "#" in text else []
    ends = [one.start for one in found] + [len(text)]
    yield "", text[: ends[0]]
    for one, end in zip(found, ends[1:], strict=True):
        yield one.title, text[one.end : end].strip()


def _under(title: str, body: str) -> Iterator[str]:
    if title and (_is_settled(title) or re.search(rf"\b{_DONE}\b", fold(title))):
        return
    is_a_list = re.match(r"[-*+] |\d+\. |\|", body) and not re.match(_A_DETAIL, body)
    if title and not is_a_list and not says_nothing(body):
        yield f"{title}: {one_line(body)}"  # The heading is the item, and the text describes it.
        return
    if not body or (body.startswith("- ") and "|" not in body):  # As squadmem writes it.
        yield from every(body)
        return
    at = 0
    for table in tables.find(body):
        yield from _without_lead_ins(body[at : table.start] + "\n- ")
        for _, _, cells in table.rows:
            if not any(re.fullmatch(rf"\W*{_DONE}\W*|✅.*|~~.*", fold(cell)) for cell in cells):
                yield " — ".join(cell for cell in cells if cell.strip("-—"))
        at = table.end
    yield from _without_lead_ins(body[at:])


def _without_lead_ins(text: str) -> tuple[str, ...]:
    if not text.startswith("- "):
        text = re.sub(
            r"(?m)^(?![-*+•] |\d+[.)] |\s).*:\**[ \t]*\n(?=\s*(?:[-*+] |\d+\. |\Z))", "", text + "\n"
        )
    return every(text)


def bullets(values: Sequence[str]) -> str:
    return "\n".join("- " + re.sub(r"\n(?=.)", "\n  ", value) for value in values)
