"""Loading a place's contents, and keeping the last few Squads' for as long as no file has changed."""

import threading
from collections import defaultdict

from squadmem_tui.browse.contents import Contents
from squadmem_tui.browse.folders import folder_contents, stamper_contents
from squadmem_tui.browse.squad import squad_contents
from squadmem_tui.shell.app import Shell
from squadmem_tui.shell.places import OVERVIEW, Place

_MOST_KEPT = 8


class Loader:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._kept: dict[object, Contents] = {}
        self._loading = defaultdict[str, threading.Lock](threading.Lock)

    def _key(self, place: Place) -> object:
        return place, self._shell.version, self._shell.store.today

    def ready(self, place: Place) -> Contents | None:
        return self._kept.get(self._key(place))

    def load(self, place: Place) -> Contents:
        store = self._shell.store
        if place.folder:
            return folder_contents(store, place)
        if place.key == OVERVIEW or (place.squad_path and not place.squad):
            from squadmem_tui.browse.overview import overview_contents

            return overview_contents(store, place, self._shell.waiting or [])
        if not place.squad:
            return stamper_contents(store, place)
        key = self._key(place)
        with self._loading[place.key]:  # It may be being read ahead just now.
            contents = self._kept.get(key) or squad_contents(store, place, place.squad)
            others = [pair for pair in self._kept.items() if pair[0] != key]
            self._kept = dict([*others, (key, contents)][-_MOST_KEPT:])  # A new one, since threads share it.
        return contents
