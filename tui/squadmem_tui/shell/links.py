"""Following links, always on a deliberate key or click: to a memory, or to an http(s) page."""

import webbrowser
from collections.abc import Callable
from functools import partial

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem_tui.shell.app import Shell
from squadmem_tui.widgets.markdown import WIKI, links

Ways = dict[str, Callable[[], object]]  # By what each is called.


def choose_link(shell: Shell, memory: Memory) -> None:
    def find() -> Ways:
        newer, older = shell.store.browse.supersessions_of(memory)
        ways: Ways = {f"Superseded by {newer.headline()}": partial(shell.visit, newer)} if newer else {}
        ways |= {f"Supersedes {old.headline()}": partial(shell.visit, old) for old in older}
        for target in links(memory.body):
            label = f"[[{target.removeprefix(WIKI)}]]" if target.startswith(WIKI) else target
            ways[label] = partial(follow, shell, memory.path, target)
        return ways

    def offer(ways: Ways) -> None:
        if not ways:
            raise SquadmemError("This text has no links.")
        if len(ways) == 1:
            next(iter(ways.values()))()
        else:
            shell.choose("Follow a link", [(label, label) for label in ways], lambda label: ways[label]())

    shell.jobs.run("links", find, offer)


def follow(shell: Shell, source: str, target: str) -> None:
    """`source` is the file that holds the link."""
    if target.lower().startswith(("http://", "https://")):
        # A link's words need not say where it goes, so the address is shown first.
        open_page = partial(shell.jobs.run, "browser", lambda: webbrowser.open(target))
        shell.ask("Open this page in your browser?", "Open", open_page, target)
    elif target.startswith(WIKI):
        shell.jobs.run("link", lambda: shell.store.browse.wiki_page(target.removeprefix(WIKI)), shell.visit)
    else:
        shell.jobs.run("link", lambda: shell.store.browse.linked_file(source, target), shell.visit)
