"""Where one side of a merge moved memory that the other side went on changing.

Git follows single files. It would leave a Squad's new ledger behind, and take archiving for a move.
"""

from collections import defaultdict
from collections.abc import Mapping

from squadmem.model import LEDGER_KINDS
from squadmem.sync import objects
from squadmem.sync.objects import Entry
from squadmem.sync.repo import Repo
from squadmem.workspace.layout import ARCHIVE, Role, classify

_Squads = dict[str, dict[str, Entry]]  # Each Squad's files.


def moved_squads(repo: Repo, base: str, side: str) -> dict[str, str]:
    """Each name that is gone, with the new one that holds at least half of its lines."""
    before, after = _squads(repo, base), _squads(repo, side)
    gone = _lines(repo, {name: files for name, files in before.items() if name not in after})
    new = _lines(repo, {name: files for name, files in after.items() if gone and name not in before})
    shares = [
        (len(gone[old] & new[name]) / max(1, len(gone[old])), old, name) for old in gone for name in new
    ]
    moves: dict[str, str] = {}
    for share, old, name in sorted(shares, reverse=True):
        if share >= 0.5 and old not in moves and name not in moves.values():
            moves[old] = name
    for old, name in list(moves.items()):
        moves = _emptied_parents(old, name, after) | moves
    return moves


def _squads(repo: Repo, commit: str) -> _Squads:
    squads: _Squads = defaultdict(dict)
    for path, entry in objects.listing(repo, commit, "times").items():
        kind, squad = classify(repo.inner(path)) or Role("")
        if squad and kind != "l1" and entry.is_file:
            squads[squad][path] = entry
    return dict(squads)


def _lines(repo: Repo, squads: _Squads) -> dict[str, set[bytes]]:
    data = objects.read(repo, [file for files in squads.values() for file in files.items()])
    return {
        name: {line for entry in files.values() for line in data[entry].splitlines() if line.strip()}
        for name, files in squads.items()
    }


def _emptied_parents(old: str, new: str, remaining: _Squads) -> dict[str, str]:
    """A Time or a group that moved as a whole takes along the Squads that the other side made in it."""
    moves = {}
    while "/" in old and "/" in new and old.rpartition("/")[2] == new.rpartition("/")[2]:
        old, new = old.rpartition("/")[0], new.rpartition("/")[0]
        if any(f"{name}/".startswith(f"{old}/") for name in remaining):
            break
        moves[old] = new
    return moves


def followed(path: str, squads: Mapping[str, str], is_new: bool) -> str:
    """Where a path of the workspace goes with its Squad. A new one also goes with the folders above."""
    name = (classify(path) or Role("")).squad or ""
    while is_new and name and name not in squads:
        name = name.rpartition("/")[0]
    return path.replace(f"times/{name}/", f"times/{squads[name]}/", 1) if name in squads else path


def moved_files(repo: Repo, base: str, side: str) -> dict[str, str]:
    """Git's own renames, by their paths in the repository, where they end in memory."""
    outside_the_archive = f":(exclude,literal){repo.prefix}{ARCHIVE}"
    options = ("-r", "-z", "-M", "--name-status", "--diff-filter=R")
    fields = repo.git("diff-tree", *options, base, side, "--", outside_the_archive).split("\0")
    pairs = zip(fields[1::3], fields[2::3], strict=True)
    return {old: new for old, new in pairs if repo.is_memory(new) and _keeps_its_role(repo, old, new)}


def _keeps_its_role(repo: Repo, old: str, new: str) -> bool:
    """Any two short STATEs look alike, and new entries do not belong in a ledger that was put away."""
    role = classify(repo.inner(old))
    return not role or role.kind not in (*LEDGER_KINDS, "state", "l1") or role == classify(repo.inner(new))
