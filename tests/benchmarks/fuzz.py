"""Fuzz the parsers with atheris: python tests/benchmarks/fuzz.py -max_total_time=120 CORPUS_FOLDER"""

import contextlib
import datetime as dt
import sys

import atheris

with atheris.instrument_imports(include=["squadmem"]):
    from squadmem.changes import secrets
    from squadmem.decay import shorten
    from squadmem.errors import SquadmemError
    from squadmem.markdown import blocks, header, ledger, merge, progress, state
    from squadmem.markdown.appending import New, add
    from squadmem.markdown.document import decode
    from squadmem.markdown.note import Gist
    from squadmem.search import query, words
    from squadmem.workspace import reader, settings
    from squadmem.workspace.layout import Role

NOW = dt.datetime(2026, 7, 1, 12, tzinfo=dt.UTC)


def one_input(data):
    """Nothing but a refusal may be raised, and what is written must read back."""
    try:
        document = decode(data, "x.md")
    except SquadmemError:
        return
    text = document.text
    assert document.encode(text) == data
    for kind in ("decision", "state", "note"):
        reader.parse("x.md", Role(kind), text, None)
    with contextlib.suppress(SquadmemError):
        assert ledger.holds(
            ledger.parse(add(ledger.parse(text), "x", New(NOW.date(), "T", "B"))), NOW.date(), "T", "B"
        )
    with contextlib.suppress(SquadmemError):
        assert header.read(header.update(text, {"pinned": "true"})).values["pinned"] == "true"
    closed = state.stamp(state.update(text, {"status": "S", "problems": ["P"]}, "en"), NOW, "en")
    assert state.parse(closed)[::3] == ("S", ("P",))
    progress.parse(progress.set_list(progress.set_field(text, "task", "1"), "conventions", ["c"]))
    progress.add_decision(text, "d")
    sides = text[: len(text) // 2], text, text[len(text) // 3 :]
    merge.merge_ledger(*sides), merge.merge_state(*sides)
    shorten.oneliner(text, Gist()), words.tokens(text), list(secrets.find(text))
    assert len(blocks.cut(text, 40)) <= 40
    for parse in (query.parse, settings.parse):
        with contextlib.suppress(SquadmemError):
            parse(text)


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
