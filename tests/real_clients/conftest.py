import contextlib
from pathlib import Path

import pytest

from agent_clients import WEB, WORKERS, Agent, settle_in, trust_codexs_hooks
from support import FRONTEND, Space, code_repository


@pytest.fixture
def places(demo, tmp_path):
    """A linked monorepo, and the folders around it."""
    code = code_repository(tmp_path / "the code")
    code.write("jobs/run.py", "")
    code.commit()
    demo.git("init", "-q")
    demo.commit()
    code.git("worktree", "add", "-q", "../worktree")
    demo.git("worktree", "add", "-q", "--detach", "../worktree of the workspace")
    for folder, squad in ((code.root, WEB), (code.root / "jobs", WORKERS)):
        with contextlib.chdir(folder):
            demo.ok("link", squad)
    Space(tmp_path / "unrelated").write("knowledge/a.md", "A note.")
    Space(tmp_path / "unrelated").git("init", "-q")
    found = {
        "repository": code.root,
        "sub-folder": code.root / "src",
        "jobs": code.root / "jobs",
        "worktree": tmp_path / "worktree/src",
        "Squad's folder": demo.root / FRONTEND,
        "worktree of the workspace": tmp_path / "worktree of the workspace" / FRONTEND,
        "unrelated": tmp_path / "unrelated",
    }
    settle_in(Path.home(), [tmp_path, demo.root, *found.values()])
    return found


@pytest.fixture
def agent(places):
    """Makes an agent in one of the places."""
    with contextlib.ExitStack() as stack:

        def make(client, place="repository"):
            stack.callback((one := Agent(client, Path.home(), places[place])).stop)
            return one

        yield make


@pytest.fixture
def wired(demo, agent, client):
    demo.ok("agents", "install", "--user")
    if client == "codex":
        trust_codexs_hooks(agent(client))
