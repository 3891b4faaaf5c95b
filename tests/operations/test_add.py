import pytest

from support import SAMPLES, TODAY


@pytest.mark.parametrize(
    "words",
    [
        "note N --squad nosuch",
        "note N --squad web",
        "note N --type user",
        "stamper N --squad web",
        "stamper N --tag t",
        "stamper N --category user",
        "decision D --squad web --tag t",
        "decision D --squad web --category facts",
        "journal J --squad web --supersedes x",
        "journal J --squad web --type user",
    ],
)
def test_an_option_that_does_not_apply_is_an_error(space, words):
    before, result = space.files(), space.run("add", *words.split())
    assert result.code == 2
    assert words.split()[-2].lstrip("-") in result.err.splitlines()[-1]
    assert space.files() == before


def test_a_note_keeps_its_tags_and_is_written_once(space):
    for _ in range(2):
        space.ok(
            "add", "note", "Upload limit", "25 MB", "--tag", "proxy", "--tag", "size", "--category", "ops"
        )
    assert [path for path in space.files() if path.startswith("knowledge/")] == [
        "knowledge/ops/upload-limit.md"
    ]
    assert space.found("proxy") == ["Upload limit"]


def test_a_decision_reaches_l1_in_the_same_change(space):
    space.ok("add", "decision", "One queue", "--squad", "web")
    assert "One queue" in space.read("times/shop/STATE.md")
    assert space.json("history")[0]["paths"] == ["times/shop/web/memory/decisions.md", "times/shop/STATE.md"]


@pytest.mark.parametrize("kind", ["note", "stamper"])
def test_a_header_in_the_text_joins_the_notes_own(space, kind):
    before = set(space.files())
    space.ok("add", kind, "Given", "-", stdin=(SAMPLES / "untidy/20-header-in-body.stdin.txt").read_bytes())
    (path,) = (name for name in set(space.files()) - before if not name.endswith("MEMORY.md"))
    _, keys, body = space.read(path).split("---\n")
    assert body == "\nBody here.\n"
    assert all(line in keys for line in ("owner: ops\n", ": Given\n", ": Mine\n", f"created: {TODAY}\n"))


@pytest.mark.parametrize(
    ("index", "past"),
    [("- x\n" * 199, False), ("- x\n" * 200, True), ("x" * 24_990, True)],
    ids=["last line", "lines", "bytes"],
)
def test_a_stamper_line_that_claude_code_would_not_load_is_pointed_out(space, index, past):
    space.write("stamper/memory/MEMORY.md", index)
    assert ("Claude Code loads" in space.run("add", "stamper", "Short answers").err) == past


def test_a_stamper_notes_own_header_gives_its_type_and_keeps_its_description(space):
    text = "---\ntype: feedback\ndescription: Inner\n---\nBe brief"
    space.ok("add", "stamper", "Short", "-", "--summary", "Outer", stdin=text)
    assert all(word in space.read("stamper/memory/feedback_short.md") for word in ("Inner", "Outer"))


def test_a_note_may_have_a_title_that_windows_takes_for_a_device(space):
    space.ok("add", "note", "Aux", "The auxiliary port.")
    assert "knowledge/facts/aux-note.md" in space.files()
