"""decay, restore and pin."""

import datetime as dt
import time

from squadmem import usage
from squadmem.cli.console import out, out_diff, out_json, progress_bar, say
from squadmem.cli.options import ACTOR, Arguments, Parser, Run, reports, workspace_of, write, writes
from squadmem.decay import forecast, plan
from squadmem.model import STAGES
from squadmem.search.index import Index
from squadmem.text import plural
from squadmem.workspace.settings import preset_named

_MOST_LISTED = 20


def decay_command(parser: Parser) -> Run:
    parser.add_argument(
        "--preset", metavar="P", help="conservador, moderado, agressivo, or days such as 10/40/120"
    )
    parser.add_argument(
        "--apply", action="store_true", help="shorten and archive the notes; without it nothing is written"
    )
    parser.add_argument(
        "--if-due", action="store_true", help=f"apply only if the last run was over {plan.DUE_DAYS} days ago"
    )
    parser.add_argument("--dry-run", action="store_true", help="write nothing, even with --apply")
    parser.add_argument("--diff", action="store_true", help="print the diff of every file instead")
    reports(parser)

    def run(arguments: Arguments) -> None:
        started, workspace, today = time.perf_counter(), workspace_of(arguments), dt.date.today()
        settings, index = workspace.settings, Index(workspace)
        preset = preset_named(arguments.preset, settings.custom) if arguments.preset else settings.preset
        if arguments.diff:
            out_diff(plan.plan_decay(index, preset, today).diff())
            return
        index.refresh(progress_bar)
        notes = forecast.notes(index, today, usage.read(workspace).counts)
        outcome = forecast.outcome(notes, preset)
        due = not arguments.if_due or plan.is_due(workspace, today)
        applying = arguments.apply and due and not arguments.dry_run
        number = (
            plan.run_decay(index, preset, today, ACTOR, progress=progress_bar).number if applying else None
        )
        if arguments.json:
            thresholds = dict(zip(preset._fields[1:], preset.days, strict=True))
            report = {
                "preset": preset.name,
                "thresholds": thresholds,
                "applied": applying,
                "counts": outcome.counts,
            }
            out_json(report | {"notes": [note.fields(preset) for note in notes]})
        else:
            moves = [(note, *move) for note in notes if len(set(move := note.move(preset))) > 1]
            for note, start, end in moves[:_MOST_LISTED]:
                out(
                    (f"{STAGES[start]:8} → {STAGES[end]:8}  ", "yellow"),
                    note.id,
                    (f"  {note.age} days, {plural(note.accesses, 'access', 'accesses')}", "dim"),
                )
            if moves:
                out(
                    f"… and {len(moves) - _MOST_LISTED:,} more; --json lists them all.\n"
                    if len(moves) > _MOST_LISTED
                    else ""
                )
            out(
                (f"Preset {preset.name}", "bold"),
                ": summary after {}, one-liner after {}, archive after {} days".format(*preset.days),
            )
            out(", ".join(f"{name} {count:,}" for name, count in outcome.counts.items()))
            out(f"total {plural(len(notes), 'note')} in {time.perf_counter() - started:.2f} s")
        if number:
            say(f"Applied. Originals are in archive/. Take it back with `squadmem undo {number}`.")
        elif not due:
            say(f"Not due: decay ran within the last {plan.DUE_DAYS} days, so nothing was written.")
        elif not applying and not arguments.json:
            say("Dry run: nothing was written. Add --apply to do it.")

    return run


def restore_command(parser: Parser) -> Run:
    parser.add_argument("id", metavar="ID", help="a note's path, active or archived, or a unique end of it")
    writes(parser)

    def run(arguments: Arguments) -> None:
        index = Index(workspace_of(arguments))
        write(arguments, index.workspace, lambda: plan.plan_restore(index, arguments.id, dt.date.today()))

    return run


def pin_command(parser: Parser) -> Run:
    parser.add_argument("id", metavar="ID", help="a note's path, or a unique end of it")
    parser.add_argument("--remove", action="store_true", help="let it age again")
    writes(parser)

    def run(arguments: Arguments) -> None:
        index = Index(workspace_of(arguments))
        write(arguments, index.workspace, lambda: plan.plan_pin(index, arguments.id, not arguments.remove))

    return run
