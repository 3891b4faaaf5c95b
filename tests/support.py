"""What the tests and the long runs share."""

import contextlib
import datetime as dt
import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from squadmem.cli.main import main
from squadmem.model import Who
from squadmem.store import Store

SAMPLES = Path(__file__).parent / "samples"
PROJECT = Path(__file__).parent.parent
TODAY = dt.date.today()
FRONTEND = "times/produto/loja/frontend"
SQUADMEM = (sys.executable, "-m", "squadmem")
CLOSE = "close frontend --status New --journal J --decision D w --gotcha G d --stamper S".split()
FULL_CLOSE = {
    "status": "Cupom pronto",
    "problems": ["Staging lento"],
    "journal": "Fiz o cupom",
    "decisions": [{"title": "Uma fila", "why": "mais barato"}],
    "gotchas": [{"title": "Cron em UTC", "detail": "roda cedo"}],
}
# Built from parts, so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "a1B2c3D4e5" * 4


class Result(NamedTuple):
    code: int
    out: str
    err: str


def assert_no_fault(stderr):
    """A hook turns any exception into one line and exit 1, where it would pass for a refusal."""
    assert not re.search(r"^squadmem: \w+(Error|Exception|Iteration)\b|^Traceback", stderr, re.MULTILINE), (
        stderr
    )


def _run(words, stdin):
    out, err = io.StringIO(), io.StringIO()
    feed = io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), mock.patch("sys.stdin", feed):
        code = main(list(map(str, words)))
    assert_no_fault(err.getvalue())
    return Result(code, out.getvalue(), err.getvalue())


class Space:
    """A folder, and squadmem's commands run on it."""

    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    @property
    def store(self):
        return Store.at(self.root, Who("script"))

    def run(self, *words, stdin=b""):
        return _run(["--root", self.root, *words], stdin)

    def ok(self, *words, stdin=b""):
        result = self.run(*words, stdin=stdin)
        assert result.code == 0, result.err
        return result.out

    def refused(self, *words, stdin=b""):
        """The message of a command that must fail and change nothing."""
        before, result = self.files(), self.run(*words, stdin=stdin)
        assert result.code == 1, result
        assert self.files() == before
        return result.err

    def json(self, *words):
        return json.loads(self.ok(*words, "--json"))

    def close(self, squad, **values):
        return self.ok("close", squad, "--from", "-", stdin=json.dumps(values))

    def found(self, *query):
        return [hit["title"] for hit in self.json("lookup", "--no-count", *query)]

    def titles(self, *words):
        return [entry["title"] for entry in self.json("log", *words)]

    def write(self, path, content):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content if isinstance(content, bytes) else content.encode())

    def append(self, path, text):
        self.write(path, (self.root / path).read_bytes() + text.encode())

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.root / old).rename(self.root / new)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def files(self):
        """Every file that git would see, with its bytes."""
        found = {
            file.relative_to(self.root).as_posix(): file for file in self.root.rglob("*") if file.is_file()
        }
        return {
            path: file.read_bytes()
            for path, file in found.items()
            if not path.startswith((".git/", ".squadmem/local/"))
        }

    def git(self, *words, check=True):
        done = subprocess.run(["git", *map(str, words)], cwd=self.root, capture_output=True, encoding="utf-8")
        assert not (check and done.returncode), done.stderr + done.stdout
        return done.stdout.rstrip()

    def commit(self, message="by hand"):
        self.git("add", "-A")
        self.git("commit", "-qm", message)

    def note(self, name, age, body=None, header=""):
        path = f"knowledge/{name}.md"
        self.write(
            path,
            f"---\ntitle: {name.rpartition('/')[2]}\ncreated: "
            f"{days_ago(age)}\n{header}---\n\n{body or LONG_NOTE}\n",
        )
        return path


def code_repository(folder, remote="https://example.test/acme/shop.git"):
    code = Space(Path(folder).absolute())
    code.write("src/app.py", "print('the code')\n")
    code.git("init", "-q")
    code.commit()
    if remote:
        code.git("remote", "add", "origin", remote)
    return code


def run_in(folder, *words, stdin=b""):
    """A command that has to find its workspace by itself."""
    with contextlib.chdir(folder):
        return _run(words, stdin)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return packed.getvalue()


def days_ago(days):
    return TODAY - dt.timedelta(days)


LONG_NOTE = """The proxy refuses bodies over 25 MB. It answers 413 with no log line. \
Uploads go [straight to storage](http://x.test/a.b) instead.

**Why:** that is the limit of our plan. Raising it doubles the bill.

**History:** we found it while importing the zebrafish catalogue. Two engineers lost a day to it. \
The vendor confirmed it a week later.

## Alternatives

Chunking was tried and dropped. A second proxy was too costly to run."""


def clones(folder, count):
    """Clones of one bare repository that holds two Squads, a manual and some notes."""
    remote, first = Space(folder / "remote.git"), Space(folder / "clone0")
    remote.git("init", "-q", "--bare", "-b", "main")
    first.git("init", "-q", "-b", "main")
    first.git("remote", "add", "origin", remote.root)
    first.ok("init")
    for squad in ("shop/web", "shop/api"):
        first.ok("new", squad)
        first.close(squad, status="start", next="start", journal="start", decisions=[{"title": "start"}])
    for age in (1, 5, 10, 20, 40, 70):
        first.note(f"facts/n{age}", age)
    first.ok("sync")
    for n in range(1, count):
        remote.git("clone", "-q", remote.root, folder / f"clone{n}")
    return [Space(folder / f"clone{n}") for n in range(count)]
