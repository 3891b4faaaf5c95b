"""What the palette shows of the selected offer."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text
from textual.strip import Strip

from squadmem.markdown import blocks
from squadmem.model import Hit, Marks, State
from squadmem.text import stretches
from squadmem_tui.widgets.markdown import chunks
from squadmem_tui.widgets.spans import inline, labelled, marked, spans

Marker = Callable[[str], Marks]
_NEAR_THE_START = 400  # Characters. A text whose best passage is further in is shown from there.


class _Marked(NamedTuple):
    text: RenderableType
    marks: Marker

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        match = console.get_style("match")
        for text, style, _ in console.render(self.text, options):
            for piece, is_a_match in stretches(text, self.marks(text)):
                yield Segment(piece, (style + match if style else match) if is_a_match else style)


def has_a_match(line: Strip) -> bool:
    return any(part.style and part.style.bold and part.style.underline for part in line)


def of_hit(hit: Hit, marks: Marker | None) -> Iterator[RenderableType]:
    memory = hit.memory
    facts = (memory.kind, memory.squad, memory.date, memory.by and f"by {memory.by}")
    yield marked(memory.title, hit.title_marks, "title")
    yield spans((" · ".join(str(fact) for fact in facts if fact), "muted"))
    if why := hit.out_of_force:
        yield spans((f"It is {why}.", "warning"))
    if hit.original:
        yield spans(
            ("It is shortened, and was found by: ", "warning"), marked(hit.snippet, hit.snippet_marks)
        )
    yield Text()
    for chunk in chunks(_from_its_best_passage(hit)):
        yield _Marked(chunk, marks) if marks else chunk


def _from_its_best_passage(hit: Hit) -> str:
    body = hit.memory.body
    if body.startswith("# "):  # The title is shown already.
        body = body.partition("\n")[2].strip()
    start = hit.snippet_marks[0][0] if hit.snippet_marks else 0
    words = hit.snippet[start:].strip("…").split()
    at = next((found for count in (3, 1) if (found := body.find(" ".join(words[:count]))) >= 0), 0)
    if at < _NEAR_THE_START:
        return body
    *_, last = blocks.paragraphs(body[: at + 1])
    return "…\n\n" + body[max(0, body.rfind(last.rstrip(), 0, at + 1)) :]


def of_place(name: str, state: State | None) -> Iterator[RenderableType]:
    yield from (spans((name, "title")), Text())
    if state and state != State():
        yield labelled((label, inline(text)) for label, text in state.in_brief())
    else:
        yield spans(("Enter goes there.", "muted"))


def of_command(name: str, keys: str, tooltip: str) -> Iterator[RenderableType]:
    yield from (spans((name, "title"), "  ", (keys, "key")), Text(), spans(tooltip))
