"""Making a workspace, a Time or a Squad."""

from squadmem import l1
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.errors import SquadmemError
from squadmem.text import fold, typed
from squadmem.workspace import settings
from squadmem.workspace.layout import MANUALS, check_name
from squadmem.workspace.root import Workspace
from squadmem.workspace.tree import Squad, clean_name, squads
from squadmem.workspace.walk import MAX_DEPTH

_RESERVED = ("memory", "foundation", "node_modules")
_SETTINGS = """\
# squadmem settings. All are optional.
language = "en"      # of new files: en or pt
preset = "moderado"  # of decay: conservador, moderado or agressivo
"""


def plan_init(workspace: Workspace) -> ChangeSet:
    planner = Planner(workspace)
    if planner.read_bytes(workspace.settings_file) is None:
        planner.write(settings.FILE, _SETTINGS)
    return planner.done("Make the workspace", routine=True)


def plan_squad(workspace: Workspace, name: str, purpose: str = "") -> ChangeSet:
    """A Time, or a Squad with its Time if that is new too. Folders in between stay plain groups."""
    parts = clean_name(name).split("/") if not name.startswith(("/", "\\")) else [name]
    if len(parts) >= MAX_DEPTH - 2:
        raise SquadmemError(f"A Squad lies at most {MAX_DEPTH - 3} folders deep.")
    for at, part in enumerate(parts):
        if (
            fold(check_name(part, "Squad")) in _RESERVED
            or part.lower().endswith(".md")
            or (fold(part), at) == ("stamper", 0)
        ):
            raise SquadmemError(f"{part!r} has its own meaning in a workspace, so it cannot name a Squad.")
        # Names that differ only in capitals or accents would be one folder on other machines.
        beside = workspace.names("/".join(["times", *parts[:at]]))
        parts[at] = (
            part if part in beside else next((other for other in beside if fold(other) == fold(part)), part)
        )
    name, planner = "/".join(parts), Planner(workspace)
    existing = {squad.name: squad for squad in squads(workspace, parts[0])}
    if name in existing and any(
        path.lower().endswith(MANUALS) or "/memory/" in path for path in existing[name].files
    ):
        raise SquadmemError(f"{name} exists already. Open it with `squadmem open {name}`.")
    planner.typed["the purpose"] = purpose = typed(purpose)
    for made in dict.fromkeys([name] if parts[0] in existing else [parts[0], name]):
        about = f"\n{purpose}\n" if purpose and made == name else ""
        planner.write(f"times/{made}/CLAUDE.md", f"# {'Squad' if '/' in made else 'Time'} {made}\n{about}")
    if len(parts) > 1:
        planner.write(f"times/{name}/memory/STATE.md", f"# STATE — {name}\n")
    l1.refresh(planner, parts[0], new=Squad(name, ()))
    return planner.done(f"New {'Squad' if len(parts) > 1 else 'Time'} {name}")
