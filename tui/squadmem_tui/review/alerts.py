"""Going from one of health's alerts to what it is about."""

from squadmem.store.health import Alert
from squadmem_tui.shell.app import Shell
from squadmem_tui.shell.places import squad_key

_ABOUT_SQUADS = ("quiet", "stale_l1", "over_budget")


def choose_finding(shell: Shell, alert: Alert) -> None:
    def go(name: str) -> None:
        if alert.key in _ABOUT_SQUADS:
            shell.go_to(squad_key(name))
        elif alert.key == "crowded":
            shell.go_to(name)
        else:
            shell.reveal(shell.store.browse.file(name))

    if alert.key != "nightly":
        shell.choose(alert.title, [(one.id, one.id) for one in alert.items], go, alert.remedy)
