"""Cutting an entry into the passages that each get a vector."""

import math
import re

_WORDS, _MOST_PASSAGES = 60, 40
_MOST_CHARACTERS = _WORDS * _MOST_PASSAGES * 12
_LONGEST_WORD = 60  # Text without spaces is cut as if it had some.


def of(body: str) -> list[str]:
    """Of about equal length. A long text gives only its start."""
    text = re.sub(r"[*#`]+", "", body[:_MOST_CHARACTERS])
    words = re.findall(rf"\S{{1,{_LONGEST_WORD}}}", text)[: _WORDS * _MOST_PASSAGES]
    count = max(1, round(len(words) / _WORDS + 0.3))
    size = max(1, math.ceil(len(words) / count))
    return [" ".join(words[at : at + size]) for at in range(0, len(words), size)] or [""]


def titled(title: str, body: str) -> list[str]:
    """Each after the title, unless that is only the start of the body."""
    if body.lstrip().startswith(title.rstrip("…")[:30]):
        return of(body)
    return [f"{title[:300]}. {passage}" for passage in of(body)]
