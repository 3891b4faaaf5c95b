"""What in a failed command's output may be a symptom, and whether an entry quotes it."""

import re
from collections.abc import Callable

from squadmem.search import words
from squadmem.text import printable

_SIGNS = ("error", "exception", "fatal", "failed", "failure", "denied", "refused", "panic", "erro:", "err!")
_MOST_LINES, _LAST_LINES, _LONGEST = 6, 2, 300
_FEWEST_WORDS, _FILLER = 3, 0.75  # In a quotation, and what a word that tells nothing adds to it.
_LONGEST_VALUE = 4  # Words.
# What all errors say.
_ERROR_TALK = frozenset(
    """argument arguments assert assertion assertionerror assignable attribute attributeerror call
    callable cannot caused code command connection defined denied directory eacces enoent err erro
    error errors exception exist exists exit exited expected failed failure false fatal file find
    found got importerror info invalid keyerror last line missing module modulenotfounderror name
    named nameerror none nonetype null number object passed permission positional properties
    property read reading received recent referenceerror refused required resolve returned status
    string syntax syntaxerror token traceback true type typeerror unable undefined unexpected
    unknown value valueerror warn warning""".split()
)


def _line_at(text: str, at: int) -> str:
    start = max(0, at - _LONGEST // 2)
    return text[start:at].rpartition("\n")[2] + text[at : at + _LONGEST].partition("\n")[0]


def lines_of(output: str) -> list[str]:
    """The first and last that speak of an error, the one after the first, and those at either end."""
    lowered = output.encode("ascii", "replace").lower()  # Its positions are the text's.
    places = {
        at for sign in _SIGNS for at in (lowered.find(sign.encode()), lowered.rfind(sign.encode())) if at >= 0
    }
    if places:
        places |= {len(output) - len(output.lstrip()), output.find("\n", min(places)) + 1}
    lines = list(dict.fromkeys(_line_at(output, at) for at in sorted(places)))
    last = [line for line in output[-4 * _LONGEST :].split("\n") if line.strip()][-_LAST_LINES:]
    chosen = (*lines[: _MOST_LINES // 2], *lines[-_MOST_LINES // 2 :], *(line[:_LONGEST] for line in last))
    # A file in a trace is where it failed, and not how.
    bare = (re.sub(r"\S*[/\\]\S*\.\w+\S*", " | ", printable(line)) for line in chosen)
    return [line for line in dict.fromkeys(bare) if telling_part(line)]


def telling_part(line: str) -> str:
    whole = (word for chunk in line.split() for word in words.split(chunk)[0])
    return " ".join(
        word for word in whole if word not in _ERROR_TALK and not (word.isdigit() and len(word) < 3)
    )


def best_quotation(line: str, tokens: str, worth_of: Callable[[str], float]) -> tuple[float, str]:
    """The run of the line's words, as they stand in an entry too, that is worth most."""
    said, text, best = words.tokens(line).split(), f" {tokens} ", (0.0, "")
    codes = {
        code.lower() for code in re.findall(r"\b(?:E[A-Z]{5,}|[A-Z]+\d{3,}|(?:[A-Z][a-z]+){3,})\b", line)
    }
    for start in range(len(said)):
        run = _run_from(said, start, text)
        if len(run) > 1:
            run += _after_a_value(said, start + len(run), run, text)
        if (len(run) >= _FEWEST_WORDS or not codes.isdisjoint(run)) and any(map(worth_of, run)):
            best = max(best, (sum(max(worth_of(word), _FILLER) for word in run), " ".join(run)))
    return best


def _run_from(said: list[str], start: int, text: str) -> list[str]:
    end = start
    while end < len(said) and f" {' '.join(said[start : end + 1])} " in text:
        end += 1
    return said[start:end]


def _after_a_value(said: list[str], end: int, run: list[str], text: str) -> list[str]:
    """A message goes on after a name or a number that differs from one time to the next."""
    following = text.partition(f" {' '.join(run)} ")[2].split(None, 2 * _LONGEST_VALUE)[: 2 * _LONGEST_VALUE]
    rests = (_run_from(said, end + gap, f" {' '.join(following)} ") for gap in range(1, _LONGEST_VALUE + 1))
    return next((rest for rest in rests if len(rest) > 1), [])
