"""Keeping keys in order. Textual sends each key to whatever has the focus when it arrives, so text typed
quickly after `/`, `c` or Tab would land in the pane being left, and run as commands there."""

import asyncio
import contextlib
from collections import deque
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump


class TypeAhead:
    """Holds later keys back until an earlier one, which may move the focus, has had its effect."""

    def __init__(self, app: App[Any]) -> None:
        self.app = app
        self._held: deque[events.Event] = deque()
        self._released: events.Event | None = None
        self._waiting = False

    def admits(self, event: events.Event) -> bool:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded or event is self._released:
            return True
        if not self._waiting and self._is_text(event):
            return True
        self._held.append(event)
        if not self._waiting:
            self._waiting = True
            self.app.run_worker(self._release(), group="keys")
        return False

    def _is_text(self, event: events.Event) -> bool:
        typing = self.app.focused is not None and self.app.focused.check_consume_key("a", "a")
        return typing and (not isinstance(event, events.Key) or event.is_printable)

    async def _release(self) -> None:
        app = self.app
        try:
            while self._held:
                self._released = event = self._held.popleft()
                screen, text = app.screen, self._is_text(event)
                route = (app.focused or screen).ancestors_with_self
                app.post_message(event)
                for node in (app,) if text else (app, screen, *route, screen, app):
                    await _drained(node)
                if app.screen_stack and app.screen is not screen:
                    for node in (app.screen, app, app.screen):
                        await _drained(node)
        finally:
            self._waiting = False


async def _drained(node: MessagePump) -> None:
    """Wait until a widget has handled what is in its queue. One that is being removed never will."""
    done = asyncio.Event()
    if node.call_later(done.set):
        for _ in range(500):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), 0.01)
            if done.is_set() or not node.is_attached:
                return
