"""Squads' names: the one way in which a name is resolved, and following one that has changed."""

import re
from collections import Counter
from collections.abc import Sequence

from squadmem.errors import ambiguous, unknown
from squadmem.ids.ledgers import Ledgers
from squadmem.model import LEDGER_KINDS
from squadmem.text import fold
from squadmem.workspace.layout import classify
from squadmem.workspace.reader import Reader
from squadmem.workspace.tree import Squad

# The name in a file's title, as in "# Squad shop/web" or "# STATE — web (updated today)".
_TITLED = r"(?mi)^# +(?:\w+ [—–-] +)?(?:(?:Squad|Time) +)?(.+?) *(?:\(.*|[—–] .*)?$"
FORMERLY = "<!-- squadmem:formerly {} -->"  # Under the title of a Squad that `move` renamed.
_MOST_FINGERPRINTS = 3


def clean_name(name: str) -> str:
    return name.replace("\\", "/").strip().removeprefix("./").strip("/").removeprefix("times/")


def _ends_with(name: str, tail: str) -> bool:
    return f"/{fold(name)}".endswith(f"/{fold(tail)}")


def _called(reader: Reader, name: str) -> list[Squad]:
    """A whole name beats a tail, so with a Time `web` and a Squad `shop/web`, `web` is the Time."""
    near = reader.squads(name.partition("/")[0])  # A whole name is found without walking the other Times.
    return (
        [squad for squad in near if squad.name == name]
        or [squad for squad in near if fold(squad.name) == fold(name)]
        or [squad for squad in reader.squads() if _ends_with(squad.name, name)]
    )


def find_squad(reader: Reader, name: str) -> Squad:
    name = clean_name(name)
    found = _called(reader, name)
    if len(found) > 1:
        raise ambiguous(name, [squad.name for squad in found])
    if not found:
        everyone = [squad.name for squad in reader.squads()]
        raise unknown("Squad", name, everyone, "`squadmem tree` lists them all.")
    return found[0]


def fingerprints_of(reader: Reader, squad: Squad) -> list[str]:
    """Those of a Squad's latest entries, by which it is known again under any name."""
    found = (entry.reference.fingerprint for entry in reader.entries([squad], *LEDGER_KINDS))
    return list(dict.fromkeys(filter(None, found)))[:_MOST_FINGERPRINTS]


def follow_squad(reader: Reader, name: str, fingerprints: Sequence[str], ledgers: Ledgers) -> Squad | None:
    """A folder that is moved takes along its entries, and its files' titles, which keep its old name."""
    name = clean_name(name)
    found = _called(reader, name)
    if len(found) == 1:
        return _former_owner_of_the_name(reader, found[0], fingerprints, ledgers) or found[0]
    candidates = found or reader.squads()  # A tail may have come to fit several Squads.
    holder, held = _holder(candidates, fingerprints, ledgers)
    if holder and (found or _was_called(holder, _titles(reader, holder), name)):
        return holder
    if found:
        return None
    titles = {squad: _titles(reader, squad) for squad in candidates}
    found = [squad for squad in candidates if _was_called(squad, titles[squad], name)]
    # One entry may have been refiled, so it does not outweigh a title that names the Squad as it is.
    if not found and holder and (held > 1 or holder.name not in titles[holder]):
        return holder
    if not found and not fingerprints:
        found = _with_the_last_part(name, titles)
    return found[0] if len(found) == 1 else None


def _former_owner_of_the_name(
    reader: Reader, squad: Squad, fingerprints: Sequence[str], ledgers: Ledgers
) -> Squad | None:
    """A Squad that moved away with these entries, before a new one took its name."""
    own = (entry for kind in LEDGER_KINDS for path in squad.paths(kind) for entry in ledgers.outline(path))
    if not fingerprints or any(entry.fingerprint in fingerprints for entry in own):
        return None
    holder, _ = _holder(reader.squads(), fingerprints, ledgers)
    return holder if holder and _was_called(holder, _titles(reader, holder), squad.name) else None


def _with_the_last_part(name: str, titles: dict[Squad, set[str]]) -> list[Squad]:
    """Without those that their titles show to have always had their present name."""
    last_part = name.rpartition("/")[2]
    return [
        squad for squad in titles if _ends_with(squad.name, last_part) and squad.name not in titles[squad]
    ]


def _holder(
    candidates: list[Squad], fingerprints: Sequence[str], ledgers: Ledgers
) -> tuple[Squad | None, int]:
    """The Squad that holds most of these entries, and how many. Those that several hold count for none."""
    votes = Counter[str | None]()
    for fingerprint in fingerprints:
        roles = (classify(entry.path) for entry in ledgers.holding(fingerprint))
        holders = {role.squad for role in roles if role}
        if len(holders) == 1:
            votes.update(holders)
    holder = next((squad for squad in candidates if votes[squad.name] > votes.total() / 2), None)
    return holder, votes[holder.name] if holder else 0


def _titles(reader: Reader, squad: Squad) -> set[str]:
    manuals = [path for path in squad.paths("foundation") if path.count("/") == squad.name.count("/") + 2]
    starts = [reader.glimpse(path)[:2000] for path in (*squad.paths("state"), *manuals)]
    found = (re.search(_TITLED, start) for start in starts)
    return {*(match[1] for match in found if match), *re.findall(FORMERLY.format("(.+?)"), "".join(starts))}


def _was_called(squad: Squad, titles: set[str], name: str) -> bool:
    former = (title for title in titles if not _ends_with(squad.name, title))
    return any(_ends_with(name, title) or _ends_with(title, name) for title in former)
