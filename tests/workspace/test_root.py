import pytest

from squadmem.errors import NoWorkspaceError
from squadmem.workspace.root import find_workspace
from support import FRONTEND


def test_the_root_is_found_in_order(wild, tmp_path, monkeypatch):
    (wild.root / FRONTEND / "knowledge").mkdir()
    assert find_workspace(start=wild.root / FRONTEND).root == wild.root.resolve()
    (tmp_path / "notes/knowledge").mkdir(parents=True)
    assert find_workspace(start=tmp_path / "notes/knowledge").root.name == "notes"
    with pytest.raises(NoWorkspaceError):
        find_workspace(start=tmp_path)
    monkeypatch.setenv("SQUADMEM_ROOT", str(tmp_path / "notes"))
    assert find_workspace(start=wild.root).root.name == "notes"
    assert find_workspace(wild.root).root.name == "wild"
