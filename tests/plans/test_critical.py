import os
import zipfile

import pytest


@pytest.mark.parametrize("repository", [True, False])
def test_private_files_are_named_and_never_printed(empty, tmp_path, repository):
    if repository:
        empty.git("init", "-q")
    empty.ok("plan", "new", "p")
    (tmp_path / "outside.txt").write_text("PRIVATE")
    for path, text in {
        ".gitignore": "local/\n",
        "local/keys.txt": "PRIVATE",
        ".env": "PRIVATE",
        "app.py": "PUBLIC",
        ".apothem/plans/p/sketch.md": "SKETCH",
    }.items():
        empty.write(path, text)
    names = [
        "../outside.txt",
        str(tmp_path / "outside.txt"),
        "local/keys.txt",
        ".env",
        ".git/config",
        "app.py",
        "sketch.md",
    ]
    if os.name != "nt":
        (empty.root / ".apothem/plans/p/PREAMBLE.md").symlink_to(empty.root / "local/keys.txt")
        names.append(".apothem/plans/p/PREAMBLE.md")
    empty.ok("plan", "checkpoint", *(word for name in names for word in ("--critical-file", name)))
    text = empty.ok("plan", "resume")
    assert "PRIVATE" not in text
    assert "PUBLIC" in text
    assert "SKETCH" in text
    assert all(name in text for name in names)
    empty.ok("plan", "export", "p", tmp_path / "p.zip")
    with zipfile.ZipFile(tmp_path / "p.zip") as packed:
        assert not any(b"PRIVATE" in packed.read(name) for name in packed.namelist())
