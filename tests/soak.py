"""Trials that the tests run short and `benchmarks/long_runs.py` runs at full size."""

import random
import re
import subprocess
import sys
from collections import Counter

from support import clones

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


def random_machines(folder, operations, seed):
    """Three clones close, edit, decay, run the nightly and sync at random. Gives how often each happened."""
    rng, machines = random.Random(seed), clones(folder, 3)
    entries, edits, statuses, done = [], [], [], Counter()
    for n in range(operations):
        at = rng.randrange(3)
        machine, squad, word = machines[at], rng.choice(("web", "api")), f"w{n}x"
        action = rng.choices(("close", "ledger", "note", "decay", "nightly", "sync"), (5, 2, 2, 1, 2, 4))[0]
        if action == "close":
            machine.close(
                squad,
                status=f"status {word}",
                decisions=[{"title": f"d {word}", "why": "same"}],
                gotchas=[{"title": f"g {word}"}],
            )
            entries += [f"d {word}", f"g {word}"]
            statuses.append(f"status {word}")
        elif action == "ledger":
            machine.append(
                f"times/shop/{squad}/memory/decisions.md", f"\n## 2026-01-01 — h {word}\n\n**Why:** same\n"
            )
            entries.append(f"h {word}")
        elif action == "note":
            # Each note has one editor: two edits to one line are a true conflict, which rightly stops a sync.
            path = f"knowledge/facts/n{rng.choice(((1, 20), (5, 40), (10, 70))[at])}.md"
            if not (machine.root / path).exists():
                continue
            machine.append(path, f"\nEdited {word}.\n")
            edits.append(f"Edited {word}.")
        elif action == "decay":
            machine.ok("decay", "--apply", "--preset", rng.choice(("conservador", "moderado", "agressivo")))
        elif action == "nightly":
            result = machine.run("nightly", *["--decay"] * rng.randrange(2))
            assert result.code == 0 or "uncommitted changes" in result.err, result.err
        else:
            machine.ok("sync")
        done[action] += 1
    for machine in machines * 2:
        machine.ok("sync")

    first = machines[0]
    assert all(
        machine.files() == first.files() and not machine.git("status", "--porcelain") for machine in machines
    )
    titles, tracked = Counter(first.titles()), b"".join(first.files().values()).decode()
    assert all(titles[title] == 1 for title in entries)
    assert all(edit in tracked for edit in edits)
    assert "<<<<<<<" not in tracked
    assert ">>>>>>>" not in tracked
    first.ok("aggregate", "--check")
    assert all(status in tracked for status in statuses)
    return done
