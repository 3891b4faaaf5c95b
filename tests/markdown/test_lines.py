from hypothesis import given
from hypothesis import strategies as st

from squadmem.markdown.lines import hunks, keep_both, merge_lines, unified


@given(st.lists(st.sampled_from("abc")), st.lists(st.sampled_from("abc")))
def test_the_hunks_turn_the_old_lines_into_the_new(old, new):
    patched = list(old)
    for hunk in reversed(hunks(old, new)):
        patched[hunk.old_start : hunk.old_end] = new[hunk.new_start : hunk.new_end]
    assert patched == new


def test_changes_to_different_lines_are_both_kept():
    assert merge_lines("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n") == "A\nb\nC\n"


def test_different_changes_to_one_line_do_not_merge():
    assert merge_lines("a\n", "b\n", "c\n") is None


def test_keeping_both_says_common_lines_once():
    assert keep_both("a\nours\nz", "a\ntheirs\nz") == "a\nours\ntheirs\nz"


def test_a_diff_shows_each_change_with_its_context():
    diff = unified("a\nb\nc\nd\ne\n", "A\nb\nc\nd\ne\nf\n", context=1)
    assert diff == ["@@ -1,2 +1,2 @@", "-a", "+A", " b", "@@ -5,1 +5,2 @@", " e", "+f"]


def test_a_diff_of_a_new_file_starts_at_line_zero():
    assert unified("", "a\n") == ["@@ -0,0 +1,1 @@", "+a"]
