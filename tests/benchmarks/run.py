"""Time every feature through every interface, beside the peers on the PATH (qmd, frogmouth). Linux only.

python tests/benchmarks/run.py [--only cli,hooks,core,mcp,tui,meaning] [--seed N] [SIZE ...]

A size is a number of entries, or `wide`: 1,000 Squads and 300 plans.
"""

import argparse
import asyncio
import compileall
import datetime as dt
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from generate import BIG_SQUAD, LEDGER_SQUAD, generate, generate_wide

from terminal import Terminal

BIN = Path(sys.executable).parent
SQUAD = "time1/squad3"
IDENTITY = (("config", "user.name", "Benchmark"), ("config", "user.email", "benchmark@example.test"))
EMPTY_APP = (
    "from textual.app import App\nfrom textual.widgets import Static\nclass A(App):\n"
    " def compose(self): yield Static('ready')\nA().run()"
)


def p95(values):
    return statistics.quantiles(values, n=20)[-1]


def timed(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def process(*command, feed=b""):
    """Seconds and peak megabytes."""
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        child.stdin.write(feed)
        child.stdin.close()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def median_of(runs):
    return statistics.median(seconds for seconds, _ in runs)


def hooks(root, writer):
    squadmem, folder = (BIN / "squadmem", "--root", root), root / "times" / SQUAD
    process(*squadmem, "add", "gotcha", "Rollbacks hang", "`helm rollback` waits.", "--squad", SQUAD)
    process(*squadmem, "lookup", "--no-count", "helm")

    def timed_hook(event, inputs, session=None):
        feeds = ({"session_id": session or os.urandom(4).hex(), "cwd": str(folder)} | one for one in inputs)
        command = (BIN / "squadmem", "hook", event, "--client", "claude")
        return median_of(process(*command, feed=json.dumps(feed).encode()) for feed in feeds)

    def shell(command, **more):
        return [{"tool_name": "Bash", "tool_input": {"command": command}, **more}] * 15

    yield (
        "`lookup` process, beside the hooks",
        median_of(process(*squadmem, "lookup", one) for one in writer.queries(24)),
    )
    log = "".join(f"{writer.sentence()}\n" for _ in range(10_000))
    yield "A bare Python start", median_of(process(sys.executable, "-c", "pass") for _ in range(15))
    yield "A hook in an unrelated folder", timed_hook("tool", shell("npm test", cwd=os.environ["HOME"]))
    yield "Prompt hook", timed_hook("prompt", ({"prompt": writer.sentence()} for _ in range(15)), "one")
    yield "Prompt hook, with a 1 MB log", timed_hook("prompt", [{"prompt": log}] * 5, "one")
    yield "Tool hook, nothing to say", timed_hook("tool", shell("npm test"), "one")
    done = shell("npm test", tool_response={"stdout": log})
    yield "Tool hook, nothing to say, after 1 MB of output", timed_hook("tool", done, "one")
    yield "Tool hook that offers a gotcha", timed_hook("tool", shell("helm rollback"))
    failed = shell("npm test", hook_event_name="PostToolUseFailure", error=f"{log}Error: {writer.sentence()}")
    yield "Tool hook after a failure with 1 MB of output", timed_hook("tool", failed, "one")


def command_line(root, writer):
    def squadmem(*words, feed=b""):
        return process(BIN / "squadmem", "--root", root, *words, feed=feed)

    def repeated(*words, feed=b"", runs=9):
        return median_of(squadmem(*words, feed=feed) for _ in range(runs))

    queries = list(writer.queries(24))
    yield from zip(
        ("Index build", "Index build, peak MB"), squadmem("lookup", "--no-count", queries[0]), strict=True
    )
    if qmd := shutil.which("qmd"):
        yield "Index build: qmd", process(qmd, "collection", "add", root, "--name", "m")[0]
    ours, theirs = [], []
    for query in queries:  # In turns, so that both meet the same machine.
        ours.append(squadmem("lookup", "--json", "--no-count", query))
        if qmd:
            theirs.append(process(qmd, "search", query, "--json"))
    yield "`lookup` process", median_of(ours)
    if qmd:
        yield "`lookup` process: qmd search", median_of(theirs)
    yield "`open` process", repeated("open", SQUAD)
    yield (
        "`close` process",
        median_of(
            squadmem(
                "close",
                SQUAD,
                "--journal",
                writer.sentence(),
                "--decision",
                writer.sentence(5),
                writer.sentence(),
            )
            for _ in range(9)
        ),
    )
    yield "`undo` process", repeated("undo")
    for name, folder in (("in a Squad", root / "times" / SQUAD), ("at the root", root)):
        yield (
            f"Session-start hook, {name}",
            repeated(
                "hook", "session-start", feed=json.dumps({"session_id": name, "cwd": str(folder)}).encode()
            ),
        )
    squadmem("plan", "new", "bench", "--phase", "one")
    yield (
        "`plan checkpoint` process",
        median_of(squadmem("plan", "checkpoint", "bench", "--task", n) for n in range(9)),
    )
    yield "`plan resume` process", repeated("plan", "resume", "bench")
    yield "`decay` dry run, the first", repeated("decay", runs=1)
    yield "`decay` dry run", repeated("decay")
    yield "`health` process, the day's first", repeated("health", runs=1)
    yield "`health` process", repeated("health", runs=5)
    yield "`log --since 7d` process", repeated("log", "--since", "7d", "--markdown")
    yield "`review` process, the first", repeated("review", runs=1)
    yield "`review` process", repeated("review")
    yield "`decay --apply`", repeated("decay", "--apply", runs=1)
    squadmem("undo")

    adrs = root.with_name("adr")
    adrs.mkdir()
    for n in range(1, 1001):
        parts = f"Date: {writer.day()}\n\n## Status\n\nAccepted\n\n## Decision\n\n{writer.body()}\n"
        (adrs / f"{n:04}-record.md").write_text(f"# {n}. {writer.sentence(5)}\n\n{parts}", encoding="utf-8")
    yield "`import` of 1,000 ADRs", repeated("import", adrs, "--squad", SQUAD, runs=1)
    yield "The same import again", repeated("import", adrs, "--squad", SQUAD, runs=1)
    squadmem("undo")
    yield from syncing(root, squadmem, repeated)


def syncing(root, squadmem, repeated):
    remote = root.with_name("remote.git")
    process("git", "init", "--bare", remote)
    squadmem("init")
    for words in (("remote", "add", "origin", remote), ("config", "gc.auto", "0"), *IDENTITY):
        process("git", "-C", root, *words)
    squadmem("sync")
    squadmem("sync")
    by_hand = f"cd {shlex.quote(str(root))} && git add -A && git commit -qm x && git pull -q && git push -q"
    ours, gits = [], []
    for n in range(7):
        ours.append(squadmem("close", SQUAD, "--journal", f"sync {n}") and squadmem("sync"))
        gits.append(squadmem("close", SQUAD, "--journal", f"git {n}") and process("sh", "-c", by_hand))
    yield "`sync` after one close", median_of(ours)
    yield "`sync` after one close: git add, commit, pull and push", median_of(gits)
    yield "`nightly`, nothing to do", repeated("nightly")
    yield "`close` process, in git", median_of(squadmem("close", SQUAD, "--journal", n) for n in range(9))

    other = root.with_name("other")
    squadmem("sync")
    process("git", "clone", remote, other)
    process(BIN / "squadmem", "--root", other, "close", SQUAD, "--status", "theirs")
    process(BIN / "squadmem", "--root", other, "sync")
    squadmem("close", SQUAD, "--status", "ours")
    yield "`sync` that merges a rival close", repeated("sync", runs=1)
    shutil.rmtree(other)


def core(root, writer):
    from squadmem import Index, find_workspace, lookup
    from squadmem.search.query import parse

    index = Index(find_workspace(root))
    index.refresh()
    yield (
        "Query in a running app, p95",
        p95([timed(lookup, index, parse(query, typing=True)) for query in writer.queries(400)]),
    )
    index.close()


def mcp(root, writer):
    from mcp import Client, StdioServerParameters

    async def run():
        server = StdioServerParameters(
            command=str(BIN / "squadmem"), args=["mcp", "--root", str(root)], env=dict(os.environ)
        )
        async with Client(server) as agent:

            async def median(tool, calls):
                times = []
                for arguments in calls:
                    started = time.perf_counter()
                    assert not (await agent.call_tool(tool, arguments)).is_error
                    times.append(time.perf_counter() - started)
                return f"MCP `{tool}`", statistics.median(times)

            return [
                await median("lookup", ({"query": query} for query in writer.queries(200))),
                await median("open_squad", [{"squad": SQUAD}] * 9),
                await median(
                    "close_session",
                    ({"squad": SQUAD, "close": {"journal": writer.sentence()}} for _ in range(9)),
                ),
            ]

    return asyncio.run(run())


def tui(root, writer):
    def launch(command, *texts):
        with Terminal(command) as terminal:
            return terminal.until(*texts)

    def keys(terminal, sequence):
        return [terminal.send(key) or terminal.quiet() for key in sequence]

    def opened(terminal, key, text):
        terminal.send(key)
        seconds = terminal.until(text)
        terminal.quiet()
        return seconds

    app, ledger = (
        [BIN / "squadmem-tui", root, "--squad"],
        root / "times" / LEDGER_SQUAD / "memory/decisions.md",
    )
    news = (f"## {dt.date.today()} — {writer.sentence(5)}\n\n{writer.body()}\n" for _ in range(30))
    by_an_agent = "".join(f"\n{entry}\n<!-- squadmem:by Codex -->\n" for entry in news)
    with (root / "times" / SQUAD / "gotchas.md").open("a", encoding="utf-8") as gotchas:
        gotchas.write(by_an_agent)
    shutil.rmtree(os.environ["SQUADMEM_CACHE"], ignore_errors=True)
    launches = {
        "TUI launch, no index": ([*app, SQUAD], "squad3", "Status"),
        "TUI launch: an empty Textual app": ([sys.executable, "-c", EMPTY_APP], "ready"),
        "TUI launch to a 90 KB ledger": ([*app, LEDGER_SQUAD], "Decisions 90", "Why:"),
    }
    if frogmouth := shutil.which("frogmouth"):
        launches["TUI launch to a 90 KB ledger: Frogmouth"] = [frogmouth, ledger], "Why:"
    rounds = [[launch(*one) for one in launches.values()] for _ in range(7)]
    yield from zip(launches, map(statistics.median, zip(*rounds, strict=True)), strict=True)

    with Terminal([*app, LEDGER_SQUAD]) as terminal:
        terminal.until("Status")
        terminal.idle()
        big = (root / "times" / BIG_SQUAD).exists()
        if big:
            yield "TUI move to a Squad of 2,000 entries, read ahead", max(keys(terminal, "kjkjkj")[::2])
        keys(terminal, ["/", SQUAD, "\r"])
        yield "TUI move to another Squad, p95", p95(keys(terminal, "kkkjjj" * 6))
        for key in "kkkjjj" * 10:  # As a held key repeats.
            terminal.send(key)
            terminal.quiet(0)
            time.sleep(0.03)
        yield "TUI lag after holding an arrow key", terminal.quiet()
        if big:
            far_away = ["/", "time3/squad25", "\r", *"jjjjjjjjjjjj"]
            keys(terminal, [*far_away, "/", BIG_SQUAD])
            yield "TUI jump to that Squad from the palette", keys(terminal, "\r")[0]
            keys(terminal, [*far_away, "/"])
            yield "The same, with the name and Enter in one burst", keys(terminal, [BIG_SQUAD + "\r"])[0]
            keys(terminal, ["/", SQUAD, "\r"])
        yield "TUI overview", opened(terminal, "\x1b[H", "Needs attention")
        yield "TUI timeline of the workspace", opened(terminal, "t", " entries")
        keys(terminal, ["\x1b", "/", SQUAD, "\r"])

        times = []
        for query in writer.queries(8):
            keys(terminal, "/")
            times += keys(terminal, query[:14])
            keys(terminal, "\x1b")
        yield "TUI palette key to results, p95", p95(times)

        keys(terminal, "c\x0e")
        times = []
        for key in "QWXZKJYVQWXZKJYVQWXZ":
            terminal.send(key)
            times.append(terminal.until(key))
            time.sleep(0.05)
            terminal.quiet(0)
        yield "TUI close form key to echo, p95", p95(times)
        keys(terminal, ["\x0c", "y", "\x1b"])
        terminal.quiet(6)  # Any notice has gone by now.
        yield "TUI decay, the first preview", opened(terminal, "d", "leave out")
        terminal.idle()
        yield (
            "TUI decay preset or look-ahead, p95",
            p95(keys(terminal, ["\x1b[C", "\x1b[C", "\x1b[C", "+"] * 10)),
        )
        keys(terminal, "r")
        terminal.idle()
        yield "TUI review, moving and keeping, p95", p95(keys(terminal, "jk " * 20))
        yield "TUI peak MB", terminal.megabytes()


def meaning(root, writer):
    """It fetches the model."""
    from squadmem.model import Who
    from squadmem.store.watched import WatchedStore

    def squadmem(*words):
        return process(BIN / "squadmem", "--root", root, *words)

    process("sh", "-c", 'cd "$HOME" && "$0" meaning on', BIN / "squadmem")
    squadmem("lookup", "--no-count", "the")
    yield "Meaning: preparing every entry", squadmem("meaning", "on")[0]
    answered = [" ".join(writer.pick(1)) for _ in range(9)]
    questions = [f"how did we handle {' '.join(writer.pick(4))} in winter?" for _ in range(200)]
    yield "Meaning: a `lookup` that words answer", median_of(squadmem("lookup", one) for one in answered)
    runs = [squadmem("lookup", one) for one in questions[:9]]
    yield "Meaning: a `lookup` that needs the model", median_of(runs)
    yield "Meaning: that `lookup`, peak MB", max(megabytes for _, megabytes in runs)
    with WatchedStore.at(root, Who("script")) as store:
        times = [timed(store.lookup, store.query(one)) for one in questions]
    yield "Meaning: a query in a running app, p95", p95(times)
    squadmem("meaning", "off")


def main():
    parts = {"cli": command_line, "hooks": hooks, "core": core, "mcp": mcp, "tui": tui, "meaning": meaning}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["1000", "10000", "100000", "wide"])
    parser.add_argument("--only", default=",".join(parts))
    parser.add_argument("--seed", type=int, default=1)
    arguments, table = parser.parse_args(), {}
    seed = arguments.seed
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for folder in ("core", "tui"):
        compileall.compile_dir(Path(__file__).parents[2] / folder, quiet=1)
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            for name in ("SQUADMEM_CACHE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "HOME"):
                os.environ[name] = f"{scratch}/{name}"
                os.mkdir(os.environ[name])
            root = Path(scratch, "memory")
            writer = generate_wide(root, seed) if size == "wide" else generate(root, int(size), seed)
            process(BIN / "squadmem", "--root", root, "aggregate")
            for part in arguments.only.split(","):
                for name, value in parts[part](root, writer):
                    shown = (
                        f"{value:.0f}"
                        if name.endswith("MB")
                        else f"{value:.2f} s"
                        if value >= 1
                        else f"{value * 1000:.0f} ms"
                    )
                    table.setdefault(name, {})[size] = shown
                    print(f"{size}: {name}: {shown}", file=sys.stderr)
    print(f"| Measure | {' | '.join(arguments.sizes)} |\n|---{'|--:' * len(arguments.sizes)}|")
    for name, row in table.items():
        print(f"| {name} | {' | '.join(row.get(size, '') for size in arguments.sizes)} |")


if __name__ == "__main__":
    main()
