"""Whether a command that is run, or a file that is touched, is the one that an entry names."""

import re

from squadmem.cues.shell import Command

# What they do depends on the project, so another Squad's entry is about something else.
OF_ONE_PROJECT = frozenset(
    """bash bun cargo go gradle gradlew jest just make mvn node npm playwright pnpm pytest python rake sh tsc
    vitest yarn""".split()
)
_IN_EVERY_PROJECT = (
    r"(?i)(?:index|main|app|mod|lib|utils?|types|config|settings|models|page|route|layout|setup|__init__|conftest"
    r"|readme|claude|agents|state|skill|changelog|package|tsconfig|pyproject|cargo)\.\w+|dockerfile|makefile|\.env"
)


def _has_flag(wanted: str, given: set[str]) -> bool:
    """`-f` and `--force` are taken for the same."""
    if wanted in given:
        return True
    if len(wanted) == 2:
        return any(re.fullmatch(rf"--{re.escape(wanted[1])}[a-z]+", flag) for flag in given)
    return bool(re.fullmatch(r"--[a-z]+", wanted)) and wanted[1:3] in given


def _is(word: str, wanted: str) -> bool:
    """A script may be given with its folder, and a task with its project."""
    word, wanted = word.lower().rstrip("/"), wanted.lower().removeprefix("./").rstrip("/")
    return word == wanted or word.endswith(("/" + wanted, ":" + wanted))


def is_run(named: Command, running: Command) -> bool:
    """It has the named one's flags, and its other words in their order."""
    wanted, given = named.operands, iter(running.operands)
    if wanted and named.words[0] == wanted[0] and not any(_is(one, wanted[0]) for one in running.subcommands):
        return False
    has_operands = all(any(_is(word, one) for word in given) for one in wanted)
    return has_operands and all(_has_flag(flag, running.flags) for flag in named.flags)


def is_near(squad: str, own: str) -> bool:
    """Whether one holds the other. With no Squad on either side, nothing says that they are apart."""
    return not (squad and own) or f"{squad}/".startswith(f"{own}/") or f"{own}/".startswith(f"{squad}/")


def holds_anywhere(named: Command) -> bool:
    return bool(named.flags) or not (named.program in OF_ONE_PROJECT or "." in named.program)


def is_in_every_project(name: str) -> bool:
    return bool(re.fullmatch(_IN_EVERY_PROJECT, name))


def is_cited(cited: str, path: str, squad: str, own: str) -> bool:
    """`squad` is the entry's, and `own` the session's."""
    if not (f"/{path}".endswith(f"/{cited}") or ("/" in path and cited.endswith(f"/{path}"))):
        return False
    is_telling = "/" in cited and not is_in_every_project(cited.rpartition("/")[2])
    in_one_time = squad.partition("/")[0] == own.partition("/")[0]  # Which may be one repository.
    return is_near(squad, own) or (is_telling and in_one_time)
