"""Making a lesson that was learnt several times a rule."""

from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.markdown import blocks, header
from squadmem.model import Memory
from squadmem.planning import Planning
from squadmem.recording import standing
from squadmem.recording.notes import list_for_stamper
from squadmem.text import clip, one_line, slug, typed
from squadmem.workspace.layout import RULE, STAMPER, STAMPERS_RULE
from squadmem.workspace.private import would_leak


class Promote(NamedTuple):
    ids: tuple[str, ...]
    rule: str

    def plan(self, planning: Planning) -> str:
        sources = list(
            {one.id: one for one in (standing.retirable(planning, name) for name in self.ids)}.values()
        )
        if not (rule := typed(self.rule)) or not sources:
            raise SquadmemError("Name the gotchas, and word the rule.")
        title = clip(rule.partition("\n")[0].lstrip("# "), 100)
        home, name = _common_squad(planning, sources), slug(title, 50) or "new"
        path = planning.free_path(
            f"times/{home}/{RULE}{name}.md" if home else f"{STAMPER}/{STAMPERS_RULE}{name}.md"
        )
        if private := next((one for one in sources if would_leak(planning.workspace, one.path, path)), None):
            raise SquadmemError(
                f"git keeps {private.path} back, and {path} would cite it. Leave that one out."
            )
        values = {"title": title, "created": str(planning.today), "by": planning.author}
        if not home:
            values["type"] = "feedback"
            list_for_stamper(planning, path, f"- [A rule]({path.rpartition('/')[2]}) — {one_line(title)}")
        cited = "".join(f"- `{one.id}`\n" for one in sources)
        planning.write(path, f"{header.update('', values)}\n{blocks.escape(rule)}\n\nLearnt from:\n\n{cited}")
        for source in sources:
            standing.retire(planning, source, "It became a rule.", planning.ids.memory(path))
        return f"Promote to a rule of {home or 'Stamper'}: {clip(title, 60)}"


def _common_squad(planning: Planning, sources: list[Memory]) -> str:
    """The nearest that holds them all. Empty if there is none."""
    names = [one.squad or "" for one in sources]
    candidates = planning.reader.squads(names[0].partition("/")[0]) if all(names) else []
    return next((one.name for one in reversed(candidates) if all(map(one.holds, names))), "")
