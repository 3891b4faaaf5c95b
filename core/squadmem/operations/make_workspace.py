"""Making a folder a workspace."""

from typing import NamedTuple

from squadmem.planning import Planning
from squadmem.workspace import settings

_SETTINGS = """\
# squadmem settings. All are optional.
language = "en"      # of new files: en or pt
preset = "moderado"  # of decay: conservador, moderado or agressivo
"""


class MakeWorkspace(NamedTuple):
    def plan(self, planning: Planning) -> str:
        if planning.read_bytes(planning.workspace.settings_file) is None:
            planning.write(settings.FILE, _SETTINGS)
        planning.routine = True
        return "Make the workspace"
