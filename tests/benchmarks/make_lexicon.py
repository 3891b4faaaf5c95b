"""Makes the search's word list again. It needs pyspellchecker 0.9.1."""

import math

from spellchecker import SpellChecker

from squadmem.search import lexicon
from squadmem.text import fold

NEVER_SEEN = 50  # The count that pyspellchecker gives a word which only a dictionary has.

if __name__ == "__main__":
    bands = {}
    for language in ("en", "pt"):
        counts = SpellChecker(language=language).word_frequency
        for word, count in counts.items():
            if count > NEVER_SEEN and (folded := fold(word)).isascii() and folded.isalpha():
                band = min(9, max(1, round(2 * math.log10(count / counts.total_words * 1e9)) - 4))
                bands[folded] = max(band, bands.get(folded, 0))
    with open(lexicon.FILE, "w", encoding="ascii", newline="\n") as file:
        file.writelines(f"{word} {band}\n" for word, band in sorted(bands.items()))
