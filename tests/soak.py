"""Trials that the tests run short and `benchmarks/long_runs.py` runs at full size."""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter

from support import Space, clones

_CLOSER = """
import sys
from squadmem.cli.main import main
root, name, closes = sys.argv[1:]
for n in range(int(closes)):
    words = ["decay", "--apply", "--preset", ("agressivo", "conservador")[n % 2]] if name == "decay" else [
        "close", "web", "--status", f"{name} {n}", "--decision", f"{name} {n}", "why"]
    assert main(["--root", root, *words]) == 0
"""


def rival_closes(space, processes, closes):
    """Processes close one Squad while decay runs back and forth. Gives how many entries are there."""
    for age in range(5, 30):
        space.note(f"facts/n{age}", age)
    names = [f"writer{n}" for n in range(processes)]
    running = [
        subprocess.Popen(
            [sys.executable, "-c", _CLOSER, space.root, name, str(closes)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        for name in (*names, "decay")
    ]
    for process in running:
        said = process.communicate()[1]
        assert process.returncode == 0, said
    titles = space.titles("web", "--kind", "decision")
    files = b"".join(space.files().values()).decode()
    statuses = re.findall(r"(?:## Status\n\n|Was the status:\*\* )(writer.*)", files)
    assert sorted(statuses) == sorted(titles)
    assert sorted(titles) == sorted(f"{name} {n}" for name in names for n in range(closes))
    space.ok("aggregate", "--check")
    return len(titles)


class _Machines:
    """Three clones, and all that was written on them."""

    def __init__(self, folder, seed):
        self.folder, self.rng, self.all = folder, random.Random(seed), clones(folder, 3)
        self.titles, self.texts, self.private = [], [], []
        for machine in self.all:
            machine.write(".git/info/exclude", "private/\n")
            machine.ok("new", "shop/private")

    def _squad(self, machine):
        """The folder that web or api has on this machine now."""
        start = self.rng.choice(("web", "api"))
        return next(
            name for name in sorted(os.listdir(machine.root / "times/shop")) if name.startswith(start)
        )

    def close(self, machine, word):
        machine.close(
            self._squad(machine),
            status=f"status {word}",
            decisions=[{"title": f"d {word}", "why": "same"}],
            gotchas=[{"title": f"g {word}"}],
        )
        self.titles += [f"d {word}", f"g {word}"]
        self.texts.append(f"status {word}")

    def ledger(self, machine, word):
        entry = f"\n## 2026-01-01 — h {word}\n\n**Why:** same\n"
        machine.append(f"times/shop/{self._squad(machine)}/memory/decisions.md", entry)
        self.titles.append(f"h {word}")

    def note(self, machine, word):
        """Each note has one editor: two edits to one line are a true conflict, which rightly stops a sync."""
        ages = ((1, 20), (5, 40), (10, 70))[self.all.index(machine)]
        path = f"knowledge/facts/n{self.rng.choice(ages)}.md"
        if (machine.root / path).exists():
            machine.append(path, f"\nEdited {word}.\n")
            self.texts.append(f"Edited {word}.")

    def rename(self, _, word):
        """On one machine only, for the same reason."""
        name = self._squad(self.all[0])
        self.all[0].move(f"times/shop/{name}", f"times/shop/{name[:3]}-{word}")

    def ignored(self, machine, word):
        machine.close("private", status=f"okapi {word}", decisions=[{"title": f"okapi {word}"}])
        machine.note(f"private/okapi-{word}", 100)
        machine.ok("lookup", "okapi", word, "proxy")
        self.private.append((machine, f"okapi {word}"))

    def decay(self, machine, _):
        machine.ok("decay", "--apply", "--preset", self.rng.choice(("conservador", "moderado", "agressivo")))

    def nightly(self, machine, _):
        result = machine.run("nightly", *["--decay"] * self.rng.randrange(2))
        assert result.code == 0 or "Run `squadmem sync`" in result.err, result.err

    def sync(self, machine, _):
        """Where plain git merges with no conflict, it must come to the same words."""
        scratch = tempfile.TemporaryDirectory(
            dir=self.folder
        )  # It can remove git's read-only files on Windows.
        twin = Space(shutil.copytree(machine.root, f"{scratch.name}/twin"))
        twin.git("config", "--remove-section", "merge.squadmem", check=False)
        twin.git("add", "-A")
        twin.git("commit", "-qm", "by hand", "--allow-empty")
        twin.git("pull", "--no-rebase", "--no-edit", check=False)
        machine.ok("sync")
        if not twin.git("ls-files", "--unmerged"):
            assert _words(twin) == _words(machine)
        scratch.cleanup()


def _words(space):
    """Those that the trial wrote, in any file but a generated one."""
    held = (data for path, data in space.files().items() if not re.match(r"\.|times/\w+/STATE", path))
    return set(re.findall(rb"w\d+x", b" ".join(held)))


def random_machines(folder, operations, seed):
    """Three clones write, rename, decay, run the nightly and sync at random. Gives how often each ran."""
    machines, done = _Machines(folder, seed), Counter()
    weights = {
        "close": 5,
        "ledger": 2,
        "note": 2,
        "rename": 1,
        "ignored": 1,
        "decay": 1,
        "nightly": 2,
        "sync": 4,
    }
    for n in range(operations):
        (action,) = machines.rng.choices(list(weights), list(weights.values()))
        getattr(machines, action)(machines.rng.choice(machines.all), f"w{n}x")
        done[action] += 1
    for machine in machines.all * 2:
        machine.ok("sync")

    first = machines.all[0]
    assert len({machine.git("rev-parse", "HEAD") for machine in machines.all}) == 1
    assert not any(machine.git("status", "--porcelain") for machine in machines.all)
    assert len([squad for squad in first.json("tree") if squad["name"] != "shop/private"]) == 3
    titles, tracked = Counter(first.titles()), first.git("grep", "-h", "")
    assert all(titles[title] == 1 for title in machines.titles)
    assert all(text in tracked for text in machines.texts)
    assert not re.search("<<<<<<<|>>>>>>>", tracked)
    assert "okapi" not in first.git("log", "-p", "-m")
    assert all(title in machine.titles("private") for machine, title in machines.private)
    first.ok("aggregate", "--check")
    return done
