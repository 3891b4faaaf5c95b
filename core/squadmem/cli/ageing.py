"""decay."""

import time

from squadmem.cli.console import out, out_diff, out_json, say
from squadmem.cli.options import Arguments, Parser, Run, refuse_beside, reports, store_of
from squadmem.model import STAGES
from squadmem.store import Store
from squadmem.store.decay import (
    DUE_DAYS,
    IN_A_BRIEF,
    OF_A_NOTE,
    Outcome,
    Preset,
    Standing,
    held_back,
    outcome,
)
from squadmem.text import plural

_MOST_LISTED = 20


def decay_command(parser: Parser) -> Run:
    parser.add_argument(
        "--preset", metavar="P", help="conservador, moderado, agressivo, or days such as 10/40/120"
    )
    parser.add_argument(
        "--apply", action="store_true", help="shorten and archive the notes; without it nothing is written"
    )
    parser.add_argument(
        "--if-due", action="store_true", help=f"apply only if the last run was over {DUE_DAYS} days ago"
    )
    parser.add_argument("--dry-run", action="store_true", help="write nothing, even with --apply")
    parser.add_argument("--diff", action="store_true", help="only print the diff of every file")
    reports(parser)

    def run(arguments: Arguments) -> None:
        refuse_beside(parser, arguments, "--diff", "--apply", "--if-due", "--json")
        store = store_of(arguments)
        preset = store.decay.preset(arguments.preset)
        if arguments.diff:
            from squadmem.operations.decay import Decay

            out_diff(store.preview(Decay(preset)).diff())
        else:
            _decay(store, preset, arguments)

    return run


def _decay(store: Store, preset: Preset, arguments: Arguments) -> None:
    started, forecast = time.perf_counter(), store.decay.forecast(preset)
    notes, briefs = forecast.notes, outcome(forecast.decisions(), preset)
    due = not arguments.if_due or store.decay.is_due()
    applying, number = arguments.apply and due and not arguments.dry_run, None
    if applying:
        from squadmem.operations.decay import Decay

        number = store.apply(Decay(preset)).number
    if arguments.json:
        out_json(_report(notes, briefs, preset, applying))
    else:
        _print_moves(notes, briefs, preset)
        out(f"total {plural(len(notes), 'note')} in {time.perf_counter() - started:.2f} s")
    say(*held_back(notes))
    if number:
        say(f"Applied. Originals are in archive/. Take it back with `squadmem undo {number}`.")
    elif not due:
        say(f"Not due: decay ran within the last {DUE_DAYS} days, so nothing was written.")
    elif not applying and not arguments.json:
        say("Dry run: nothing was written. Add --apply to do it.")


def _report(notes: list[Standing], briefs: Outcome, preset: Preset, applied: bool) -> dict[str, object]:
    result = outcome(notes, preset)
    return {
        "preset": preset.name,
        "thresholds": {"summary": preset.summary, "oneliner": preset.oneliner, "archive": preset.archive},
        "applied": applied,
        "counts": result.counts,
        "stages": dict(zip(STAGES, result.stages, strict=True)),
        "briefs": dict(zip((*STAGES[:3], "left_out"), briefs.stages, strict=True)),
        "notes": [note.fields(preset) for note in notes],
    }


def _print_moves(notes: list[Standing], briefs: Outcome, preset: Preset) -> None:
    result, listed = outcome(notes, preset), 0
    for note in notes:
        start, end = note.move(preset)
        if note.changes(start, end):
            facts = f"  {note.age} days, {plural(note.accesses, 'access', 'accesses')}"
            out((f"{STAGES[start]:8} → {STAGES[end]:8}  ", "yellow"), note.id, (facts, "dim"))
            listed += 1
        if listed == _MOST_LISTED:
            break
    if result.moving > listed:
        out(f"… and {result.moving - listed:,} more; --json lists them all.")
    if result.moving:
        out()
    thresholds = ": summary after {}, one-liner after {}, archive after {} days".format(*preset.days)
    out((f"Preset {preset.name}", "bold"), thresholds)
    out(f"Notes afterwards: {result.in_words(OF_A_NOTE)}")
    if sum(briefs.stages):
        out(f"Earlier decisions in briefs: {briefs.in_words(IN_A_BRIEF)}. Their ledgers stay whole.")
    out(", ".join(f"{name} {count:,}" for name, count in result.counts.items()))
