import pytest
from hypothesis import given

from squadmem.markdown import blocks
from strategies import texts


def test_a_fence_is_closed_only_by_one_at_least_as_long():
    text = "````\n```\n# hidden\n````\n# shown\n"
    assert [heading.title for heading in blocks.headings(text)] == ["shown"]


def test_a_fence_that_is_never_closed_is_reported():
    assert blocks.fences("a\n```py\nb\n") == ([], [2])


def test_demoted_headings_keep_their_depths_and_code_is_left_alone():
    assert blocks.demote("# a\n## b\n```\n# c\n```", 3) == "### a\n#### b\n```\n# c\n```"


@pytest.mark.parametrize(
    ("text", "limit", "kept"),
    [
        ("one two", 7, "one two"),
        ("one two three four", 12, "one two …"),
        ("intro\n```\na long line of code\n```", 25, "intro …"),
    ],
)
def test_a_cut_falls_between_words_and_outside_code(text, limit, kept):
    assert blocks.cut(text, limit) == kept


@given(texts)
def test_escaped_text_reads_back_as_it_was(text):
    assert blocks.unescape(blocks.escape(text)) == text


@pytest.mark.parametrize("text", ["a", "a\n", "a\n\n"])
def test_a_block_is_appended_after_one_blank_line(text):
    assert blocks.append(text, "b") == "a\n\nb\n"
