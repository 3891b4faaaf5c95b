"""A trail with work that no close has recorded, as a draft close. It only quotes."""

import datetime as dt
import os
from collections import Counter
from typing import NamedTuple

from squadmem.ids import Ids
from squadmem.trails import trail as trails
from squadmem.trails.keeping import Keeper, whole_sentences
from squadmem.trails.trail import Step, Trail

_IDLE_SECONDS = 3600  # After which a session that never said so is taken to have ended.
_FEWEST_WORDS = 4  # In a request that says more than "go ahead".


class Draft(NamedTuple):
    trail: str
    until: float
    squad: str | None
    client: str
    is_over: bool  # Else its session may still be running.
    steps: list[Step]

    @property
    def key(self) -> str:
        return f"draft {self.trail}"

    @property
    def heading(self) -> str:
        when = f"{dt.datetime.fromtimestamp(self.until):%Y-%m-%d %H:%M}"
        if self.is_over:
            return f"A session of {self.client} ended without a close on {when}."
        return f"A session of {self.client} has not closed, and may still run. It was last active on {when}."

    def _texts(self, kind: str) -> list[str]:
        return list(dict.fromkeys(step.text for step in self.steps if step.kind == kind and step.text))

    def lines(self, most: int = 30, longest: int = 2000) -> list[str]:
        """`most` items in a list, and `longest` characters in a quotation."""

        def listed(label: str, items: list[str]) -> list[str]:
            more = f", and {len(items) - most} more" if items[most:] else ""
            return [f"- **{label}:** {', '.join(items[:most])}{more}"] if items else []

        def quoted(label: str, texts: list[str]) -> list[str]:
            return [f"- **{label}:** “{one}”" for text in texts if (one := whole_sentences(text, longest))]

        asked = [text for text in self._texts("asked") if len(text.split()) >= _FEWEST_WORDS]
        asked = asked or self._texts("asked")[:1]
        latest = asked[max(1, len(asked) - most // 4) :]
        return [
            *quoted("Asked", [*asked[:1], *latest]),
            *listed("Changed", [f"`{path}`" for path in self._texts("changed")]),
            *listed("Committed", [f"“{commit}”" for commit in self._texts("commit")]),
            *listed("Failed, and later passed", [f"`{command}`" for command in self._texts("passed")]),
            *quoted("The agent's last message", self._texts("said")[-1:]),
        ]


def _is_gone(steps: list[Step]) -> bool:
    """A process that ran two hooks is the client itself, and not a shell between them."""
    process = steps[-1].process
    times = Counter(step.process for step in {step.at: step for step in steps}.values())
    if os.name == "nt" or times[process] < 2 or not 1 < process < 2**31:  # There, this would end it.
        return False
    try:
        os.kill(process, 0)
    except OSError:
        return True
    return False


def has_work(steps: list[Step]) -> bool:
    return any(step.kind in ("changed", "commit") for step in steps)


def _is_over(trail: Trail, now: float) -> bool:
    last = trail.steps[-1]
    return last.kind == "ended" or now - last.at > _IDLE_SECONDS or _is_gone(trail.steps)


def _draft(ids: Ids, trail: Trail, now: float) -> Draft | None:
    if not trail.steps:
        return None
    keeper, is_over = Keeper(trail, trail.steps[-1].at, trail.steps[-1].client), _is_over(trail, now)
    if is_over and keeper.has_an_open_turn:  # It was killed.
        keeper.end_the_turn()
        keeper.note("ended")
    steps = [step for step in trail.unsettled() if now - trails.DAYS * 86_400 < step.at < now + 86_400]
    if not has_work(steps):
        return None
    opened = trail.last("squad")
    squad = ids.former_squad(opened.text) if opened and opened.text else None
    client = next((step.client for step in steps if step.client), "an agent")
    return Draft(
        trail.name, max(step.at for step in steps), squad.name if squad else None, client, is_over, steps
    )


def waiting(ids: Ids, now: float) -> list[Draft]:
    """The latest first."""
    workspace = ids.reader.workspace
    return list(filter(None, (_draft(ids, Trail(workspace, name), now) for name in trails.names(workspace))))
