"""Turning search by meaning on and off from the app."""

from squadmem.store import meaning
from squadmem_tui.shell.app import Progress, Progressed, Shell

_WHAT_FOR = (
    "It finds entries that are worded otherwise, or in another language. The model runs on this machine."
)


def switch_meaning(shell: Shell) -> None:
    def look() -> tuple[bool, str]:
        status = meaning.status()
        works = status.on and not status.problem
        return works, "" if works else meaning.what_it_takes()

    def ask(found: tuple[bool, str]) -> None:
        works, cost = found
        if works:
            shell.ask("Search by meaning is on", "Turn it off", lambda: _turn_off(shell))
        else:
            shell.ask("Search by meaning", "Turn it on", lambda: _turn_on(shell), f"{_WHAT_FOR} {cost}")

    shell.jobs.run("confirm", look, ask)


def _turn_off(shell: Shell) -> None:
    shell.jobs.run("meaning", meaning.turn_off, lambda _: shell.notify("Search by meaning is off."))


def _turn_on(shell: Shell) -> None:
    def show(progress: Progress | None) -> None:
        shell.progress = progress
        shell.post_message(Progressed())

    def fetched(done: int, total: int) -> None:
        shell.store.stop_if_closed()
        show(Progress("Fetching the model", done, total))

    def turn_on() -> None:
        try:
            meaning.turn_on(fetched)
        finally:
            show(None)

    def done(_: None) -> None:
        shell.notify("Search by meaning is on. Entries are prepared in the background.")
        shell.on_files_changed()

    shell.jobs.run("meaning", turn_on, done)
