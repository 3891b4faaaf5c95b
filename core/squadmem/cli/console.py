"""Printing: data to stdout, messages to stderr, colour only on a terminal, and users' text always inert."""

import json
import os
import re
import sys
from collections.abc import Iterable

from squadmem.text import printable

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
Span = str | tuple[str, str]  # Text, or text and a style.


def colourful() -> bool:
    capable = os.environ.get("TERM", "dumb") != "dumb" or "WT_SESSION" in os.environ
    return capable and not os.environ.get("NO_COLOR") and sys.stdout.isatty()


def out(*spans: Span) -> None:
    """One line of data."""
    colour = colourful()
    pairs = [(span, "") if isinstance(span, str) else span for span in spans]
    print(
        "".join(
            f"\x1b[{_STYLES[style]}m{printable(text)}\x1b[0m" if style and colour else printable(text)
            for text, style in pairs
        )
    )


def out_lines(text: str, styles: Iterable[tuple[str, str]]) -> None:
    """A text whose lines take the style of the first prefix that they start with."""
    text = text.removesuffix("\n")
    if not colourful():
        out(text)
        return
    for line in text.split("\n"):
        out((line, next((style for prefix, style in styles if line.startswith(prefix)), "")))


def out_markdown(text: str) -> None:
    out_lines(text, [("## ", "cyan"), ("#", "bold")])


def out_diff(text: str) -> None:
    out_lines(text, [("--- ", "bold"), ("+++ ", "bold"), ("@@", "cyan"), ("+", "green"), ("-", "red")])


def out_json(value: object) -> None:
    """Characters that could act on a terminal are escaped, so the data stays exact."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    print(
        re.sub(
            "[\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]",
            lambda match: f"\\u{ord(match[0]):04x}",
            text,
        )
    )


def say(*messages: object) -> None:
    for message in messages:
        print(printable(str(message)), file=sys.stderr)


def progress_bar(done: int, total: int) -> None:
    """Shown on a terminal, and only for work that is long enough to wait for."""
    if total >= 1000 and (done % 64 == 0 or done == total):
        show_progress("files", done, total)


def show_progress(unit: str, done: int, total: int) -> None:
    if total and sys.stderr.isatty():
        bar = f"{'█' * (30 * done // total):░<30} {done:,}/{total:,} {unit}"
        print("\r" + (bar if done < total else " " * len(bar) + "\r"), end="", file=sys.stderr, flush=True)
