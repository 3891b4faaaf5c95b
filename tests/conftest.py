import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

import tiny_model
from squadmem.clients import CLIENTS
from squadmem.meaning import model
from squadmem.operations.make_demo import MakeDemo
from support import SAMPLES, Space

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", "150")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the user's cache, git settings or workspace."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.test\n[init]\ndefaultBranch = main\n"
    )
    for name, value in {
        "SQUADMEM_CACHE": home / "cache",
        "GIT_CONFIG_GLOBAL": home / "gitconfig",
        "GIT_CONFIG_NOSYSTEM": 1,
        "HOME": home,
        "USERPROFILE": home,
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": home,
    }.items():
        monkeypatch.setenv(name, str(value))
    for name in (
        "SQUADMEM_ROOT",
        "NO_COLOR",
        "VISUAL",
        "EDITOR",
        "CLAUDE_CONFIG_DIR",
        "CLAUDE_PROJECT_DIR",
        "CODEX_HOME",
        "GEMINI_CLI_HOME",
        "XDG_CONFIG_HOME",
        "XDG_DATA_HOME",
        *(client.in_a_shell for client in CLIENTS.values()),
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(home)


@pytest.fixture
def empty(tmp_path):
    return Space(tmp_path / "space")


@pytest.fixture
def space(empty):
    """One Time, shop, with one Squad, web."""
    empty.ok("new", "shop/web")
    return empty


@pytest.fixture
def wild(tmp_path):
    return Space(shutil.copytree(SAMPLES / "wild", tmp_path / "wild"))


@pytest.fixture
def demo(tmp_path):
    space = Space(tmp_path / "acme")
    space.store.apply(MakeDemo())
    return space


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """The folder of a tiny model, which is pinned in place of the real one."""
    monkeypatch.setattr(model, "SHA256", tiny_model.make(tmp_path / "tiny"))
    return tmp_path / "tiny"
