"""The main screens, character by character. SNAPSHOTS=update stores a change that is meant."""

import datetime as dt
import os
from pathlib import Path

import pytest

from pilot import running
from squadmem.operations.make_demo import MakeDemo
from squadmem.store import Store
from support import Space

NOW = dt.datetime(2027, 3, 15, 9, 30, tzinfo=dt.UTC)
SCREENS = {
    "browse": ((120, 35), ["3", "j"]),
    "browse-narrow": ((80, 24), ["4"]),
    "time": ((120, 35), ["home", "j"]),
    "overview": ((120, 35), ["home"]),
    "close-form": ((120, 35), ["c", ["Shipped it."], "ctrl+n", ["Validate fields on submit"], "ctrl+r"]),
    "palette": ((120, 35), ["/", ["pasword reset"]]),
    "close-form-narrow": ((80, 24), ["c", ["Shipped it."], "tab", "tab", "tab", "tab", "ctrl+t"]),
    "timeline": ((120, 35), ["home", "t"]),
    "decay": ((120, 35), ["d"]),
    "health": ((120, 35), ["H"]),
    "plans": ((120, 35), ["p"]),
}


@pytest.mark.parametrize("name", SCREENS)
async def test_a_screen_looks_as_it_did(tmp_path, name):
    (size, keys), space = SCREENS[name], Space(tmp_path / "acme")
    Store(space.store.workspace(), space.store.who, lambda: NOW).apply(MakeDemo())
    async with running(space, "produto/loja/frontend", size, clock=lambda: NOW) as app:
        await app.until(lambda: app.app.waiting is not None)
        await app.press(*keys)
        shown = "".join(line.rstrip() + "\n" for line in app.text.split("\n"))
    file = Path(__file__).with_name("snapshots") / f"{name}.txt"
    if os.environ.get("SNAPSHOTS") == "update":
        file.write_bytes(shown.encode())
    assert shown == file.read_text("utf-8")
