"""What a ledger's heading or stamped line says: its date, its title, and what kind of name that is."""

import datetime as dt
import re
from typing import NamedTuple

from squadmem.markdown import blocks
from squadmem.markdown.dates import MONTHS, Dates, Found
from squadmem.text import one_line, slug

_SEPARATORS = " \t—–-:|·,"
_BRACKETS = (("[[", "]]"), ("(", ")"), ("[", "]"), ("**", "**"), ("**", ":**"), ("`", "`"), ("_", "_"))
_DEADLINE = r"(?i)\b(?:by|until|till|before|after|due|deadline:?|até|antes de|depois de|após|prazo:?) $"
_IN_A_SENTENCE = r"(?i)\w (?:on|of|from|since|for|in|em|de|desde|para) $"
_DATED_BY = r"(?i)\W*\b(?:added|decided|updated|dated?|adicionad[oa]|decidid[oa]|data)(?: on| em)?$"

# The rest are matched against `name_of` a title.
PERIOD = (
    r"(?:\w+-)?(?:session|day|week|month|sprint|phase|entry|version|versao|"
    r"sessao|dia|semana|mes|fase|entrada|q[1-4])s?"
    r"(?:-(?:of|on|de|do|em|\d+\w?))*|(?:mon|tues|wednes|thurs|fri|satur|sun)day|\w+-feira|sabado|domingo"
    r"|\d{4}(?:-q[1-4])?"
)
COLLECTION = (
    r"(?:^|-)(?:decisions|decisoes|adrs|lessons|licoes|learnings|aprendizados|gotchas|armadilhas|pitfalls"
    r"|mistakes|erros|(?:anti-?)?patterns|padroes|entries|entradas|records|registros?|notes|notas|log"
    r"|changelog|devlog|journal|diario|history|historico|wisdom|insights)(?:-|$)"
)
LEGEND = (
    r"(?:(?:new|entry|decision|adr|record|lesson|gotcha|status|bloco|the)-){0,2}"
    r"(?:template|format|formato|modelo|legend|legenda|examples?|exemplos?|index|indice)"
    r"(?:(?:-(?:for|de|para|of|d[ao]s?))?(?:-(?:an?|each|new|cada|nov[ao]s?))?"
    r"-(?:adrs?|entry|entries|entradas?|decis\w+|registros?|lessons?))?"
    r"|how-to-(?:use|add|read|write|update)(?:-(?:this|an?-(?:new-)?(?:entry|decision|lesson)|entries).*)?"
    r"|como-(?:usar|adicionar|registrar)(?:-est[ea].*)?|(?:table-of-)?contents|sumario|toc|quick-reference"
)
ASIDE = (
    r"overview|visao-geral|about(?:-this-\w+)?|sobre|purpose|proposito|introduction|introducao|governance"
    r"|(?:future|upcoming)-(?:\w+-)?(?:planning|plans|work|considerations|improvements)|to-?dos?|backlog"
    r"|(?:decision-)?summary(?:-table)?|resumo|references|referencias|related-links|see-also|veja-tambem"
)
UNDECIDED = r"(?:pending|open)-(?:decisions|questions)|decisoes-(?:pendentes|em-aberto)"
# Parts that may open an entry which has no title of its own, and parts that only continue one.
OPENING_PART = (
    r"(?:the-|a-|o-)?(?:decision|decisao|context|contexto|problem|problema|symptoms?|sintomas?|issue|mistake)"
    r"|context-and-problem-statement"
)
SURE_PART = OPENING_PART + (
    r"|rationale|reason(?:s|ing)?|why(?:-not.*)?|motivos?|por-?que|justifica\w+|racional|(?:\w+-)?consequen\w+|implica\w+"
    r"|(?:considered-|rejected-|other-|outras-)?(?:alternatives?|alternativas?)(?:-\w+(?:ed|adas))?"
    r"|decision-(?:outcome|drivers)|implementa\w+(?:-(?:details|notes|plan))?|(?:root-)?causes?|causa(?:-raiz)?"
    r"|(?:the-|a-)?(?:fix|solution|solucao|correcao|workaround)"
)
PART = SURE_PART + (
    r"|status|situacao|estado|dat[ae]|background|motivation|motivacao|impacto?s?|trade-?offs?|pros(?:-.*)?|cons"
    r"|(?:considered-)?(?:options|opcoes)(?:-\w+(?:ed|adas))?|outcome|results?|resultados?|details"
    r"|detalhes(?:-de-\w+)?|(?:the-|a-)?(?:lesson|licao|rule|regra)|resolution|prevention|done|feito|goals?"
    r"|what(?:-(?:happened|changed|i-\w+|we-\w+|was-done))?|objective|objetivos?|changes|next(?:-steps|-actions)?"
    r"|proximos-passos|files(?:-\w+)?|verification|evidence|follow-?ups?|related|summary|resumo"
    r"|references|referencias|notes|notas"
)
AFTERTHOUGHT = r"(?:update[ds]?|edit|revis\w+|amend\w+|addendum|atualiza\w+|adendo|correc\w+)(?:-|$)"
_PLACEHOLDER = (
    r"\W*(?:(?i:yyyy|aaaa|dd)[-/](?i:mm)|(?i:date|data)[*\]>}]+ +[—–|-]|ADR-[XN]{2,}"
    r"|[\d :\]-]*Log of updates made)"
)
_NUMBERED = (
    r"(?i)\W*(?:(adr|dec|decision|decis[ãa]o|d|g|l|gotcha|lesson|li[çc][ãa]o|[a-z]{1,5}(?=-))"
    r"[ _#-]{0,2}0*(\d+)|#?0*(\d{1,4})(?=[.):\]]| [—–-]))\b"
)


class Label(NamedTuple):
    text: str
    found: Found | None
    title: str
    leads: bool = False  # Its date comes first, so it is surely the entry's own.

    @property
    def stamp(self) -> str:
        """Its date and time, as they are written."""
        return self.text[self.found.start : self.found.end] if self.found else ""


def name_of(title: str) -> str:
    """A title's words, without its numbering, emoji, tags or remarks."""
    plain = re.sub(r":[a-z_+-]+:|\[[^\]]*\](?!\()|\(.*|\d\ufe0f?\u20e3", "", title[:200])
    return re.sub(r"^(?:\d{1,2}-)+(?=[a-z])", "", slug(plain) or slug(title))


def number_of(title: str) -> tuple[str, int] | None:
    """The "ADR-002" or "2." that starts a title, as its letters and its number."""
    match = re.match(_NUMBERED, title[:40])
    return ((match[1] or "").lower(), int(match[2] or match[3])) if match else None


def short_names(title: str) -> set[object]:
    """What an index may call an entry: its number, or the start of its words."""
    plain = re.sub(r"\]\([^)]*\)", "", title[:300])
    number = number_of(plain)
    return {slug(without_number(plain), 25), *(number[1:] if number else ())}


def without_number(title: str) -> str:
    number = re.match(_NUMBERED, title[:40])
    return title[number.end() :] if number else title


def is_only_a_number(title: str) -> bool:
    return bool(re.fullmatch(r"(?i)\W*(?:adr|decision|decis[ãa]o|entry|entrada|d)?\W*\d+\W*", title))


def without_bullet(line: str) -> str:
    bullet = blocks.BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def stamp_of(line: str, dates: Dates) -> Label | None:
    """For a line that starts with a date, and is not the one that Roo puts at the top of each file."""
    label = read(without_bullet(line), dates) if re.match(r"[^|].{0,30}?\d", line) else None
    if label and label.found and re.fullmatch(r"\*\*\W*[\w-]*\d+[^:*]*\*\*\W*", line):  # **007 — 2026-05-26**
        return label._replace(title=label.title.strip("*\\" + _SEPARATORS), leads=True)
    return label if label and label.leads and not is_placeholder(label.title) else None


def is_a_headline(line: str) -> bool:
    """A statement in bold that starts a paragraph, where others would put a heading."""
    bold = re.match(r"\*\*([^*]{15,300}[^:*])\*\*(?!:)", line)
    return bool(bold and bold[1].count(" ") > 2 and ":" not in bold[1][:20])


def is_a_field(line: str) -> bool:
    """Such as "**Why:** it is cheaper"."""
    field = re.match(r"[*_]*(?:\W ?)?([^\W\d][\w /'’()-]{1,30}?)[*_]* ?:", line)
    return bool(field and re.fullmatch(PART + "|by|author|autor", slug(field[1])))


def read(text: str, dates: Dates) -> Label:
    found = dates.find(text)
    if not found:
        return Label(text, None, one_line(text))
    before, after = text[: found.start], text[found.end :]
    if not before and after.startswith(" — ") and found.date:  # As squadmem writes it.
        return Label(text, found, one_line(after[3:]), leads=True)
    is_an_example = before.count("`") % 2 and re.search(r"\w", before)  # In code, and no stamp.
    if is_an_example or re.search(_DEADLINE, before):
        return Label(text, None, one_line(text))
    leads = not re.search(r"[^\W_]", before)
    in_a_sentence = re.search(_IN_A_SENTENCE, before) and not re.fullmatch(PERIOD, slug(before))
    if not found.date or (in_a_sentence and not re.search(_DATED_BY, before.rstrip())):
        return Label(text, found, one_line(text), leads)
    return Label(text, found, _joined(*_unwrapped(before, after)), leads)


def _unwrapped(before: str, after: str) -> tuple[str, str]:
    """The two sides of a date, without the marks that were only around it."""
    if before.count("(") > before.count(")") and (word := re.search(_DATED_BY, before.rstrip())):
        before = before[: word.start()] + "(" * word[0].count("(")
    for opening, closing in _BRACKETS * 2:
        if before.rstrip().endswith(opening) and after.lstrip().startswith(closing):
            before, after = before.rstrip().removesuffix(opening), after.lstrip().removeprefix(closing)
    return one_line(before), one_line(after)


def _joined(before: str, after: str) -> str:
    rest = re.sub(r"^(?:--?|[—–:|·,]) ?", "", after)
    if before.endswith(("(", "[", "**", "~~")):  # "(2026-11-01, Backend)"
        return before + rest
    kept = before.rstrip(_SEPARATORS)
    if not slug(kept) or (re.fullmatch(PERIOD, slug(kept)) and not re.search(r"\d", kept) and rest):
        after = re.sub(r"^\([^()]*\) ?(?=[—–:|·-] ?\S)", "", after)  # A remark, such as (noite).
        return re.sub(r"^(?:--?|[—–:|·,]) ?", "", after)
    if not rest:
        return kept
    if after[0] in ")]:,":
        return kept + after
    return f"{kept} {after}" if rest != after else f"{before} {after}"


def month_of(title: str) -> dt.date | None:
    """The first day of the month that is the whole title, as in "May 2026" or "2026-05"."""
    words = [word for word in name_of(title).split("-") if word not in ("de", "of")]
    years = [word for word in words if re.fullmatch(r"(?:19|20)\d\d", word)]
    if len(words) != 2 or len(years) != 1:
        return None
    other = words[1 - words.index(years[0])]
    month = int(other) if re.fullmatch(r"\d\d", other) else MONTHS.get(other, 0)
    return dt.date(int(years[0]), month, 1) if 1 <= month <= 12 else None


def is_placeholder(text: str) -> bool:
    """Whether a heading or a line shows the form of an entry, instead of being one."""
    return bool(re.match(_PLACEHOLDER, text))
