"""lookup."""

import datetime as dt
import sys
from pathlib import Path

from squadmem import usage
from squadmem.cli.console import Span, out, out_json, progress_bar, say
from squadmem.cli.options import Arguments, Parser, Run, positive, reports, squad_argument, workspace_of
from squadmem.errors import SquadmemError
from squadmem.model import KINDS
from squadmem.search import query
from squadmem.search.index import Index
from squadmem.search.lookup import Hit, lookup
from squadmem.search.rank import Marks
from squadmem.text import stretches
from squadmem.workspace.tree import find_squad, squad_at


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
    parser.add_argument("--since", metavar="DATE", help="a day, a month (2026-05) or a year")
    parser.add_argument("--limit", type=positive, default=10, metavar="N", help="default: 10")
    parser.add_argument("--no-count", action="store_true", help="do not count the hits as accesses")
    parser.add_argument(
        "--stdin", action="store_true", help="read one query a line; with --json, print one array a line"
    )
    reports(parser)

    def run(arguments: Arguments) -> int:
        if not (arguments.words or arguments.stdin or arguments.kind or arguments.squad or arguments.since):
            parser.error("give a query")
        since = query.since_date(arguments.since) if arguments.since else None
        if arguments.since and not since:
            parser.error("--since takes a date such as 2026-05-26, 2026-05 or 2026")
        workspace, today = workspace_of(arguments), dt.date.today()
        within = (find_squad(workspace, arguments.squad).name,) if arguments.squad else ()
        index, here = Index(workspace), squad_at(workspace, Path.cwd())

        def answer(text: str) -> None:
            asked = query.parse(text, date_order=workspace.settings.date_order)
            asked = asked._replace(
                kinds=tuple(arguments.kind) or asked.kinds,
                squads=within or asked.squads,
                since=since or asked.since,
            )
            results = lookup(index, asked, arguments.limit, today, here and here.name, arguments.archive)
            usage.count(workspace, [] if arguments.no_count else [hit.memory for hit in results.hits], today)
            say(
                *results.remarks,
                *(["Nothing matches."] if not (results.hits or arguments.json) else []),
            )
            if arguments.json:
                out_json([hit.fields() for hit in results.hits])
            for hit in () if arguments.json else results.hits:
                _print(hit)

        if not arguments.stdin:
            index.refresh(progress_bar)
            answer(" ".join(arguments.words))
            return 0
        from squadmem.search.watched import WatchedIndex

        failed = False
        with WatchedIndex(index) as live:
            for line in sys.stdin.buffer:
                live.catch_up()
                try:
                    answer(line.decode("utf-8-sig", "replace").strip())
                except SquadmemError as error:  # The other lines still get their answers, in step.
                    failed = True
                    say(f"squadmem: {error}")
                    out("[]" if arguments.json else "")
                sys.stdout.flush()
        return failed

    return run


def _marked(text: str, marks: Marks, style: str) -> list[Span]:
    return [(piece, "yellow" if hit else style) for piece, hit in stretches(text, marks)]


def _print(hit: Hit) -> None:
    memory = hit.memory
    facts = (memory.kind, memory.squad, memory.date, hit.archived and "archived")
    out(
        *_marked(memory.title, hit.title_marks, "bold"),
        ("  " + " · ".join(str(fact) for fact in facts if fact), "cyan"),
    )
    if hit.snippet:
        out("  ", *_marked(hit.snippet, hit.snippet_marks, ""))
    if hit.superseded_by:
        out((f"  superseded by {hit.superseded_by}", "red"))
    out((f"  {memory.id}{f'  (line {memory.line})' if memory.line > 1 else ''}\n", "dim"))
