"""lookup."""

import sys
from pathlib import Path

from squadmem.cli.console import Span, out, out_json, say
from squadmem.cli.options import Arguments, Parser, Run, caller, positive, reports, squad_argument, store_of
from squadmem.errors import SquadmemError
from squadmem.model import KINDS, Hit, Marks
from squadmem.store import Store
from squadmem.text import stretches


def lookup_command(parser: Parser) -> Run:
    parser.add_argument(
        "words",
        nargs="*",
        metavar="QUERY",
        help='words or a question, with "phrase", -word, kind:, squad:, since: or in:archive',
    )
    parser.add_argument("--archive", action="store_true", help="search archived notes too")
    squad_argument(parser, "--squad", "only that Squad and those below it")
    parser.add_argument(
        "--kind", choices=KINDS, action="append", default=[], metavar="K", help=", ".join(KINDS)
    )
    parser.add_argument(
        "--since", metavar="WHEN", help="a day, a month (2026-05), a year, or a span such as 7d"
    )
    parser.add_argument("--limit", type=positive, default=10, metavar="N", help="default: 10")
    parser.add_argument("--no-count", action="store_true", help="do not count the hits as accesses")
    parser.add_argument(
        "--stdin", action="store_true", help="read one query a line; with --json, print one array a line"
    )
    reports(parser)

    def run(arguments: Arguments) -> int:
        if not (arguments.words or arguments.stdin or arguments.kind or arguments.squad or arguments.since):
            parser.error("give a query")
        if arguments.stdin and arguments.words:
            parser.error("--stdin takes its queries from standard input; leave the query out")
        if arguments.stdin:
            return _answer_each_line(arguments)
        _answer(store_of(arguments), " ".join(arguments.words), arguments)
        return 0

    return run


def _answer(store: Store, text: str, arguments: Arguments) -> None:
    asked = store.query(text, arguments.kind, arguments.squad or "", arguments.since or "")
    near = store.squad_at(Path.cwd())
    results = store.lookup(asked, arguments.limit, arguments.archive, near, count=not arguments.no_count)
    if not (results.hits or arguments.json):
        say("Nothing matches.")
    say(*results.remarks)
    if arguments.json:
        out_json([hit.fields() for hit in results.hits])
        return
    for hit in results.hits:
        _print(hit)


def _answer_each_line(arguments: Arguments) -> int:
    from squadmem.store.watched import WatchedStore

    failed = False
    with WatchedStore.find(arguments.root, caller(arguments)) as store:
        for line in sys.stdin.buffer:
            try:
                _answer(store, line.decode("utf-8-sig", "replace").strip(), arguments)
            except SquadmemError as error:  # The other lines still get their answers, in step.
                failed = True
                say(f"squadmem: {error}")
                out("[]" if arguments.json else "")
            sys.stdout.flush()
    return 1 if failed else 0


def _marked(text: str, marks: Marks, style: str) -> list[Span]:
    return [(piece, "yellow" if hit else style) for piece, hit in stretches(text, marks)]


def _print(hit: Hit) -> None:
    memory = hit.memory
    facts = (memory.kind, memory.squad, memory.date, hit.archived and "archived")
    doubts = ("weak" if not hit.strong else "", "by meaning" if hit.by_meaning else "")
    out(
        *_marked(memory.title, hit.title_marks, "bold"),
        ("  " + " · ".join(str(fact) for fact in facts if fact), "cyan"),
        *((f"  ({doubt})", "dim") for doubt in doubts if doubt),
    )
    if hit.snippet:
        out("  ", *_marked(hit.snippet, hit.snippet_marks, ""))
    if hit.original:
        out((f"  shortened; the full text is in {hit.original}", "yellow"))
    if hit.superseded_by:
        out((f"  superseded by {hit.superseded_by}", "red"))
    elif memory.retired:
        out((f"  {memory.retired}", "red"))
    out((f"  {memory.id}{f'  (line {memory.line})' if memory.line > 1 else ''}\n", "dim"))
