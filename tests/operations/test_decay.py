import datetime as dt
import os
import tempfile
from contextlib import closing

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from squadmem import commit, plan_decay
from squadmem.decay import runs
from squadmem.search.index import Index
from squadmem.text import checksum
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import PRESETS
from support import LONG_NOTE, TODAY, Space, days_ago


def test_a_note_shortens_regrows_archives_and_comes_back(empty):
    path = empty.note("facts/sub/limit", 50, header="# a comment\n")
    empty.write(path, b"\xef\xbb\xbf" + empty.read(path).replace("\n", "\r\n").encode())
    os.chmod(empty.root / path, 0o600)
    before, created = empty.files(), days_ago(50)
    original = f"archive/{created.year}-Q{(created.month + 2) // 3}/facts/sub/limit.md"

    empty.ok("decay", "--apply")
    shortened = empty.files()
    assert shortened[original] == before[path]
    notice = f"> Shortened by squadmem. The full text is in `{original}`."
    assert empty.read(path).endswith(f"\r\n\r\n{LONG_NOTE.splitlines()[0]}\r\n\r\n{notice}\r\n")
    assert os.stat(empty.root / original).st_mode == os.stat(empty.root / path).st_mode
    empty.ok("decay", "--apply")
    assert empty.files() == shortened
    assert [
        (hit["path"], hit["archived"]) for hit in empty.json("lookup", "zebrafish", "--archive", "--no-count")
    ] == [(path, False)]
    assert "zebrafish" in empty.ok("show", path, "--original", "--no-count")

    empty.ok("decay", "--apply", "--preset", "conservador")
    assert "**Why:**" in empty.read(path)
    empty.ok("decay", "--apply", "--preset", "60/70/80")
    assert empty.files() == before

    empty.ok("decay", "--apply", "--preset", "agressivo")
    assert empty.files() == {original: before[path]}
    assert "the archive has 1" in empty.run("lookup", "zebrafish").err
    assert empty.found("zebrafish in:archive") == ["limit"]
    empty.ok("undo")
    assert empty.files() == before
    empty.ok("redo")
    empty.ok("restore", path)
    assert empty.files() == {
        path: before[path].replace(b"comment\r\n", f"comment\r\nrestored: {TODAY}\r\n".encode())
    }
    assert empty.json("decay", "--preset", "agressivo")["notes"][0]["age_days"] == 0


def test_a_hand_edit_to_a_shortened_note_stays(empty):
    path = empty.note("facts/a", 20)
    empty.ok("decay", "--apply")
    empty.append(path, "\nNow it is 50 MB.\n")
    edited = empty.read(path)
    for preset in ("agressivo", "30/40/50"):
        empty.ok("decay", "--apply", "--preset", preset)
        assert empty.read(path) == edited
    empty.ok("decay", "--apply", "--preset", "1/2/3")
    empty.note("facts/a", 0, "A new note of the same name.")
    empty.ok("restore", next(name for name in empty.files() if name.endswith("/a~2.md")))
    assert all(text in empty.read("knowledge/facts/a~2.md") for text in ("zebrafish", "50 MB"))
    assert "same name" in empty.read(path)


def test_a_copy_of_a_shortened_note_keeps_the_original_that_they_share(empty):
    path = empty.note("facts/a", 50)
    empty.ok("decay", "--apply")
    empty.write("knowledge/facts/b.md", empty.read(path))
    empty.ok("restore", path)
    assert "zebrafish" in empty.ok("show", "knowledge/facts/b.md", "--original")


def test_a_shortened_note_says_so_wherever_it_is_read(empty):
    path = empty.note("facts/a", 50)
    empty.ok("decay", "--apply")
    (original,) = (name for name in empty.files() if name.startswith("archive/"))
    for said in (empty.read(path), empty.ok("lookup", "proxy"), empty.run("show", path).err):
        assert "shortened" in said.lower()
        assert original in said
    for fields in (*empty.json("lookup", "proxy"), empty.json("show", path)):
        assert (fields["shortened"], fields["original"]) == (True, original)
    assert empty.found("squadmem") == []


def test_the_authors_summary_is_the_one_liner(empty):
    empty.ok("add", "note", "Limit", LONG_NOTE, "--summary", "Uploads over 25 MB go to storage.")
    empty.replace("knowledge/facts/limit.md", str(TODAY), str(days_ago(40)))
    empty.ok("decay", "--apply")
    assert empty.json("show", "limit")["body"] == "Uploads over 25 MB go to storage."


@pytest.mark.parametrize("key", ["updated", "modified", "last_updated", "Date modified"])
def test_an_update_restarts_the_clock(empty, key):
    empty.note("facts/a", 400, header=f"{key}: {days_ago(2)}T10:00:00\n")
    assert empty.json("decay")["notes"][0]["age_days"] == 2


@pytest.mark.parametrize(
    ("full", "short", "now"),
    [
        (LONG_NOTE, "The proxy refuses bodies over 25 MB.", LONG_NOTE.splitlines()[0]),
        ("Never do these:\n\n- Migrate by day.", "Migrate by day.", "Never do these:\n\n- Migrate by day."),
    ],
)
@pytest.mark.parametrize("edit", ["", " Checked by hand."])
def test_the_next_run_redoes_what_0_1_0_shortened(empty, full, short, now, edit):
    original = "archive/2026-Q1/facts/a.md"
    path = empty.note("facts/a", 40, full)
    empty.move(path, original)
    marks = f"decay_stage: oneliner\ndecay_original: {original}\ndecay_check: {checksum(short)}\n"
    empty.note("facts/a", 40, short + edit, header=marks)
    assert path in empty.ok("decay", "--apply")
    assert empty.json("show", path, "--no-count")["body"] == (short + edit if edit else now)
    assert (original in empty.read(path).rpartition("---")[2]) == (original in empty.files())
    before = empty.files()
    empty.ok("decay", "--apply")
    assert empty.files() == before


def test_a_note_dated_only_in_its_body_goes_on_ageing(empty):
    empty.write("knowledge/facts/a.md", f"# T\n\n**Date:** {days_ago(40)}\n\n{LONG_NOTE}\n")
    before = empty.files()
    empty.ok("decay", "--apply")
    assert empty.json("decay")["notes"][0]["age_days"] == 40
    empty.ok("decay", "--apply", "--preset", "50/60/70")
    assert empty.files() == before


def test_if_due_waits_thirty_days_and_pin_exempts(empty):
    assert empty.json("decay", "--apply", "--if-due")["applied"]
    path = empty.note("facts/a", 20)
    assert not empty.json("decay", "--apply", "--if-due")["applied"]
    assert [runs.is_due(Workspace(empty.root), days_ago(-days)) for days in (30, 31)] == [False, True]
    empty.ok("decay", "--apply")
    empty.ok("pin", "a")
    empty.ok("decay", "--apply", "--preset", "1/2/3")
    assert list(empty.files()) == [path]
    assert "zebrafish" in empty.read(path)


steps = st.tuples(
    st.sampled_from(["write", "edit", "header", "copy", "decay", "decay", "decay", "restore", "pin", "undo"]),
    st.integers(0, 1),
    st.integers(0, 60),
)


@settings(max_examples=settings().max_examples // 4)
@example([("decay", 0, 1), ("copy", 0, 0), ("undo", 0, 0), ("header", 0, 48), ("decay", 0, 2)])
@given(st.lists(steps, min_size=4, max_size=14))
def test_every_text_ever_written_can_be_recovered(script):
    with tempfile.TemporaryDirectory() as folder, closing(Index(Workspace(folder))) as index:
        space, written, day = Space(folder), [], TODAY
        for n, (step, which, days) in enumerate([("write", 0, 10), *script]):
            path, mark = f"knowledge/facts/n{which}.md", f"Marker{n}x"
            there, day = (space.root / path).exists(), day + dt.timedelta(days // 4)
            if step == "write" and not there:
                space.note(f"facts/n{which}", days, f"{LONG_NOTE} {mark} here.")
            elif step == "edit" and there:
                space.append(path, f"\n{mark} was added.\n")
            elif step == "header" and there:
                space.write(path, space.read(path).replace("\ncreated:", f"\nk{n}: {mark}\ncreated:", 1))
            else:
                mark = ""
            written.append(mark)
            if step == "copy" and there:
                space.write(f"knowledge/facts/copy{n}.md", space.read(path))
            elif step == "decay":
                commit(index.workspace, lambda d=day, p=PRESETS[days % 3]: plan_decay(index, p, d))
                assert not plan_decay(index, PRESETS[days % 3], day).edits
            elif step in ("restore", "pin", "undo"):
                space.run(step, *[path] * (step != "undo"))
            everything = b"".join(space.files().values()).decode()
            assert all(text in everything for text in written)
        for name in sorted(space.files(), reverse=True):
            if (space.root / name).exists():
                result = space.run("restore", name)
                assert not result.code or "is missing" in result.err  # A copy whose original went back.
        everything = b"".join(space.files().values()).decode()
        assert all(text in everything for text in written)


@pytest.mark.parametrize("head", ["---\npinned: true\n", "+++\npinned = true\n+++\n", "<<<<<<< HEAD\n"])
def test_a_doubtful_note_is_left_alone_and_never_gets_a_second_header(empty, head):
    empty.write("knowledge/facts/2020-01-01-a.md", head + LONG_NOTE)
    before = empty.files()
    empty.ok("decay", "--apply")
    assert empty.files() == before
    assert head.startswith("<") or "header" in empty.refused("pin", "2020-01-01-a")


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_linked_note_decays_once(empty):
    path = empty.note("facts/a", 40, header="\x1b[32m# pasted from a terminal\x1b[0m\n")
    (empty.root / "knowledge/alias").symlink_to("facts")
    empty.write("Squadmem.TOML", "preset = 'conservador'")
    empty.ok("decay", "--apply")
    assert "decay_stage: summary" in empty.read(path)
    assert len(list(empty.root.glob("archive/*/*/*"))) == 1


def test_an_ignored_note_is_not_published_through_its_original(empty):
    empty.git("init", "-q")
    empty.write(".gitignore", "knowledge/private/\n")
    empty.note("private/my [pay] day", 20)
    empty.note("facts/public", 200)
    empty.ok("decay", "--apply")
    assert [
        path.rpartition("/")[2] for path in empty.git("ls-files", "-o", "--exclude-standard").split("\n")
    ] == [".gitignore", "public.md"]


def test_a_private_note_stays_private_through_an_edit_the_archive_and_a_restore(empty):
    path = empty.note("facts/limit", 50)
    os.chmod(empty.root / path, 0o600)
    mode = os.stat(empty.root / path).st_mode
    empty.ok("decay", "--apply")
    empty.replace(path, "25 MB", "30 MB")
    empty.ok("decay", "--apply", "--preset", "agressivo")
    empty.ok("restore", "limit")
    assert "30 MB" in empty.read(path)
    assert os.stat(empty.root / path).st_mode == mode


def test_a_read_only_note_refuses_a_large_run_and_blocks_nothing_else(space):
    paths = [space.note(f"facts/n{n}", 50) for n in range(12)]
    os.chmod(space.root / paths[5], 0o444)
    assert "read-only" in space.refused("decay", "--apply")
    space.close("web", status="Still writable")
