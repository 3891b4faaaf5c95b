"""The reliability trials at full size. Linux only.

python tests/benchmarks/long_runs.py [kills rivals closes machines decays large watcher]
"""

import datetime as dt
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from soak import random_machines, rival_closes
from squadmem import commit, find_workspace, plan_close
from squadmem.markdown.state import without_stamp
from support import CLOSE, LONG_NOTE, SAMPLES, SQUADMEM, Space, clones
from terminal import Terminal

TUI = Path(sys.executable).with_name("squadmem-tui")


def _with_squad(folder):
    space = Space(folder / "space")
    space.ok("new", "shop/web")
    return space


def kills(folder):
    """SIGKILL at 500 random moments of a close, a decay and a checkpoint."""
    rng, start = random.Random(1), Space(shutil.copytree(SAMPLES / "wild", folder / "start"))
    for age in range(5, 35):
        start.note(f"facts/n{age}", age)
    commands = (
        CLOSE,
        ["decay", "--apply"],
        ["plan", "checkpoint", "--complete", "--decision", "D"],
    )

    def attempt(words, delay):
        shutil.rmtree(folder / "victim", ignore_errors=True)
        victim, began = Space(shutil.copytree(start.root, folder / "victim")), time.perf_counter()
        if not (child := os.fork()):
            os._exit(victim.run(*words).code)
        if delay is not None:
            time.sleep(delay)
            os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        took, midway = time.perf_counter() - began, (victim.root / ".squadmem/local/pending").exists()
        victim.ok("tree")
        return contents(victim), took, midway

    def contents(space):
        return {path: without_stamp(data.decode(errors="replace")) for path, data in space.files().items()}

    start.ok("aggregate")
    for words in commands:
        start.ok(*words, "--dry-run")  # Imports happen once, so that the kills fall on the work.
    wholes, caught, finished = [attempt(words, None) for words in commands], 0, 0
    for n in range(500):
        whole, took, _ = wholes[n % 3]
        found, _, midway = attempt(commands[n % 3], rng.uniform(0, took))
        assert found in (contents(start), whole), n
        caught, finished = caught + midway, finished + (found == whole)
    return f"500 kills: {caught} in mid-write, {finished} after the change was done; each left all or none"


def rivals(folder):
    space = _with_squad(folder)
    with Terminal([TUI, space.root, "--squad", "web"]) as terminal:
        terminal.until("STATE")
        draining = threading.Thread(target=terminal.until, args=("Decisions 400",))
        draining.start()
        count = rival_closes(space, 16, 25)
        draining.join()
        assert terminal.process.poll() is None
    return f"16 processes, 25 closes each, with decay and the app running: {count} entries, each once"


def closes(folder):
    space, sizes = _with_squad(folder), {}
    workspace = find_workspace(space.root)
    for n in range(1, 1001):
        close = {
            "status": f"s{n:04}",
            "journal": f"j{n}",
            "decisions": [{"title": f"d{n:04}", "why": "w" * 200}],
        }
        commit(workspace, lambda close=close: plan_close(workspace, "web", close, dt.datetime.now()))
        sizes[n] = [
            len(space.read(path)) for path in ("times/shop/web/memory/STATE.md", "times/shop/STATE.md")
        ]
    assert sizes[20] == sizes[1000]
    records = list((space.root / ".squadmem/local/history").iterdir())
    return (
        f"STATE and L1 are {sizes[1000]} characters after 20 and 1,000 closes; history: "
        f"{len(records)} records, {sum(r.stat().st_size for r in records) >> 20} MB"
    )


def machines(folder):
    return f"200 operations on three clones converged: {dict(random_machines(folder, 200, seed=7))}"


def decays(folder):
    first, second = clones(folder, 2)
    for n in range(1000):
        first.note(f"many/n{n}", 20 + n % 40, f"Fact {n} is this. {LONG_NOTE}")
    first.ok("sync")
    second.ok("sync")
    first.ok("decay", "--apply")
    first.ok("sync")
    second.ok("decay", "--apply", "--preset", "agressivo")
    started = time.perf_counter()
    said = subprocess.run([*SQUADMEM, "sync"], cwd=second.root, capture_output=True, text=True, check=True)
    return f"two decays of 1,000 notes merged in {time.perf_counter() - started:.2f} s. {said.stderr.strip()}"


def large(folder):
    """Ten times the input should take about ten times as long."""
    shapes = {
        "ledger": lambda size: "".join(
            f"## 2026-01-01 — entry {n}\n\n{'some words here ' * 60}\n\n" for n in range(size // 1000)
        ),
        "line": lambda size: "## 2026-01-01 — one\n\n" + "word [[ `x **y " * (size // 150),
    }
    said = []
    for name, make in shapes.items():
        for size in (1_000_000, 10_000_000):
            space, text, began = _with_squad(folder / f"{name}{size}"), make(size), time.perf_counter()
            space.write("times/shop/web/memory/decisions.md", text)
            space.note("facts/a", 20, text[: size // 10])
            for words in (
                ["close", "web", "--decision", "d", "w"],
                ["open", "web"],
                ["lookup", "word"],
                ["undo"],
                ["decay", "--apply"],
            ):
                space.ok(*words)
            said.append(f"{name} of {len(text) / 1e6:.1f} MB: {time.perf_counter() - began:.1f} s")
    return "close, open, lookup, undo and decay on a " + "; ".join(said)


def watcher(folder):
    space, state = _with_squad(folder), "times/shop/web/memory/STATE.md"
    space.write(state, "## Status\nOnMain\n")
    space.git("init", "-q")
    space.commit()
    space.git("switch", "-qc", "other")
    for n in range(5000):
        space.note(f"c{n % 50}/n{n}", 1, "x")
    space.write(state, "## Status\nOnBranch\n")
    space.commit()
    space.git("switch", "-q", "-")
    with Terminal([TUI, space.root, "--squad", "web"]) as terminal:
        terminal.until("OnMain")
        terminal.idle()
        delays = []
        for branch, text in (("other", "OnBranch"), ("-", "OnMain")):
            space.git("switch", "-q", branch)
            terminal.send("")
            delays.append(terminal.until(text))
            terminal.idle()
        memory = []
        for n in range(10_000):
            space.write(state, f"## Status\nedit{n}x\n")
            time.sleep(0.01)
            terminal.quiet(0)
            if n in (999, 9999):
                terminal.idle()
                memory.append(round(terminal.megabytes("VmRSS")))
        terminal.send("")
        space.write(state, "## Status\nTheLast\n")
        delays.append(terminal.until("TheLast"))
        terminal.idle()
        before = terminal.cpu_seconds()
        terminal.quiet(20)
        idle = (terminal.cpu_seconds() - before) / 20
    return (
        f"5,000-file switches showed in {delays[0]:.2f} and {delays[1]:.2f} s, "
        f"one edit in {delays[2]:.2f} s; {memory} MB after 1,000 and 10,000 changes; idle CPU {idle:.1%}"
    )


if __name__ == "__main__":
    trials = {trial.__name__: trial for trial in (kills, rivals, closes, machines, decays, large, watcher)}
    for name in sys.argv[1:] or trials:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["SQUADMEM_CACHE"] = f"{scratch}/cache"
            print(f"{name}: {trials[name](Path(scratch))}", flush=True)
