"""What of a session goes into its trail. Most tool calls add nothing."""

import os
import re

from squadmem.cues import shell
from squadmem.linking.checkout import checkout_at
from squadmem.model import ToolUse
from squadmem.text import checksum, one_line, printable
from squadmem.trails.trail import Step, Trail
from squadmem.workspace.layout import kind_of

_ASKED, _SAID, _COMMAND = 500, 1200, 200  # Characters.
_MOST_FILES = 50
_SENTENCE_END = r"""(?x)
    (?<!\d)(?<!\be\.g)(?<!\bi\.e) [.?!…] [*_)"”]* (?=\s)  # It works.
  | \d [.?!] (?<!\n\d\.) (?=\s+[A-Z])                     # It takes 3. Then; but not a list's number
  | (?<![:,\s]) (?=\n\s*[\n*-])                           # The end of a paragraph or an item
"""


def masked(text: str) -> str:
    from squadmem.changes import secrets

    return secrets.masked_warily(printable(text))


def whole_sentences(text: str, limit: int) -> str:
    """As many of the first as fit, on one line. It says if there was more."""
    if len(whole := one_line(text)) <= limit:
        return whole
    ends = [match.end() for match in re.finditer(_SENTENCE_END, text[: limit + 2]) if match.end() <= limit]
    return f"{one_line(text[: ends[-1]])} […]" if ends else ""


class Keeper:
    def __init__(self, trail: Trail, now: float, client: str) -> None:
        self.trail, self._now, self._client = trail, now, client

    def note(self, kind: str, text: str = "", detail: str = "") -> None:
        # Claude Code starts a hook through a shell, and names itself.
        named = os.environ.get("CLAUDE_PID", "") if self._client == "Claude Code" else ""
        process = int(named) if named.isdecimal() else os.getppid()
        self.trail.add(Step(self._now, kind, text, detail, self._client, process))

    def _is_new(self, kind: str, text: str) -> bool:
        return not any(step.kind == kind and step.text == text for step in self.trail.unsettled())

    def asked(self, prompt: str) -> None:
        self.end_the_turn()  # An interrupted one has no other end.
        self.note("asked", whole_sentences(masked(prompt[: 8 * _ASKED]), _ASKED))

    def said(self, message: str) -> None:
        self.end_the_turn()
        self.note("said", whole_sentences(masked(message[: 8 * _SAID]), _SAID))

    @property
    def has_an_open_turn(self) -> bool:
        """One that ran commands, and no one has looked yet at what they changed."""
        ran = self.trail.last("ran")
        return bool(ran and ran.at > self._turn_began())

    def end_the_turn(self) -> None:
        if self.has_an_open_turn and (ran := self.trail.last("ran")):
            from squadmem.trails import repository

            for path in repository.changed_between(ran.detail, self._turn_began(), self._now)[:_MOST_FILES]:
                self._changed(path, ran.detail)

    def _turn_began(self) -> float:
        last = self.trail.last("asked", "said", "ended") or self.trail.last("squad")
        return max(last.at if last else self._now, self.trail.settled)

    def used(self, use: ToolUse) -> None:
        for path in use.files[:_MOST_FILES] if use.edits and not use.failed else ():
            self._changed(os.path.join(use.folder, path), use.folder)
        if use.command and shell.may_write(use.command):
            self._ran(use)

    def _changed(self, path: str, folder: str) -> None:
        """Scratch files elsewhere are no work, and memory is its own record."""
        checkout, real = checkout_at(folder), os.path.realpath(path)
        top, in_memory = checkout.top if checkout else folder, self.trail.workspace.relative(real)
        if real.startswith(os.path.join(top, "")) and not (in_memory and _is_memory(in_memory)):
            inner = printable(os.path.relpath(real, top).replace(os.sep, "/"))[-_COMMAND:]
            if self._is_new("changed", inner) and self._is_new("changed", inner := masked(inner)):
                self.note("changed", inner)

    def _ran(self, use: ToolUse) -> None:
        began, commands = (
            self._turn_began(),
            [one for one in shell.commands(use.command) if not one.only_looks],
        )
        self.note("ran", detail=use.folder)
        if commands:
            self._tried(use, commands)
        if any(one.program == "git" and "commit" in one.subcommands for one in commands):
            self._committed(use.folder, began)

    def _tried(self, use: ToolUse, commands: list[shell.Command]) -> None:
        key = checksum(printable(" ".join(map(str, commands))))
        tries = [
            step for step in self.trail.steps if step.kind in ("failed", "passed") and step.detail == key
        ]
        was_failing = bool(tries) and tries[-1].kind == "failed"
        if use.failed and not was_failing:
            shown = one_line(masked(use.command[: 8 * _COMMAND]))
            self.note("failed", shown if len(shown) <= _COMMAND else shown[:_COMMAND] + "…", key)
        elif was_failing and use.failed is False:
            self.note("passed", tries[-1].text, key)

    def _committed(self, folder: str, since: float) -> None:
        from squadmem.trails import repository

        for commit in map(masked, reversed(repository.commits_since(folder, since))):
            if not any(step.text == commit for step in self.trail.steps):
                self.note("commit", commit)


def _is_memory(path: str) -> bool:
    return bool(kind_of(path)) or path.startswith(".squadmem/")
