"""A close from a sender who may not have seen all that STATE says now."""

from collections.abc import Mapping, Sequence

from squadmem.changes.secrets import masked
from squadmem.markdown import state
from squadmem.model import State
from squadmem.planning import Planning
from squadmem.recording.fields import Value
from squadmem.seen import Seen, mark
from squadmem.text import clip

_MOST_NAMED = 10


def with_unseen_items(
    planning: Planning, squad: str, current: State, sent: Mapping[str, Value]
) -> dict[str, Value]:
    """The values to store: each list also keeps what its sender has not seen. The notices name them."""
    seen, values = Seen(planning.workspace, planning.who), dict(sent)
    listed = [item for field in state.LIST_FIELDS for item in sent.get(field, ())]
    wholes = {field: value if isinstance(value, str) else "\n".join(value) for field, value in sent.items()}
    marks, held = set(map(mark, listed)), set(map(mark, (*current.in_progress, *current.problems)))
    for field, value in sent.items():
        old = getattr(current, field)
        if field in state.LIST_FIELDS:
            omitted = [item for item in old if mark(item) not in marks]
            values[field] = (*value, *_kept(planning, seen, squad, field, omitted))
            back = [item for item in value if mark(item) not in held and seen.includes(squad, item)]
            _name(planning, field, "put back, though gone since this session saw it", back)
        elif old and mark(old) != mark(wholes[field]) and seen.is_known and not seen.includes(squad, old):
            _name(planning, field, "moved to the journal, though this session had not seen it", [old])
    if seen.is_known:
        seen.add(squad, [*listed, *wholes.values()])
        planning.remembered[seen.file] = seen.stored()
    return values


def _kept(planning: Planning, seen: Seen, squad: str, field: str, omitted: list[str]) -> list[str]:
    if not seen.is_known:
        _name(
            planning, field, "the session is unknown, so the list was replaced. Moved to the journal", omitted
        )
        return []
    kept = [item for item in omitted if not seen.includes(squad, item)]
    _name(planning, field, "moved to the journal", [item for item in omitted if seen.includes(squad, item)])
    _name(
        planning, field, "kept, since this session has not seen it (to remove it, open the Squad again)", kept
    )
    return kept


def _name(planning: Planning, field: str, what: str, items: Sequence[str]) -> None:
    if items:
        lines = [f"  - {clip(masked(item), 200)}" for item in items[:_MOST_NAMED]]
        if len(items) > _MOST_NAMED:
            lines.append(f"  and {len(items) - _MOST_NAMED:,} more")
        planning.notices.append("\n".join([f"{state.heading(field, 'en')}: {what}:", *lines]))
