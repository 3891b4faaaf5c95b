"""Filling an empty workspace with the demo."""

from typing import NamedTuple

from squadmem import demo
from squadmem.errors import SquadmemError
from squadmem.markdown import blocks
from squadmem.planning import Planning


class MakeDemo(NamedTuple):
    untidy: bool = False  # With something of each kind to review.

    def plan(self, planning: Planning) -> str:
        workspace, files = planning.workspace, demo.files(planning.today)
        folders = dict.fromkeys([*(path.partition("/")[0] for path in files), ".plans"])
        if taken := next(filter(workspace.exists, folders), None):
            raise SquadmemError(
                f"{workspace.root} has {taken}/ already, and the demo would mix with it. Use an empty folder."
            )
        for path, text in files.items():
            planning.write(path, text)
        for path, text in demo.files(planning.today, "to_review").items() if self.untidy else ():
            planning.write(path, blocks.append(planning.read(path), text.strip()))
        planning.routine = True
        return "Make the demo"
