"""Driving the real app with real key presses."""

import asyncio
import contextlib
import inspect
from pathlib import Path

from textual import events

from squadmem.store import system_clock
from squadmem_tui.app import SquadmemApp


class StrictApp(SquadmemApp):
    """The app turns a fault into a notice, so that what was typed survives. Here it fails the test."""

    CSS_PATH = [Path(inspect.getfile(SquadmemApp)).parent / path for path in SquadmemApp.CSS_PATH]

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.faults = []

    def report_fault(self, error):
        self.faults.append(error)
        super().report_fault(error)


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    async def settle(self):
        """Wait until no worker runs and no message is left."""
        quiet = 0
        while quiet < 3:
            await self.pilot.pause(0)
            busy = [worker for worker in self.app.workers if not worker.is_finished]
            queued = any(node.message_queue_size for node in (self.app, *self.app.screen_stack))
            quiet = 0 if busy or queued else quiet + 1
            await asyncio.gather(*(worker.wait() for worker in busy), return_exceptions=True)
        if self.app.faults:
            raise self.app.faults[0]

    async def press(self, *keys):
        for key in keys:
            await self.burst(key)

    async def burst(self, *keys):
        """Keys that arrive all at once, as from a quick typist. A longer string in a list is typed out."""
        for key in keys:
            for name in key[0] if isinstance(key, list) else [key]:
                known = {"/": "slash", "?": "question_mark", " ": "space", "\n": "enter"}.get(name, name)
                self.app.post_message(events.Key(known, name if len(name) == 1 and name != "\n" else None))
        await self.settle()

    async def type(self, text):
        await self.burst([text])

    async def click(self, text, times=1):
        """Click where some text is on screen."""
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if text in line)
        await self.pilot.click(offset=(line.index(text), y), times=times)
        await self.settle()

    async def until(self, condition):
        """Wait for something that another thread or process brings about."""
        async with asyncio.timeout(30):
            while not condition():
                await self.pilot.pause()
        await self.settle()

    async def sees(self, text):
        await self.until(lambda: text in self.text)

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def segments(self):
        return [segment for strip in self.app.screen._compositor.render_strips() for segment in strip]

    @property
    def notices(self):
        return " ".join(notice.message for notice in self.app._notifications)


@contextlib.asynccontextmanager
async def running(space, squad=None, size=(120, 35), notifications=False, clock=system_clock):
    with contextlib.ExitStack() as cleanup:
        app = StrictApp(space and space.root, squad, cleanup, clock)
        async with app.run_test(size=size, notifications=notifications) as pilot:
            driver = Driver(app, pilot)
            await driver.until(lambda: not space or app.store.indexed)
            yield driver
    if app.faults:
        raise app.faults[0]
