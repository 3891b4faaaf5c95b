import json

import pytest

from squadmem.errors import SquadmemError

WEB = "times/shop/web/memory/decisions.md"
GOTCHAS = "times/shop/api/gotchas.md"
LINKS = {
    "../web/memory/decisions.md#2026-01-01--one-queue-for-evrything": "One queue for evrything",
    "../web/CLAUDE.md": "Squad shop/web",
    "../../../knowledge/facts/upload%20limit.md": "Upload limit",
}


@pytest.fixture
def linked(space):
    space.ok("new", "shop/api")
    space.write(WEB, "## 2026-01-01 — One queue for evrything\n\nIt is cheaper.\n")
    space.write(
        "knowledge/facts/upload limit.md", "---\ncreated: 2020-01-01\n---\n# Upload limit\n\n25 MB.\n"
    )
    space.write(GOTCHAS, "## Links\n\n" + "".join(f"[x]({target})\n" for target in LINKS))
    return space


def targets(space, source=GOTCHAS):
    return [space.store.browse.linked_file(source, target).title for target in LINKS]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("times/shop/web", "times/shop/site"),
        ("knowledge/facts", "knowledge/limits"),
        ("times/shop", "times/store"),
    ],
)
def test_a_link_follows_its_target(linked, old, new):
    linked.move(old, new)
    assert targets(linked, GOTCHAS.replace(old, new)) == list(LINKS.values())
    assert linked.run("check").code == 0


def test_a_link_holds_when_its_own_file_moves_or_its_target_is_archived(linked):
    linked.move("times/shop/api", "times/pay/old/api")
    linked.ok("decay", "--apply")
    assert targets(linked, "times/pay/old/api/gotchas.md") == list(LINKS.values())


def test_links_follow_a_corrected_heading_and_a_renamed_squad(linked):
    linked.replace(WEB, "evrything", "everything")
    linked.move("times/shop/web", "times/shop/site")
    browse = linked.store.browse
    assert targets(linked)[0] == "One queue for everything"
    assert browse.wiki_page("One queue for evrything").title == "One queue for everything"
    assert browse.wiki_page("web").squad == "shop/site"
    with pytest.raises(SquadmemError, match="No memory"):
        browse.wiki_page("Two queues")


def test_check_reports_a_link_that_leads_nowhere(linked):
    (linked.root / "knowledge/facts/upload limit.md").unlink()
    linked.append(
        GOTCHAS, "`[a](code.md)` [b](https://x.test/a.md) [c](../../../../outside.md) [[to write]]\n"
    )
    result = linked.run("check", "--json")
    assert [(problem["path"], problem["line"]) for problem in json.loads(result.out)] == [(GOTCHAS, 5)]
    assert f"{GOTCHAS}:6: [[to write]] leads nowhere" in result.err


def test_a_page_that_is_yet_to_be_written_is_no_fault(space):
    space.write(WEB, "## 2026-01-01 — A\n\nSee [[pricing]].\n")
    assert space.run("check").code == 0
