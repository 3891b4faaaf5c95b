"""Work off the screen's thread, where only the newest request of each kind matters."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from textual.dom import DOMNode

from squadmem.errors import is_expected

T = TypeVar("T")
Failed = Callable[[Exception], object]


def ignore(_: object) -> None:
    """For work whose result no one needs."""


class Jobs:
    def __init__(self, owner: DOMNode, report: Failed) -> None:
        """`report` hears of every fault of ours, and of any refusal that a job has no `failed` for."""
        self.owner, self._report = owner, report
        self._waiting: dict[str, tuple[Callable[[], Any], Callable[[Any], object], Failed | None]] = {}
        self._running: set[str] = set()

    def busy(self, kind: str) -> bool:
        return kind in self._running

    def run(
        self,
        kind: str,
        work: Callable[[], T],
        then: Callable[[T], object] = ignore,
        failed: Failed | None = None,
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
                    if failed and is_expected(error) and self.owner.is_attached:
                        failed(error)
                    else:
                        self._report(error)
        finally:
            self._running.discard(kind)
