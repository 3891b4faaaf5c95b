"""Search by meaning: the user's choice of it, and a workspace's part in it."""

import os
import shutil
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from squadmem.errors import SquadmemError
from squadmem.linking import machine
from squadmem.meaning import model
from squadmem.model import OnProgress, Results
from squadmem.search.blend import Sense
from squadmem.search.index import Index

if TYPE_CHECKING:
    from squadmem.meaning.searcher import Searcher

DOWNLOAD_MB = model.DOWNLOAD_MB
_IT_MAY_HELP = (
    "Search by meaning is off. It finds other wordings and languages: see `squadmem meaning --help`."
)


class Status(NamedTuple):
    on: bool
    model: str
    folder: str
    problem: str | None
    entries: int | None = None  # Of this workspace.
    ready: int | None = None


def is_on() -> bool:
    return bool(machine.load().meaning)


def _folder() -> str:
    import platformdirs

    default = os.path.join(platformdirs.user_data_dir("squadmem", appauthor=False), "model")
    return machine.load().meaning or default


def what_it_takes(source: str = "") -> str:
    """What turning it on will fetch and store. Empty if the model is there."""
    model.require_libraries()
    if model.is_whole(folder := _folder()):
        return ""
    how = f"reads {model.NAME} from {source}" if source else f"fetches {model.NAME} ({model.DOWNLOAD_MB} MB)"
    return f"Search by meaning {how}, and keeps {model.INSTALLED_MB} MB in {folder}."


def turn_on(progress: OnProgress, source: str = "") -> None:
    """`source` is a folder with the model's files. Else they are fetched, and `progress` counts MB."""
    import filelock

    from squadmem.meaning import install

    model.require_libraries()
    os.makedirs(os.path.dirname(folder := _folder()), exist_ok=True)
    with filelock.FileLock(folder + ".lock"):
        if source:
            install.install(os.path.expanduser(source), folder)
        elif not model.is_whole(folder):
            install.fetch(download := folder + ".download", progress)
            try:
                install.install(download, folder)
            finally:
                shutil.rmtree(download, ignore_errors=True)
    _choose(folder)


def turn_off() -> str:
    """Gives the model's folder, which stays."""
    folder = _folder()
    _choose("")
    return folder


def _choose(folder: str) -> None:
    from squadmem.changes import outside

    outside.remember(lambda settings: settings._replace(meaning=folder))


def status() -> Status:
    found = Status(is_on(), model.NAME, _folder(), None)
    try:
        if found.on:
            model.require_libraries()
            if not model.is_whole(found.folder):
                raise model.damaged(found.folder)
    except SquadmemError as error:
        return found._replace(problem=str(error))
    return found


@lru_cache(maxsize=1)
def _searcher(index: Index, folder: str) -> "Searcher":
    from squadmem.meaning.searcher import Searcher

    return Searcher(index, folder)


class Meaning:
    def __init__(self, index: Index) -> None:
        self._index = index

    def status(self) -> Status:
        from squadmem.meaning.vectors import Vectors, checksums

        if not (found := status()).on:
            return found
        entries = len(checksums(self._index))
        return found._replace(entries=entries, ready=entries - len(Vectors(self._index).missing()))

    def prepare(self, progress: OnProgress) -> None:
        """It returns when every entry is ready, whichever process made them so."""
        from squadmem.meaning.prepare import prepare
        from squadmem.meaning.vectors import Vectors, checksums

        def show_the_others_progress() -> bool:
            entries = len(checksums(self._index))
            progress(entries - len(Vectors(self._index).missing()), entries)
            return True

        prepare(self._index, _folder(), progress, show_the_others_progress)

    def keep_up(self) -> None:
        """If it is on, have new entries prepared in the background."""
        if folder := machine.load().meaning:
            from squadmem.meaning.vectors import Vectors

            if Vectors(self._index).missing():
                _searcher(self._index, folder).prepare_in_the_background()

    def added_to(self, by_words: Results, text: str, again: Callable[[Sense], Results]) -> Results:
        """Whatever goes wrong, the results by words stand."""
        try:
            if not (folder := machine.load().meaning):
                return by_words.remarking(_IT_MAY_HELP) if by_words.is_weak else by_words
            sense, remarks = _searcher(self._index, folder).sense(text)
        except SquadmemError as error:
            return by_words.remarking(f"{error} These results are by words alone.")
        return (again(sense) if sense else by_words).remarking(*remarks)
