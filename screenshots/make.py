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
    "browse": ["3", "j"],
    "close-form": [
        "c",
        [JOURNAL],
        "ctrl+n",
        ["Validate fields on submit\nBlur errors fired during autofill."],
        "ctrl+r",
    ],
    "palette": ["/", ["pasword reset"]],
    "decay": ["d", *"jjjjjjjj"],
    "review": ["r", *"jjjj"],
    "health": ["H", "j"],
    "plans": ["p"],
}


async def main():
    os.environ.pop("NO_COLOR", None)
    for name, keys in SHOTS.items():
        with throwaway_demo() as (root, squad):
            async with running(Space(root), squad, (124, 34)) as driver:
                await driver.press(*keys)
                picture = driver.app.export_screenshot(title="squadmem-tui", simplify=True)
        # Some SVG viewers drop a span's leading spaces without this.
        (HERE / f"{name}.svg").write_text(picture.replace("<svg ", '<svg xml:space="preserve" ', 1), "utf-8")


asyncio.run(main())
