"""Markdown as Rich renders it, changed so that no word is hidden and no link acts by itself."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, TableElement
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from squadmem.markdown import blocks
from squadmem.text import printable

WIKI = "wiki:"
_LINKS = r"(\[\[[^\[\]\n]{1,200}\]\]|https?://[^\s<>]{1,2000}(?<![.,;:!?)]))"
_OUR_COMMENT = r"\n<!-- squadmem:\w+ (?:c[0-9a-f]{8} )+-->"  # Checksums, which tell a reader nothing.
_CHUNK = 2000
# With HTML on, Rich would drop `<id>` and all else that looks like a tag.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).disable("reference")


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        from squadmem_tui.widgets.syntax import coloured

        yield Padding(coloured(str(self.text).rstrip(), self.lexer_name), (0, 1), style="resting")


class _Table(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            for column in table.columns if isinstance(table, Table) else ():
                column.overflow = "fold"
            yield table


class _Markdown(Markdown):
    elements = Markdown.elements | {
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
        "table_open": _Table,
    }

    def __init__(self, source: str) -> None:
        super().__init__("")
        self.parsed = _parse(source)


def _parse(source: str) -> list[Token]:
    tokens = _PARSER.parse(source)
    for token in tokens:
        token.children = token.children and list(
            _inline([child for child in token.children if child.type != "text" or child.content])
        )
    return tokens


def _inline(tokens: list[Token]) -> Iterator[Token]:
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.type == "softbreak" and following and following.type == "strong_open":
            yield Token("hardbreak", "br", 0)  # A run of `**Field:** value` lines is meant as lines.
        elif token.type == "text":
            yield from _with_links(token.content)
        else:
            yield token


def _with_links(text: str) -> Iterator[Token]:
    plain_then_link = re.split(_LINKS, printable(text))
    for n, piece in enumerate(plain_then_link):
        if n % 2 == 0:
            yield Token("text", "", 0, content=piece)
            continue
        target = WIKI + re.split(r"[|#]", piece[2:-2])[0].strip() if piece.startswith("[[") else piece
        yield Token("link_open", "a", 1, attrs={"href": target})
        yield Token("text", "", 0, content=piece)
        yield Token("link_close", "a", -1)


def links(source: str) -> list[str]:
    children = (child for token in _parse(source[:100_000]) for child in token.children or ())
    return list(dict.fromkeys(str(child.attrs["href"]) for child in children if child.type == "link_open"))


def chunks(source: str) -> Iterator[Markdown | Text]:
    """The text in pieces that each render in a few milliseconds."""
    pending = ""
    for block in blocks.paragraphs(re.sub(_OUR_COMMENT, "", printable(source))):
        if pending and (len(block) > 4 * _CHUNK or (len(pending) > _CHUNK and not block.startswith(" "))):
            yield from (_Markdown(pending), Text())
            pending = ""
        if len(block) <= 4 * _CHUNK:
            pending += block + "\n\n"
            continue
        for piece in re.findall(rf"(?s).{{1,{_CHUNK}}}(?:\n|\Z)|.{{1,{_CHUNK}}}", block):
            yield Text(piece.removesuffix("\n"), overflow="fold")
        yield Text()
    if pending:
        yield _Markdown(pending)
