"""A plain `git pull`, with the merge driver set up."""

from clones import STATE, assert_merged, rival_closes


def test_plain_git_merges_by_meaning_through_the_driver(pair):
    a, b = pair
    b.ok("sync", "--setup")
    rival_closes(a, b)
    a.ok("sync")
    b.commit()
    b.git("pull", "--no-rebase", "--no-edit")
    assert_merged(b)
    assert "earlier status" in b.git("show", f"HEAD:{STATE}")
    b.close("web", journal="next time")
    assert "earlier status" in b.read("times/shop/web/memory/journal.md")
    assert "earlier status" not in b.read(STATE)
