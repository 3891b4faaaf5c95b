import errno
import os
import shutil
import threading

import pytest
from watchdog.events import EventsLostEvent
from watchdog.observers.api import BaseObserver

from squadmem.workspace.root import Workspace
from squadmem.workspace.watch import Watcher


class Observed:
    """What a listener last saw of a file, so that a test can wait for the right thing."""

    def __init__(self, root):
        self.workspace = Workspace(root)
        self.condition = threading.Condition()
        self.seen = None
        self.watcher = Watcher(self.workspace, self._look)

    def _look(self):
        with self.condition:
            self.seen = self.workspace.read("knowledge/a/x.md").text
            self.condition.notify_all()

    def sees(self, text):
        with self.condition:
            return self.condition.wait_for(lambda: self.seen == text, 20)

    def __enter__(self):
        self.watcher.start()
        assert self.sees("0")
        return self

    def __exit__(self, *_):
        self.watcher.stop()


@pytest.fixture
def notes(empty):
    empty.write("knowledge/a/x.md", "0")
    return empty


def test_a_folder_that_is_moved_away_is_noticed(notes, tmp_path):
    with Observed(notes.root) as observed:
        (notes.root / "knowledge/a").rename(tmp_path / "elsewhere")
        assert observed.sees("")


def test_it_survives_atomic_saves_and_folders_made_again(notes):
    with Observed(notes.root) as observed:
        notes.write("knowledge/a/x.tmp", "1")
        os.replace(notes.root / "knowledge/a/x.tmp", notes.root / "knowledge/a/x.md")
        assert observed.sees("1")
        # On Windows a removed folder lingers for as long as it is watched, and so its parent cannot go.
        for n, folder in enumerate(("knowledge/a", "knowledge", "")[: 2 if os.name == "nt" else 3]):
            shutil.rmtree(notes.root / folder)
            for text in (f"made {n}", f"edited {n}"):
                notes.write("knowledge/a/x.md", text)
                assert observed.sees(text)


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_linked_root_and_a_branch_switch(notes, tmp_path):
    notes.git("init", "-q")
    notes.commit()
    notes.git("switch", "-qc", "other")
    for n in range(300):
        notes.write(f"knowledge/f{n % 20}/{n}.md", "x")
    notes.write("knowledge/a/x.md", "other")
    notes.commit()
    notes.git("switch", "-q", "main")
    (tmp_path / "link").symlink_to(notes.root)
    with Observed(tmp_path / "link") as observed:
        for branch, text in (("other", "other"), ("main", "0")):
            notes.git("switch", "-q", branch)
            assert observed.sees(text)


@pytest.fixture
def watch_limit(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(BaseObserver, "schedule", refuse)


def test_at_the_watch_limit_it_polls(notes, watch_limit):
    with Observed(notes.root) as observed:
        notes.write("knowledge/a/x.md", "polled")
        assert observed.sees("polled")
        assert observed.watcher.polling
        assert observed.watcher.version() is None


@pytest.mark.skipif(os.name == "nt", reason="needs a change time")
def test_polling_sees_an_edit_that_keeps_the_size_and_the_time(notes, watch_limit):
    file = notes.root / "knowledge/a/x.md"
    before = file.stat()
    with Observed(notes.root) as observed:
        file.write_text("1")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert observed.sees("1")


def test_lost_events_cause_another_look_and_reading_does_not(notes):
    with Observed(notes.root) as observed:
        versions = set()
        for _ in range(10):
            notes.read("knowledge/a/x.md")
            versions.add(observed.watcher.version())
        assert len(versions - {None}) <= 1
        observed.seen = None
        observed.watcher.on_any_event(EventsLostEvent(""))
        assert observed.sees("0")
