"""Use counts and pins follow what they are about."""

import pytest

from support import days_ago

WEB = "times/shop/web/memory/decisions.md"
ANCIENT = f"## {days_ago(100)} — The foundng rule\n\nEvery order is kept.\n\n"
NEWER = "".join(f"## {days_ago(1)} — Newer {n}\n\n" for n in range(10))


def most_used(space):
    return [(item["id"], item["detail"]) for item in space.json("health")["most_used"]]


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("change", ["folder", "typo", "wording", "refiled"])
def test_an_entrys_use_keeps_it_in_the_brief(space, change, shared):
    space.ok("new", "pay/api")
    space.write(WEB, ANCIENT + NEWER)
    assert "Every order" not in space.ok("open", "web")
    space.ok("show", f"{WEB}#{days_ago(100)}-the-foundng-rule")
    if shared:
        space.close("api", journal="folds the counts")
        (next((space.root / ".squadmem/local/usage").iterdir())).unlink()
    squad = "shop/web"
    if change == "folder":
        space.move("times/shop/web", "times/shop/site")
        squad = "shop/site"
    elif change == "refiled":
        space.write(WEB, NEWER)
        space.write("times/pay/api/memory/decisions.md", ANCIENT + NEWER)
        squad = "pay/api"
    else:
        space.replace(WEB, "The foundng rule", "The founding rule" if change == "typo" else "Keep it all")
    assert "Every order is kept" in space.ok("open", squad)
    ((memory_id, detail),) = most_used(space)
    assert memory_id == space.json("log", squad, "--kind", "decision")[-1]["id"]
    assert detail.startswith("1×")


def test_a_notes_use_and_pin_follow_it_to_another_folder(space):
    space.ok("show", space.note("facts/used", 20))
    space.ok("pin", space.note("facts/pinned", 400))
    space.move("knowledge/facts", "knowledge/fatos")
    space.ok("show", "knowledge/facts/used.md")
    notes = {note["path"]: note for note in space.json("decay")["notes"]}
    assert notes["knowledge/fatos/used.md"]["access_count"] == 2
    assert notes["knowledge/fatos/pinned.md"]["to"] == "full"
    space.ok("pin", "knowledge/facts/pinned.md", "--remove")
    assert "pinned: true" not in space.read("knowledge/fatos/pinned.md")


def test_a_manuals_use_follows_its_squad(space):
    space.ok("show", "times/shop/web/CLAUDE.md")
    space.move("times/shop/web", "times/shop/site")
    assert most_used(space) == [("times/shop/site/CLAUDE.md", "1× Squad shop/web")]
