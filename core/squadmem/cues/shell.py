"""A shell's line as the simple commands in it. Every tool hook reads one, so this imports little."""

import contextlib
import itertools
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST = 2000
# What runs the rest of the line.
_WRAPPERS = frozenset(
    """$ ! { bunx command do else env exec if nice nohup npx sudo then time timeout uvx xargs""".split()
)
_RUNNERS = {"bundle": "exec", "pipenv": "run", "pnpm": "exec", "poetry": "run", "python": "-m", "uv": "run"}
_TAKES_TEXT = ("-m", "--message", "--title", "--body")
READERS = frozenset("bat cat get-content head less nl sed tail tee".split())
_ONLY_LOOK = frozenset(
    """[ awk cd cut date diff done echo export fi file find for grep jq ls printf pwd rg sleep
    sort stat test tr tree true type uniq wc which""".split()
)
_GIT_ONLY_LOOKS = frozenset("blame diff grep log ls-files rev-parse show status".split())


class Command(NamedTuple):
    program: str
    words: tuple[str, ...]

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words if not word.startswith("-")]

    @property
    def flags(self) -> set[str]:
        """`-rf` is two, and `-depth=1` is `--depth=1` and `--depth`."""
        found = set()
        for word in self.words:
            if re.fullmatch(r"-[A-Za-z]{2,4}", word):
                found |= {f"-{letter}" for letter in word[1:]}
            elif word.startswith("-") and word.strip("-"):
                long = word if len(word.partition("=")[0]) == 2 else "--" + word.lstrip("-")
                found |= {long, long.partition("=")[0]}
        return found

    @property
    def subcommands(self) -> list[str]:
        """The words that may be its subcommand: one after an option may be that option's value."""
        found = []
        for before, word in zip(("", *self.words), self.words, strict=False):
            if not word.startswith("-"):
                found.append(word)
                if not before.startswith("-") or "=" in before:
                    break
        return found

    @property
    def only_looks(self) -> bool:
        if self.program == "git":
            return not _GIT_ONLY_LOOKS.isdisjoint(self.subcommands)
        writes = self.program == "tee" or (self.program == "sed" and "-i" in self.flags)
        return (self.program in READERS or self.program in _ONLY_LOOK) and not writes

    def __str__(self) -> str:
        return shlex.join((self.program, *self.words))


def _words(line: str) -> list[str]:
    without_documents = re.sub(
        r"(?ms)<<-? ?['\"]?(\w+)['\"]?([^\n]*\n).*?(?:^\s*\1$|\Z)", r"\2", line[:_LONGEST]
    )
    text = re.sub(r"(?m)^\s*#.*|\\\n|\s\d*[<>]&\d|\s\d(?=>)", " ", without_documents)
    lexer = shlex.shlex(text, posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters, lexer.escape = " \t\r", True, "", ""
    found: list[str] = []
    with contextlib.suppress(ValueError):  # A quote is left open, perhaps where the line was cut.
        found.extend(lexer)
    return found


def _program(word: str) -> str:
    name = re.split(r"[/\\]", word)[-1].lower().removesuffix(".exe")
    return re.sub(r"^(python|pip)[\d.]+$", r"\1", name)


def _unwrapped(words: list[str]) -> Iterator[Command]:
    while words:
        program = _program(words[0])
        if words[0] == "-u":  # sudo's, with its user.
            words = words[2:]
        elif program in _WRAPPERS or re.match(r"\w+=|-|\d+[smh]?$", words[0]):
            words = words[1:]
        elif words[1:2] == [_RUNNERS.get(program)]:
            words = words[2:]
        elif program in ("bash", "sh", "zsh") and words[1:2] in (["-c"], ["-lc"]) and words[2:]:
            yield from commands(words[2])
            return
        elif program == "docker-compose":
            words = ["docker", "compose", *words[1:]]
        else:
            pairs = itertools.pairwise(words)
            yield Command(program, tuple(word for before, word in pairs if before not in _TAKES_TEXT))
            return


def commands(line: str) -> list[Command]:
    found, own, before = list[Command](), list[str](), ""
    for word in (*_words(line), ";"):
        if word and not word.strip("();|&\n"):
            found += _unwrapped(own)
            own = []
        elif word.strip("<>&") and before not in (">", ">>", "&>", "<<<"):
            own.append(word)
        before = word
    return found


def _after_the_first_operand(words: list[str]) -> list[str]:
    return list(itertools.dropwhile(lambda word: word.startswith("-") or "=" in word, words))[1:]


def within(command: Command) -> list[Command]:
    """What it runs: in a container, on a host, as a script or as SQL."""
    words = list(command.words)
    if command.program in ("docker", "kubectl", "podman") and (runs := {"exec", "run"}.intersection(words)):
        rest = words[words.index("--") :] if "--" in words else words[min(map(words.index, runs)) :]
        inner = rest[1:] if rest[0] == "--" else _after_the_first_operand(rest[1:])
        return [found for one in _unwrapped(inner) for found in (one, *within(one))]
    if command.program in ("bash", "bun", "node", "pnpm", "python", "ruby", "sh", "tsx", "yarn"):
        return list(_unwrapped(words))
    if command.program == "ssh":
        return commands(" ".join(_after_the_first_operand(words)))
    given = command.words if command.program in ("duckdb", "mysql", "psql", "sqlite3") else ()
    split = (part.lower().split() for word in given if " " in word for part in word.split(";"))
    return [Command(words[0], tuple(words[1:])) for words in split if words]


def may_write(line: str) -> bool:
    return bool(re.search(r">(?!&| ?/dev/null)", line[:_LONGEST])) or not all(
        one.only_looks for one in commands(line)
    )


def looks_failed(output: str) -> bool:
    """For a client that gives no exit code."""
    return bool(
        re.search(r"(?im)^\W*(?:\S+ ){0,2}\S*(?:error|exception|fatal|failed|panic|err!)\b", output[-4000:])
    )
