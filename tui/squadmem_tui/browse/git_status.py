"""Git as the header shows it, and running a sync."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from squadmem_tui.shell.app import Shell

if TYPE_CHECKING:
    from squadmem.store.git import Report

CLEAN = "git clean"


class GitStatus:
    def __init__(self, shell: Shell, on_change: Callable[[], object]) -> None:
        self._shell, self._on_change = shell, on_change
        self.said = ""

    def _say(self, said: str) -> None:
        if said != self.said:
            self.said = said
            self._on_change()

    def _read(self) -> str:
        status = self._shell.store.git.status()
        if not status:
            return ""
        counts = {"ahead": status.ahead, "behind": status.behind, "uncommitted": len(status.uncommitted)}
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or CLEAN

    def look(self) -> None:
        self._shell.jobs.run("git", self._read, self._say, lambda _: self._say(""))

    def sync(self, allow_secrets: bool = False) -> None:
        shell = self._shell

        def done(report: "Report") -> None:
            shell.notify(" ".join([f"Sync: {report}", *report.notices]))
            shell.on_files_changed()

        def failed(error: Exception) -> None:
            self.look()
            shell.refused(error, lambda: self.sync(allow_secrets=True))

        self._say("syncing…")
        shell.jobs.run("sync", lambda: shell.store.git.sync(allow_secrets), done, failed)
