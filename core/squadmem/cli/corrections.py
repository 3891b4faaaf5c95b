"""edit, move, retire, restore, pin and promote."""

from squadmem.cli.options import Arguments, Parser, Run, carry_out, squad_argument, writes

_ID = "an id, as `lookup` and `log` print it"


def edit_command(parser: Parser) -> Run:
    from squadmem.operations.edit import Edit

    parser.add_argument("id", metavar="ID", help=_ID)
    parser.add_argument("--title")
    parser.add_argument("--text", help="all of its new text")
    writes(parser, text=True)

    def run(arguments: Arguments) -> None:
        if arguments.title is None and arguments.text is None:
            parser.error("give --title, --text or both")
        carry_out(Edit(arguments.id, arguments.title, arguments.text), arguments)

    return run


def move_command(parser: Parser) -> Run:
    from squadmem.operations.move import Move

    parser.add_argument("id", metavar="ID", help="an entry's id, or a Squad's name")
    squad_argument(parser, "to", "the entry's new Squad, or the Squad's new name")
    writes(parser)
    return lambda arguments: carry_out(Move(arguments.id, arguments.to), arguments)


def retire_command(parser: Parser) -> Run:
    from squadmem.operations.retire import Retire

    parser.add_argument("id", metavar="ID", help=f"{_ID}, or a Squad's name")
    parser.add_argument("--why", default="", metavar="TEXT", help="why it no longer holds")
    parser.add_argument("--superseded-by", default="", metavar="ID", help="the memory that takes its place")
    writes(parser, text=True)
    return lambda arguments: carry_out(
        Retire(arguments.id, arguments.why, arguments.superseded_by), arguments
    )


def restore_command(parser: Parser) -> Run:
    from squadmem.operations.restore import Restore

    parser.add_argument("id", metavar="ID", help=f"{_ID}, a unique end of a note's path, or a Squad's name")
    writes(parser)
    return lambda arguments: carry_out(Restore(arguments.id), arguments)


def promote_command(parser: Parser) -> Run:
    from squadmem.operations.promote import Promote

    parser.add_argument("ids", nargs="+", metavar="ID", help="the gotchas that taught it")
    parser.add_argument("--rule", required=True, metavar="TEXT", help="the rule, in your words")
    writes(parser, text=True)
    return lambda arguments: carry_out(Promote(tuple(arguments.ids), arguments.rule), arguments)


def pin_command(parser: Parser) -> Run:
    from squadmem.operations.pin import Pin

    parser.add_argument("id", metavar="ID", help="a note's path or a unique end of it, or an entry's id")
    parser.add_argument("--remove", action="store_true", help="let it age again")
    writes(parser)
    return lambda arguments: carry_out(Pin(arguments.id, pinned=not arguments.remove), arguments)
