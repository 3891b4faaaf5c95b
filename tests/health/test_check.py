import json


def test_doubtful_files_are_flagged_and_stay_searchable(space):
    space.write("times/shop/web/gotchas.md", "## a\n<<<<<<< HEAD\naardvark\n=======\nb\n>>>>>>> x\n")
    space.write("knowledge/facts/fence.md", "text\n```\nbadger\n")
    space.write("knowledge/facts/header.md", "---\ntitle: [oops\ncapybara\n---\nbody\n")
    space.write("knowledge/facts/date.md", "---\ncreated: 2026-13-45\n---\ndingo\n")
    space.write("knowledge/facts/empty.md", "")
    space.write("squadmem.toml", 'presett = "x"\n')
    problems = {
        (p["path"].rpartition("/")[2], p["line"]) for p in json.loads(space.run("check", "--json").out)
    }
    assert problems == {
        ("gotchas.md", 2),
        ("fence.md", 2),
        ("header.md", 1),
        ("date.md", 2),
        ("squadmem.toml", 1),
    }
    assert all(len(space.found(word)) == 1 for word in ("aardvark", "badger", "capybara", "dingo"))


def test_an_extra_folder_that_has_no_effect_is_reported(space):
    space.write("docs/a.md", "x")
    space.write("squadmem.toml", 'extra_folders = ["docs", "~/x", "../y", "missing"]\n')
    assert [line.split("'")[1] for line in space.run("check").out.splitlines()] == ["~/x", "../y", "missing"]
