"""Git as the header shows it, and running a sync."""

import contextlib
from typing import TYPE_CHECKING

from squadmem.errors import SquadmemError
from squadmem_tui.memory import ACTOR
from squadmem_tui.screens.base import BaseScreen

if TYPE_CHECKING:
    from squadmem.sync.round_trip import Report


class GitState:
    def __init__(self, screen: BaseScreen) -> None:
        self.screen, self.said = screen, ""

    def _say(self, said: str) -> None:
        if said != self.said:
            self.said = said
            self.screen.show_header()

    def look(self) -> None:
        workspace = self.screen.memory.workspace

        def load() -> str:
            from squadmem.sync.repo import find_repo

            with contextlib.suppress(SquadmemError):
                if repo := find_repo(workspace):
                    ahead, behind, _, uncommitted = repo.status()
                    counts = {"ahead": ahead, "behind": behind, "uncommitted": len(uncommitted)}
                    return (
                        ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
                        or "git clean"
                    )
            return ""

        self.screen.jobs.run("git", load, self._say)

    def sync(self, allow_secrets: bool = False) -> None:
        from squadmem.sync.round_trip import sync

        screen, memory = self.screen, self.screen.memory

        def done(report: "Report") -> None:
            screen.app.notify(" ".join([f"Sync: {report}", *report.notices]))
            screen.squadmem.on_files_changed()

        def failed(error: Exception) -> None:
            self.look()
            screen.refused(error, lambda: self.sync(True))

        self._say("syncing…")
        screen.jobs.run(
            "sync", lambda: sync(memory.workspace, memory.today, ACTOR, allow_secrets), done, failed
        )
