import json
import os
import unicodedata

import pytest

from support import FRONTEND, SAMPLES

EXPECTED = json.loads((SAMPLES / "wild.json").read_text("utf-8"))


def test_the_wild_sample_reads_as_described(wild):
    before, tree, log = wild.files(), wild.json("tree"), wild.json("log")
    assert [squad["name"] for squad in tree] == EXPECTED["squads"]
    assert {squad["name"]: squad["status"] for squad in tree if squad["status"]} == EXPECTED["status"]
    for path, dates in EXPECTED["entry_dates_in_file_order"].items():
        assert [e["date"] for e in sorted(log, key=lambda e: e["line"]) if e["path"] == path] == dates
    assert {path: wild.json("show", path)["date"] for path in EXPECTED["note_dates"]} == EXPECTED[
        "note_dates"
    ]
    assert {query: wild.json("lookup", query)[0]["path"] for query in EXPECTED["first_hit"]} == EXPECTED[
        "first_hit"
    ]
    assert [problem["path"] for problem in json.loads(wild.run("check", "--json").out)] == list(
        EXPECTED["warnings"]
    )
    assert wild.files() == before


def test_a_file_that_is_not_utf8_is_never_written(wild):
    assert "not UTF-8" in wild.refused("add", "decision", "x", "--squad", "parcerias")


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n\n", "\r\n\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no-break spaces": lambda text: text.replace("## ", "##\xa0").replace(" — ", "\xa0—\xa0").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
}


LEDGER, STATE, NOTE, PLAN = (
    f"{FRONTEND}/memory/decisions.md",
    f"{FRONTEND}/memory/STATE.md",
    "knowledge/facts/limite-de-upload.md",
    ".plans/loja-checkout/PROGRESS.md",
)


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_reads_the_same_and_survives_writing(wild, form):
    def reading():
        found = [
            [(e["id"], e["date"], e["title"]) for e in wild.json("log")],
            wild.json("tree"),
            wild.json("decay"),
            wild.json("plan", "list"),
        ]
        return unicodedata.normalize("NFC", json.dumps(found, ensure_ascii=False))

    wild.write("squadmem.toml", '# decisão\npreset = "agressivo"\n')
    clean = reading()
    for path in (LEDGER, STATE, NOTE, PLAN, "squadmem.toml"):
        wild.write(path, FORMS[form](wild.read(path)))
        os.chmod(wild.root / path, 0o640)
    assert reading() == clean

    before, mode = wild.files(), os.stat(wild.root / LEDGER).st_mode
    wild.ok(
        "close",
        "frontend",
        "--from",
        "-",
        stdin=FORMS[form]('{"status": "Nova",\n"decisions": [{"title": "Outra"}]}\n'),
    )
    wild.ok("pin", NOTE)
    wild.ok("plan", "checkpoint", "--task", "02A.3")
    assert wild.titles("frontend", "--kind", "decision")[0] == "Outra"
    assert wild.json("plan", "list")[0]["task"] == "02A.3"
    for path in (LEDGER, STATE, NOTE, PLAN):
        data = wild.files()[path]
        assert (data[:4], data[-4:], os.stat(wild.root / path).st_mode) == (
            before[path][:4],
            before[path][-4:],
            mode,
        )
        assert form not in ("crlf", "cr") or b"\n" not in data.replace(b"\r\n", b"")
    for number in (3, 2, 1):
        wild.ok("undo", number)
    assert wild.files() == before
