"""What changed in memory, and who changed it."""

from squadmem.sync.activity import activity, diff, mark_seen
from squadmem.workspace.root import Workspace


def test_activity_joins_our_history_and_gits(pair):
    a, b = pair
    workspace = Workspace(b.root)
    mark_seen(workspace, activity(workspace))
    a.close("web", journal="from afar")
    a.ok("sync")
    b.ok("sync")
    b.ok("add", "gotcha", "from here", "--squad", "web")
    b.write("knowledge/facts/typed.md", "in an editor")
    diffs = {event.actor: diff(workspace, event) for event in activity(workspace) if event.new}
    assert "+from afar" in diffs["git: Test"]
    assert "from here" in diffs["command line"]
    assert "typed.md" in diffs["editor"]
