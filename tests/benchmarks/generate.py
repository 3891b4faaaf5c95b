"""A realistic workspace of any size: python tests/benchmarks/generate.py FOLDER ENTRIES [SEED]

Seven in ten entries are in ledgers and the rest are notes. Each is about 1 KB of Zipf-distributed words.
"""

import datetime as dt
import itertools
import random
import sys
from pathlib import Path

from squadmem.model import Who
from squadmem.operations.new_plan import NewPlan
from squadmem.store import Store

_COMMON = "the of to and a in is that for it de que o para com não uma on with as".split()
_SYLLABLES = [c + v for c in "b c d f g l m n p r s t v br ch pl tr st".split() for v in "aeiou"]
_ENDINGS = ["", "", "", "", "s", "ed", "ing", "ção", "ções", "ar", "mento", "er"]
_CATEGORIES = ("facts", "decisions", "patterns", "preferences", "events")
BIG_SQUAD, LEDGER_SQUAD = "time0/big", "time0/ledger"


class Writer:
    def __init__(self, seed, size=60_000):
        self.random = rng = random.Random(seed)
        made = (
            "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 3))) + rng.choice(_ENDINGS) for _ in range(size)
        )
        self.words = [*_COMMON, *dict.fromkeys(made)]
        self.weights = list(itertools.accumulate(1 / (rank + 2.7) for rank in range(len(self.words))))

    def pick(self, count):
        return self.random.choices(self.words, cum_weights=self.weights, k=count)

    def sentence(self, count=None):
        words = self.pick(count or self.random.randint(8, 18))
        if self.random.random() < 0.1:
            a, b = self.pick(2)
            words.append(
                self.random.choice(
                    [f"ACM-{self.random.randint(1, 9999)}", f"`{a}{b.title()}()`", f"/api/{a}/{b}"]
                )
            )
        text = " ".join(words)
        return text[0].upper() + text[1:] + "."

    def body(self):
        return "\n\n".join(
            label + " ".join(self.sentence() for _ in range(n))
            for label, n in (("", 4), ("**Why:** ", 3), ("**History:** ", 4))
        )

    def day(self):
        return dt.date.today() - dt.timedelta(self.random.randint(0, 365))

    def ledger(self, count):
        entries = (
            f"## {day} — {self.sentence(6)[:-1]}\n\n{self.body()}\n"
            for day in sorted(self.day() for _ in range(count))
        )
        return "# Ledger\n\n" + "\n".join(entries)

    def queries(self, count):
        """Keywords, questions, typos and unfinished words, drawn like the text."""
        rng = self.random
        for n in range(count):
            words = (
                self.pick(8)
                if n % 4 == 1
                else [w for w in self.pick(30) if w not in _COMMON][: rng.randint(1, 3)]
            )
            if n % 4 == 2:
                at = rng.randrange(len(words[0]) - 1)
                words[0] = words[0][:at] + words[0][at + 1] + words[0][at] + words[0][at + 2 :]
            if n % 4 == 3:
                words[-1] = words[-1][: rng.randint(2, 5)]
            yield " ".join(words)


def generate_wide(root, seed=1):
    """1,000 Squads in Times of 50, with six entries each but for the 90 KB ledger, and 300 plans."""
    writer = Writer(seed)
    names = [f"time{1 + n // 50}/squad{n}" for n in range(999)]
    _write_squad(root, writer, LEDGER_SQUAD, (90, 5, 5))
    for name in names:
        _write_squad(root, writer, name, (3, 2, 1))
    store = Store.at(root, Who("script"))
    for n in range(300):
        phases = tuple(writer.sentence(3) for _ in range(3))
        store.apply(NewPlan(f"plan{n}", phases, names[3 * n]))
    return writer


def _write(root, path, text):
    Path(root, path).parent.mkdir(parents=True, exist_ok=True)
    Path(root, path).write_text(text, encoding="utf-8")


def _write_squad(root, writer, name, counts):
    for owner in (name, name.partition("/")[0]):
        _write(root, f"times/{owner}/CLAUDE.md", f"# {owner}\n\n{writer.body()}\n")
    sections = "".join(
        f"\n## {title}\n\n{mark}{writer.sentence()}\n"
        for title, mark in (("Status", ""), ("In progress", "- "), ("Next focus", ""))
    )
    _write(root, f"times/{name}/memory/STATE.md", f"# STATE\n\n**Last session:** {writer.day()}\n{sections}")
    for file, count in zip(("memory/decisions.md", "memory/journal.md", "gotchas.md"), counts, strict=True):
        _write(root, f"times/{name}/{file}", writer.ledger(count))


def generate(root, entries, seed=1):
    """Squads hold 90 entries, but for one with a 90 KB ledger and, from 10,000 up, one with 2,000."""
    writer = Writer(seed)
    plan = {LEDGER_SQUAD: (90, 5, 5)} | ({BIG_SQUAD: (2000, 5, 5)} if entries >= 10_000 else {})
    rest = entries * 7 // 10 - sum(map(sum, plan.values()))
    plan |= {f"time{1 + n // 10}/squad{n}": (45, 30, 15) for n in range(round(rest / 90))}
    for name, counts in plan.items():
        _write_squad(root, writer, name, counts)
    for n in range(entries * 3 // 10):
        title, day = writer.sentence(5)[:-1].replace("`", ""), writer.day()
        accesses, tags = writer.random.choice([0, 0, 0, 1, 2, 8]), ", ".join(writer.pick(2))
        header = f"---\ntitle: {title}\ncreated: {day}\naccess_count: {accesses}\ntags: [{tags}]\n---\n"
        _write(root, f"knowledge/{_CATEGORIES[n % 5]}/note-{n}.md", f"{header}\n{writer.body()}\n")
    return writer


if __name__ == "__main__":
    generate(sys.argv[1], *map(int, sys.argv[2:]))
