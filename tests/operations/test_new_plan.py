PROGRESS = ".plans/loja-checkout/PROGRESS.md"


def test_a_new_suite_is_ignored_unless_shared_and_shows_in_its_brief(space):
    space.git("init", "-q")
    space.commit()
    space.ok("plan", "new", "mine", "--phase", "First", "--phase", "Second", "--squad", "web")
    assert space.git("status", "--porcelain") == ""
    assert space.json("plan", "resume")["faults"] == []
    space.ok("plan", "new", "ours", "--shared")
    assert "ours/PROGRESS.md" in space.git("status", "--porcelain", "-uall")
    assert "mine: Start phase 01: First." in space.ok("open", "web")
    assert "ours:" not in space.ok("open", "web")
