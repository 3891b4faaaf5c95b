"""Following links, always on a deliberate key or click: to a memory, or to an http(s) page."""

import posixpath
import webbrowser
from urllib.parse import unquote

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.search.catalogue import linked
from squadmem.workspace.reader import Reader
from squadmem_tui.screens.choice import ChoiceScreen
from squadmem_tui.screens.place import PlaceScreen
from squadmem_tui.widgets.markdown import WIKI, links

_ID = "id:"


def choose_link(screen: PlaceScreen) -> None:
    memory = screen.subject()
    if not memory:
        raise SquadmemError("Select an entry or a note first.")
    newer = screen.squadmem.browser.panes.successor(memory)
    options = [(_ID + newer, f"Superseded by {newer.partition('#')[2]}")] if newer else []
    options += [(_ID + old, f"Supersedes {old.partition('#')[2]}") for old in memory.supersedes]
    options += [
        (target, f"[[{target.removeprefix(WIKI)}]]" if target.startswith(WIKI) else target)
        for target in links(memory.body)
    ]
    if not options:
        raise SquadmemError("This text has no links.")
    if len(options) == 1:
        follow(screen, options[0][0])
    else:
        screen.app.push_screen(
            ChoiceScreen("Follow a link", options), lambda target: follow(screen, target) if target else None
        )


def follow(screen: PlaceScreen, target: str) -> None:
    if target.lower().startswith(("http://", "https://")):
        # A link's words need not say where it goes, so the address is shown first.
        dialog = ChoiceScreen("Open this page in your browser?", [("y", "Open"), ("n", "Cancel")], target)
        screen.app.push_screen(
            dialog,
            lambda key: (
                screen.jobs.run("browser", lambda: webbrowser.open(target), bool) if key == "y" else None
            ),
        )
        return
    memory, here = screen.memory, screen.subject()

    def find() -> Memory:
        if target.startswith(WIKI):
            if found := linked(memory.index, target.removeprefix(WIKI)):
                return found
            raise SquadmemError(
                f"No memory is called {target.removeprefix(WIKI)!r}. Press / to search for it."
            )
        if target.startswith(_ID):
            return Reader(memory.workspace).memory(target.removeprefix(_ID))
        path = unquote(target.partition("#")[0])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(here.path if here else ""), path))
        for candidate in (beside, path):
            if ":" not in candidate and memory.workspace.exists(candidate):
                text = memory.workspace.read(candidate).text
                return next(
                    iter(Reader(memory.workspace).memories([candidate])),
                    Memory(candidate, "note", None, candidate, 1, None, candidate, text),
                )
        raise SquadmemError(
            f"{target} is neither an http(s) page nor a file in this workspace, so it is not opened."
        )

    screen.jobs.run("link", find, screen.squadmem.browser.land)
