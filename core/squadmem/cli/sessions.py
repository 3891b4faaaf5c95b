"""open, close and add."""

from squadmem.cli.console import out_json, out_markdown, say
from squadmem.cli.options import (
    Arguments,
    Parser,
    Run,
    carry_out,
    json_input,
    positive,
    read_input,
    reports,
    session_option,
    squad_argument,
    store_of,
    writes,
)
from squadmem.markdown.document import decode
from squadmem.model import LEDGER_KINDS, STAMPER_TYPES


def open_command(parser: Parser) -> Run:
    squad_argument(
        parser, "squad", "a name, a unique tail of one, or stamper (default: this folder's Squad)", nargs="?"
    )
    parser.add_argument(
        "--budget", type=positive, metavar="CHARS", help="the most characters to print (default: 40000)"
    )
    session_option(parser)
    reports(parser)

    def run(arguments: Arguments) -> None:
        brief = store_of(arguments).sessions.open(arguments.squad, arguments.budget)
        say(*brief.notices)
        if arguments.json:
            out_json(brief._asdict())
        else:
            out_markdown(brief.text)

    return run


def close_command(parser: Parser) -> Run:
    squad_argument(parser, "squad", nargs="?")
    parser.add_argument(
        "--from", dest="source", metavar="FILE", help="the close as JSON; - reads standard input"
    )
    parser.add_argument("--journal", metavar="TEXT", help="what happened in this session")
    parser.add_argument("--status", metavar="TEXT", help="where things stand")
    parser.add_argument(
        "--in-progress", action="append", metavar="ITEM", help='repeat for each item; "" clears the list'
    )
    parser.add_argument("--next", metavar="TEXT", help="the next focus")
    parser.add_argument(
        "--problem", action="append", metavar="ITEM", help='repeat for each open problem; "" clears the list'
    )
    parser.add_argument(
        "--decision", action="append", nargs=2, metavar=("TITLE", "WHY"), help="may be repeated"
    )
    parser.add_argument(
        "--gotcha", action="append", nargs=2, metavar=("TITLE", "DETAIL"), help="may be repeated"
    )
    parser.add_argument("--stamper", metavar="TEXT", help="a note for Stamper, if the session crossed Squads")
    writes(parser, text=True)

    def run(arguments: Arguments) -> None:
        from squadmem import codec
        from squadmem.operations.close import Close, Closing

        values = json_input(arguments.source, _close_flags(arguments))
        if not values and not arguments.source:
            parser.error("say what to record, with --journal, --status and the like, or with --from")
        carry_out(Close(arguments.squad or "", codec.load(Closing, values, "the close")), arguments)

    return run


def _close_flags(arguments: Arguments) -> dict[str, object]:
    """As the close's JSON has them."""
    flags = {key: getattr(arguments, key) for key in ("journal", "status", "in_progress", "next", "stamper")}
    flags["problems"] = arguments.problem
    if arguments.decision:
        flags["decisions"] = [{"title": title, "why": why} for title, why in arguments.decision]
    if arguments.gotcha:
        flags["gotchas"] = [{"title": title, "detail": detail} for title, detail in arguments.gotcha]
    return flags


def add_command(parser: Parser) -> Run:
    parser.add_argument("kind", choices=(*LEDGER_KINDS, "note", "stamper"))
    parser.add_argument("title", metavar="TITLE", help="for the journal, this alone may be the text")
    parser.add_argument(
        "text", nargs="?", metavar="TEXT", help="the reason, detail or body; - reads standard input"
    )
    parser.add_argument("--why", "--detail", "--body", dest="body", metavar="TEXT", help="the same as TEXT")
    squad_argument(parser, "--squad")
    parser.add_argument(
        "--supersedes", default="", metavar="ID", help="the memory whose place this one takes"
    )
    parser.add_argument("--category", default="", help="a note's folder under knowledge/ (default: facts)")
    parser.add_argument("--tag", action="append", default=[], help="a note's tag; may be repeated")
    parser.add_argument(
        "--summary", default="", metavar="TEXT", help="a note in one sentence, which decay keeps"
    )
    parser.add_argument(
        "--type", choices=STAMPER_TYPES, default="", help="a Stamper note's type (default: session)"
    )
    writes(parser, text=True)

    def run(arguments: Arguments) -> None:
        from squadmem.operations.add import Add

        if arguments.text and arguments.body:
            parser.error("give the text once; name the Squad with --squad")
        if arguments.type and arguments.kind != "stamper":
            parser.error("--type applies only to a Stamper note")
        if arguments.category and arguments.kind != "note":
            parser.error("--category applies only to a note")
        title, text = arguments.title, arguments.text or arguments.body or ""
        if arguments.kind == "journal" and not text:
            title, text = "", title
        operation = Add(
            arguments.kind,
            title,
            text=decode(read_input("-"), "The input").text if text == "-" else text,
            squad=arguments.squad or "",
            supersedes=arguments.supersedes,
            category=arguments.type or arguments.category,
            tags=tuple(arguments.tag),
            summary=arguments.summary,
        )
        carry_out(operation, arguments)

    return run
