"""Finishing what a plain `git pull` left.

Git takes archiving for a rename, so an edit made to a note elsewhere follows it into the archive, with no
conflict and no call to a merge driver. Only the history shows that it happened.
"""

from squadmem.changes.apply import commit
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.model import Who
from squadmem.sync import driver, objects
from squadmem.sync.objects import Entry
from squadmem.sync.repo import Repo
from squadmem.text import plural
from squadmem.workspace import local
from squadmem.workspace.layout import ARCHIVE, home_of
from squadmem.workspace.private import would_leak
from squadmem.workspace.pulls import FILE, stamp
from squadmem.workspace.root import Workspace


def finish(repo: Repo) -> ChangeSet:
    """Gives what it changed."""
    workspace, now = repo.workspace, stamp(repo.workspace)
    driver.repair(repo)
    seen = local.load(workspace, FILE)
    head, last, before_the_pull = repo.resolve("HEAD", str(seen.get("head")), "ORIG_HEAD")
    since, change = last or before_the_pull, ChangeSet("", ())
    if head and since and since != head and now != seen.get("stamp") and workspace.exists(ARCHIVE):
        if repo.unfinished():
            return change
        edited = _edited_on_the_way(repo, since, head)
        if before_the_pull:
            edited += _archived_again(repo, before_the_pull, since, head)
        if edited:
            change = commit(workspace, lambda: _bring_back(workspace, edited), Who("merge")).change
    local.save(workspace, FILE, {"head": head, "stamp": now})
    return change


def _edited_on_the_way(repo: Repo, since: str, head: str) -> list[str]:
    """The notes that have reached the archive since, with a text that no commit archived."""
    commits = repo.git("rev-list", "--parents", head, f"^{since}").splitlines()
    archived = _added(repo, [line for line in commits if line.count(" ") <= 1])
    arrived = {path for path, _ in archived | _added(repo, [line for line in commits if line.count(" ") > 1])}
    if not arrived:
        return []
    old, new = (objects.listing(repo, commit, ARCHIVE) for commit in (since, head))
    known = {*old.values(), *(entry for _, entry in archived)}
    merged = [path for path in arrived & new.keys() if new[path] not in known]
    # An edit that was stashed for the pull arrives uncommitted.
    dirty = repo.git("status", "--porcelain", "-z", "-uno", "--no-renames", "--", repo.pathspec(ARCHIVE))
    stashed = {line[3:] for line in dirty.split("\0") if "M" in line[:2]} & (arrived - old.keys())
    return sorted(repo.inner(path) for path in {*merged, *stashed} if repo.is_memory(path))


def _archived_again(repo: Repo, before_the_pull: str, since: str, head: str) -> list[str]:
    """The notes that one of our commits archived, and that its rebased copy archives with another text."""
    dropped = repo.git("rev-list", "--no-merges", before_the_pull, f"^{head}").splitlines()
    if not dropped:
        return []
    ours = _added(repo, dropped)
    replayed = _added(repo, repo.git("rev-list", "--no-merges", head, f"^{since}").splitlines())
    paths = {path for path, _ in ours} & {path for path, _ in replayed - ours}
    return sorted(repo.inner(path) for path in paths if repo.is_memory(path))


def _added(repo: Repo, commits: list[str]) -> set[tuple[str, Entry | None]]:
    """What each has in the archive that one of its parents lacks."""
    options = ("--stdin", "-r", "-z", "-m", "--no-commit-id", "--no-renames", "--diff-filter=A")
    feed = "".join(line + "\n" for line in commits).encode()
    raw = repo.git("diff-tree", *options, "--", repo.pathspec(ARCHIVE), feed=feed)
    return {(path, change.new) for path, change in objects.parse_changes(raw)}


def _bring_back(workspace: Workspace, archived: list[str]) -> ChangeSet:
    planner = Planner(workspace)
    for path in archived:
        home, data = home_of(path), planner.read_bytes(path)
        if data is not None and planner.read_bytes(home) is None and not would_leak(workspace, path, home):
            planner.put(home, data, like=path)
            planner.put(path, None)
            planner.notices.append(f"{home} was edited while another clone archived it, so it is back.")
    return planner.done(f"Bring back {plural(len(planner.notices), 'edited note')} from the archive")
