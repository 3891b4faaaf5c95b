"""A file's bytes as text, and changed text as bytes that keep the encoding, mark and line ends."""

from typing import NamedTuple

import webencodings

from squadmem.errors import UnreadableError
from squadmem.text import lines, newlines

_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")


class Document(NamedTuple):
    text: str = ""  # Every line ends in \n here.
    raw: str = ""
    encoding: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """The bytes of this file once it holds `text`. Unchanged lines keep their own line ends."""
        if "\r" in self.raw:
            text = self._with_line_ends(text)
        return self.mark + text.encode(self.encoding)

    def _with_line_ends(self, text: str) -> str:
        from squadmem.markdown.lines import hunks

        kept, new = lines(self.raw), lines(text)
        usual_end = _usual_line_end(self.raw)
        for hunk in reversed(hunks(lines(self.text), new)):
            changed = new[hunk.new_start : hunk.new_end]
            kept[hunk.old_start : hunk.old_end] = [line.replace("\n", usual_end) for line in changed]
        return "".join(kept)


def _usual_line_end(raw: str) -> str:
    both = raw.count("\r\n")
    counts = {"\r\n": both, "\n": raw.count("\n") - both, "\r": raw.count("\r") - both}
    return max(counts, key=lambda end: counts[end])


def decode(data: bytes | None, path: str) -> Document:
    """A missing file reads as an empty one."""
    if not data:
        return Document()
    refusal = UnreadableError(path, "not UTF-8, so it is neither read nor written", "Save it as UTF-8.")
    try:
        raw, encoding = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError:
        raise refusal from None
    if "\0" in raw[:8]:  # UTF-16 without its mark is valid UTF-8, and would read as nonsense.
        raise refusal
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    return Document(newlines(raw), raw, encoding.name, mark)
