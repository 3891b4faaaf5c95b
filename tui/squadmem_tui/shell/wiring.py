"""Wiring the agents from the app: for every linked folder, or in this workspace."""

from squadmem.clients import CLIENTS
from squadmem.operations.wire_agents import WireAgents
from squadmem.store import wiring
from squadmem.store.changes import Applied
from squadmem_tui.shell.app import Shell


def choose_wiring(shell: Shell) -> None:
    by_key = {str(number): agent for number, agent in enumerate(CLIENTS, 1)}
    options = [(key, f"{CLIENTS[agent].name}, in this workspace only") for key, agent in by_key.items()]

    def chosen(key: str) -> None:
        if key in by_key:
            shell.confirm(WireAgents((by_key[key],)), "Install")
        else:
            _for_the_user(shell)

    shell.choose("Wire", [("a", "All your agents, in every linked repository"), *options], chosen)


def _for_the_user(shell: Shell) -> None:
    def install() -> Applied:
        shell.store.links.adopt()
        return wiring.for_the_user((), install=True)

    def confirm(planned: Applied) -> None:
        change = planned.change
        if change.edits:
            shell.ask(change.title, "Install", start, " ".join(change.notices), change.diff())
        else:
            start()

    def start() -> None:
        shell.jobs.run("wire", install, shell.announce)

    shell.jobs.run("confirm", lambda: wiring.for_the_user((), install=True, dry_run=True), confirm)
