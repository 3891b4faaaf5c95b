"""Work off the screen's thread, where only the newest request of each kind matters."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from textual.widget import Widget

from squadmem.errors import explain

T = TypeVar("T")
Failed = Callable[[Exception], object]


class Jobs:
    def __init__(self, owner: Widget) -> None:
        self.owner = owner
        self._waiting: dict[str, tuple[Callable[[], Any], Callable[[Any], object], Failed | None]] = {}
        self._running: set[str] = set()

    def busy(self, kind: str) -> bool:
        return kind in self._running

    def run(
        self, kind: str, work: Callable[[], T], then: Callable[[T], object], failed: Failed | None = None
    ) -> None:
        """Call `work` in a thread, then `then` on the screen's. A request that is overtaken is dropped."""
        self._waiting[kind] = work, then, failed
        if kind not in self._running:
            self._running.add(kind)
            self.owner.run_worker(self._drain(kind), group=kind)

    async def _drain(self, kind: str) -> None:
        try:
            while kind in self._waiting:
                work, then, failed = self._waiting.pop(kind)
                try:
                    result = await asyncio.to_thread(work)
                    if self.owner.is_attached:
                        then(result)
                except Exception as error:
                    if failed and self.owner.is_attached:
                        failed(error)
                    else:
                        self.owner.app.notify(explain(error), severity="error")
        finally:
            self._running.discard(kind)
