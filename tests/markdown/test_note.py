import datetime as dt

import pytest

from squadmem.markdown import note
from squadmem.text import checksum


@pytest.mark.parametrize(
    ("text", "title"),
    [("---\ntitle: Header\n---\n# Heading", "Header"), ("# Heading\ntext", "Heading"), ("text", "file")],
)
def test_the_title_comes_from_the_header_then_the_heading_then_the_name(text, title):
    assert note.parse(text, "knowledge/file.md").title == title


@pytest.mark.parametrize(
    ("head", "name", "day"),
    [("---\ncreated: 20260101\n---\n", "2026-01-02-x", 1), ("", "2026-01-02-x", 2), ("", "x-2026-01-02", 3)],
)
def test_the_date_comes_from_the_header_then_the_name_then_the_body(head, name, day):
    parsed = note.parse(f"{head}**Date:** 2026-01-03", f"knowledge/{name}.md")
    assert parsed.date == dt.date(2026, 1, day)


def test_an_impossible_date_is_a_problem_on_its_line():
    (problem,) = note.parse("---\ntitle: x\ndate: 2026-13-45\n---\n", "knowledge/x.md").problems
    assert problem.line == 3
    assert problem.cause == "2026-13-45 is not a real date"


@pytest.mark.parametrize(("body", "edited"), [("short", False), ("short, and more", True)])
def test_an_edit_to_a_shortened_note_is_noticed(body, edited):
    keys = f"decay_stage: one-liner\ndecay_original: archive/x.md\ndecay_check: {checksum('short')}"
    ageing = note.parse(f"---\n{keys}\n---\n{body}\n", "knowledge/x.md").ageing
    assert ageing == note.Ageing(stage="oneliner", original="archive/x.md", edited=edited)


@pytest.mark.parametrize(
    ("path", "text", "title", "date"),
    [
        (
            "knowledge/a.md",
            "<!-- lint off -->\n# 1. One queue\n\nDate: 2020-03-04\n",
            "1. One queue",
            "2020-03-04",
        ),
        ("knowledge/20200304-a.md", "One queue\n=========\n", "One queue", "2020-03-04"),
        ("incidents/2020-03-04_cert-expired.md", "It did.\n", "Cert expired", "2020-03-04"),
        (
            "incidents/a.md",
            "---\nname: cert-expired\n---\n# The certificate expired\n",
            "The certificate expired",
            None,
        ),
        ("incidents/inc-7.md", "## The certificate expired\n\n## Impact\n", "The certificate expired", None),
    ],
)
def test_a_title_and_a_date_as_people_give_them(path, text, title, date):
    read = note.parse(text, path)
    assert (read.title, read.date and str(read.date)) == (title, date)
