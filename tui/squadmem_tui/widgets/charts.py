"""Numbers as pictures, in block characters."""

import math
from collections.abc import Sequence

from rich.text import Text

from squadmem_tui.widgets.spans import spans

_BLOCKS = " ▁▂▃▄▅▆▇█"


def column(count: int, highest: int, rows: int) -> str:
    """A bar's cells, from the top down. Any count above none shows."""
    eighths = math.ceil(8 * rows * count / highest) if count else 0
    return "".join(_BLOCKS[max(0, min(8, eighths - 8 * row))] for row in reversed(range(rows)))


def sparkline(counts: Sequence[int], highest: int) -> Text:
    return spans(*((column(count, highest, 1), "good") if count else ("·", "faint") for count in counts))
