"""Moving, retiring and restoring a whole Squad, with those below it."""

import contextlib
import os
import re
from collections.abc import Iterator

from squadmem import l1
from squadmem.errors import SquadmemError, UnknownError
from squadmem.ids.names import FORMERLY
from squadmem.linking import links
from squadmem.markdown import blocks, header, marks, state
from squadmem.model import WITH_ITS_SQUAD, Memory
from squadmem.planning import Planning
from squadmem.plans.suite import owner_lines, owner_of, suites
from squadmem.recording import standing
from squadmem.text import fold
from squadmem.workspace.layout import MANUALS, kind_of
from squadmem.workspace.private import kept_back
from squadmem.workspace.root import is_a_link
from squadmem.workspace.settings import FILE as SETTINGS
from squadmem.workspace.tree import Squad


def named(planning: Planning, name: str) -> Squad | None:
    """The Squad that a name means, unless it is a memory's id. A note's name comes first."""
    if not name.strip() or name.lower().endswith(".md") or re.search(r"(?i)\.md#", name):
        return None
    with contextlib.suppress(UnknownError):
        squad = planning.ids.squad(name)
        return None if squad.name != name.strip("/") and planning.ids.file(name) else squad
    return None


def _with_those_below(planning: Planning, squad: Squad) -> list[Squad]:
    return [one for one in planning.reader.squads(squad.time) if squad.holds(one.name)]


def _under_the_title(text: str, line: str) -> str:
    start = header.body_start(text)
    title = re.compile(r"\s*# .*\n?").match(text, start)
    return blocks.insert(text, title.end() if title else start, line).replace(f"{line}\n\n\n", f"{line}\n\n")


def _memories(planning: Planning, squad: Squad) -> list[Memory]:
    paths = [path for kind in ("decision", "gotcha", "note") for path in squad.paths(kind)]
    return list(filter(standing.can_be_retired, planning.reader.memories(paths)))


def retire(planning: Planning, squad: Squad, why: str) -> None:
    """Each memory is marked too, so that it says so wherever it is read."""
    for one in _with_those_below(planning, squad):
        path = one.path("state")
        if planning.reader.state(one).retirement:
            continue
        line = marks.retired_line(standing.retirement_now(planning, why))
        planning.write(path, _under_the_title(planning.read(path) or state.empty(one.name), line))
        in_force = list(planning.ids.in_force(_memories(planning, one)))
        standing.set_retirements(planning, in_force, standing.retirement_now(planning, WITH_ITS_SQUAD))


def restore(planning: Planning, squad: Squad) -> None:
    """What was retired for a reason of its own stays so."""
    own = planning.reader.state(squad).retirement
    for one in _with_those_below(planning, squad) if own else ():
        if planning.reader.state(one).retirement != own:
            continue
        path = one.path("state")
        planning.write(path, marks.without(planning.read(path), "retired"))
        with_it = [
            memory for memory in _memories(planning, one) if memory.retirement.endswith(WITH_ITS_SQUAD)
        ]
        standing.set_retirements(planning, with_it, "")


def _files_under(planning: Planning, folder: str) -> Iterator[str]:
    for above, folders, files in os.walk(planning.workspace.root / folder):
        for name in (*folders, *files):
            if is_a_link(place := os.path.join(above, name)) or name == ".git":
                raise SquadmemError(f"{place} is a link or a repository. Move this Squad with `git mv`.")
        yield from filter(None, (planning.workspace.relative(os.path.join(above, name)) for name in files))


def _refuse_a_bad_place(planning: Planning, squad: Squad, name: str) -> None:
    if fold(name) == fold(squad.name) or squad.holds(name):
        raise SquadmemError(f"{name} is {squad.name} itself, or lies in it. Give another name.")
    if planning.workspace.exists(f"times/{name}"):
        raise SquadmemError(f"times/{name} exists already. Give the Squad's whole new name.")


def _refuse_to_publish(planning: Planning, moves: dict[str, str]) -> None:
    """A nested .gitignore moves along, so only a rule that names the old place from above would be lost."""
    private = kept_back(planning.workspace, [*moves, *moves.values()], SETTINGS)
    with_own_rules = tuple(path.removesuffix(".gitignore") for path in moves if path.endswith("/.gitignore"))
    for old, new in moves.items():
        if old in private and new not in private and not _is_ignored_within(planning, old, with_own_rules):
            raise SquadmemError(
                f"git ignores {old}, and would not ignore {new}. Add that to .gitignore first."
            )


def _is_ignored_within(planning: Planning, path: str, folders: tuple[str, ...]) -> bool:
    from squadmem.workspace import git

    rule = (
        git.ask(planning.workspace.root, "-c", "core.quotePath=false", "check-ignore", "-v", "--", path) or ""
    )
    return any(f"{folder}.gitignore:" in rule for folder in folders)


def move(planning: Planning, squad: Squad, name: str) -> None:
    _refuse_a_bad_place(planning, squad, name)
    renamed = {
        one.name: name + one.name.removeprefix(squad.name) for one in _with_those_below(planning, squad)
    }
    _follow_with_links_and_plans(planning, renamed)
    old_folder = f"times/{squad.name}"
    moves = {
        path: f"times/{name}{path.removeprefix(old_folder)}" for path in _files_under(planning, old_folder)
    }
    _refuse_to_publish(planning, moves)
    for old, new in moves.items():
        if kind_of(old) == "l1" and l1.is_generated(planning.read(old)):
            pass  # It is made again where it belongs.
        elif "l1" in (
            kind_of(old),
            kind_of(new),
        ):  # By hand, or no L1 until now: it must not be taken for one.
            planning.put(
                planning.free_path(f"times/{name}/memory/former-state.md"), planning.read_bytes(old), old
            )
        else:
            planning.put(new, planning.read_bytes(old), like=old)
        planning.put(old, None)
    for former, present in renamed.items():
        _retitle(planning, former, present, set(moves.values()))


def _retitle(planning: Planning, former: str, present: str, paths: set[str]) -> None:
    """One file keeps the former name, by which other references are followed."""
    own = [
        f"times/{present}/{name}"
        for name in ("memory/state.md", *MANUALS, "memory/decisions.md", "memory/journal.md", "gotchas.md")
    ]
    files = [path for wanted in own for path in paths if path.lower() == wanted.lower()]
    for path in files:
        with contextlib.suppress(SquadmemError):  # One that cannot be read moves as it is.
            text = re.sub(
                rf"\A(\s*# .*?)(?<![\w/-]){re.escape(former)}$",
                lambda found: found[1] + present,
                planning.read(path),
                flags=re.M,
            )
            is_the_one = path == files[0] and kind_of(path) in ("state", "foundation")
            planning.write(path, _under_the_title(text, FORMERLY.format(former)) if is_the_one else text)


def _follow_with_links_and_plans(planning: Planning, renamed: dict[str, str]) -> None:
    workspace, ids = planning.workspace, planning.ids
    owners = [(suite, owner_of(suite, ids)) for suite in suites(workspace)]
    linked = [
        (path, one, ids.former_squad(one.squad, one.fingerprints))
        for path, one in links.stored(str(workspace.root)).items()
        if one
    ]
    for path, link, squad in linked:
        if squad and squad.name in renamed:
            new = link._replace(squad=renamed[squad.name])
            planning.put(path, None)
            planning.write(f"{path.rpartition('/')[0]}/{new.file_name()}", new.text())
    for suite, owner in owners:
        if owner and owner.name in renamed:
            path, lines = (
                workspace.file_in(suite.folder, "PROGRESS.md"),
                owner_lines(renamed[owner.name], list(suite.fingerprints)),
            )
            old_lines = r"(?m)^\*\*Squad:\*\* .*\n(?:<!-- squadmem:squad .*\n)?"
            planning.write(path, re.sub(old_lines, lines.replace("\\", r"\\"), planning.read(path), count=1))
