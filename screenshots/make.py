"""Make every screenshot from the real app on the demo: python screenshots/make.py"""

import asyncio
import os
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))

from pilot import running  # noqa: E402
from squadmem.store.demo import throwaway_demo  # noqa: E402
from support import Space  # noqa: E402

JOURNAL = "A pending Pix charge now survives a reload. Tested on two phones."
SHOTS = {
    "overview": ["home", "3", *"jjjjjjjj"],
    "browse": ["3", *"jjj"],
    "timeline": ["home", "t", *"jjj"],
    "close-form": [
        "c",
        "ctrl+l",
        "y",
        [JOURNAL],
        *["tab"] * 4,
        "ctrl+t",
        "ctrl+n",
        ["Validate fields on submit\nBlur errors fired during autofill."],
        "ctrl+r",
    ],
    "palette": ["/", ["pasword reset"]],
    "decay": ["d", *"jjjjjjjj"],
    "review": ["r", *"jjjj"],
    "plans": ["p"],
}


async def main():
    os.environ.pop("NO_COLOR", None)
    os.environ.update(GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0="user.name", GIT_CONFIG_VALUE_0="you")
    for name, keys in SHOTS.items():
        with throwaway_demo() as (root, squad):
            async with running(Space(root), squad, (140, 36)) as driver:
                await driver.until(lambda: driver.app.waiting is not None)
                await driver.press(*keys)
                picture = driver.app.export_screenshot(title="squadmem-tui", simplify=True)
        # Some SVG viewers drop a span's leading spaces without this.
        (HERE / f"{name}.svg").write_text(picture.replace("<svg ", '<svg xml:space="preserve" ', 1), "utf-8")


asyncio.run(main())
