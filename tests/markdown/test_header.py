import subprocess
import sys

import pytest

from squadmem.errors import SquadmemError
from squadmem.markdown import header


def test_values_mean_what_they_say():
    text = "---\nPinned: no\nversion: 1.10\ntags: [a, b]\nmetadata:\n  type: user\n---\nbody"
    assert header.read(text).values == {
        "pinned": "no",
        "version": "1.10",
        "tags": "a, b",
        "metadata": "",
        "type": "user",
    }


def test_a_value_with_a_colon_is_read_though_it_is_not_yaml():
    assert header.read("---\ndescription: Fix: this\n---\n").values == {"description": "Fix: this"}


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("---\na: b\n---\n", "\n\nbody"),
        ("---\na: b\n...\n", "body"),
        ("\n---\na: b\n---\n", "body"),
        ("", "---\n# Title\ntext\n---\nmore"),
    ],
)
def test_the_body_starts_right_after_a_real_header(head, body):
    assert header.body_start(head + body) == len(head)


def test_an_update_changes_only_its_own_line():
    old = "---\n# why\nz:   'kept'\npinned: no\na: 1\n---\n\n\nbody  \n"
    assert header.update(old, {"pinned": "true"}) == old.replace("pinned: no", "pinned: true")


def test_a_header_comes_with_its_first_key_and_goes_with_its_last():
    added = header.update("body\n", {"title": "Fix: this"})
    assert added == '---\ntitle: "Fix: this"\n---\nbody\n'
    assert header.update(added, {"title": None}) == "body\n"


@pytest.mark.parametrize(("text", "doubt"), [("+++\na = 1\n+++\n", "TOML"), ("---\na: b\n", "not closed")])
def test_a_doubtful_header_is_not_changed(text, doubt):
    with pytest.raises(SquadmemError, match=doubt):
        header.update(text, {"pinned": "true"})


def test_a_file_without_a_header_does_not_load_frontmatter():
    script = (
        "import sys; from squadmem.markdown import header; "
        "header.read('# Title'); print('frontmatter' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
