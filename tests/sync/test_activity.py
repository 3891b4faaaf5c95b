"""What changed in memory, and who changed it."""

from squadmem.sync.activity import activity, diff
from squadmem.workspace.root import Workspace


def test_activity_joins_our_history_and_gits(pair):
    a, b = pair
    workspace = Workspace(b.root)
    earlier = activity(workspace)
    a.close("web", journal="from afar")
    a.ok("sync")
    b.ok("sync")
    b.ok("add", "gotcha", "from here", "--squad", "web")
    b.write("knowledge/facts/typed.md", "in an editor")
    diffs = {event.actor: diff(workspace, event) for event in activity(workspace) if event not in earlier}
    assert "+from afar" in diffs["git: Test"]
    assert "from here" in diffs["command line"]
    assert "typed.md" in diffs["editor"]
    assert "from here" not in diffs["editor"]


def test_a_close_is_no_editors_change(pair):
    pair[0].close("web", status="Live", journal="Done", gotchas=[{"title": "Cron"}])
    assert "editor" not in [event.actor for event in activity(Workspace(pair[0].root))]
