import zipfile

import pytest

from support import Space

PROGRESS = ".plans/loja-checkout/PROGRESS.md"


def test_an_exported_suite_resumes_to_the_same_text_elsewhere(empty, tmp_path, monkeypatch):
    empty.ok("plan", "new", "p", "--phase", "Um", "--phase", "Dois")
    empty.ok(
        "plan",
        "checkpoint",
        "--complete",
        "--report",
        "Feito.",
        "--decision",
        "Só um",
        "--critical-file",
        "phases/01-um/PHASE.md",
    )
    empty.ok("plan", "export", "p", tmp_path / "p.zip")
    here, there = empty.ok("plan", "resume", "p"), Space(tmp_path / "there")
    for name in ("HOME", "SQUADMEM_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / "other home"))
    there.ok("plan", "import", tmp_path / "p.zip")
    assert there.ok("plan", "resume", "p") == here
    assert "never overwritten" in there.refused("plan", "import", tmp_path / "p.zip")


@pytest.mark.parametrize(
    "member",
    [
        "p/../../../x.md",
        "/x.md",
        "p\\..\\..\\x.md",
        "C:/x.md",
        "p/.git/config",
        "other/x.md",
        "p/link",
        "p/bomb",
    ],
)
def test_import_never_leaves_the_plans_folder(empty, tmp_path, member):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("p/PROGRESS.md", "x")
        info = zipfile.ZipInfo(member)
        info.external_attr, info.compress_type = (0o120777 << 16) * (member == "p/link"), zipfile.ZIP_DEFLATED
        packed.writestr(info, b"\0" * (60 << 20 if member == "p/bomb" else 1))
    assert "zip" in empty.refused("plan", "import", tmp_path / "bad.zip")
