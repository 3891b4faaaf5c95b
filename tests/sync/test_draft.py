"""Commits and merges go through the user's hooks, signing and filters."""

import os
import shlex
import shutil
import signal
import subprocess
from functools import partial

import pytest

from clones import L1, STATE, assert_merged, converge, hook, published, refuses, rival_closes
from support import SQUADMEM

COMMAND = shlex.join(word.replace("\\", "/") for word in SQUADMEM)


@pytest.mark.parametrize("name", ["pre-commit", "commit-msg"])
@pytest.mark.parametrize("command", ["sync", "nightly"])
def test_a_hook_that_refuses_stops_it_and_changes_nothing(pair, name, command):
    a = pair[0]
    a.replace(STATE, "start", "okapi")
    if command == "nightly":
        a.commit()
    a.ok("aggregate")
    a.write("staged.py", "x")
    a.git("add", "staged.py")
    hook(a, name, "git diff --cached | grep -q okapi && echo no okapis here && exit 1; exit 0")
    assert "no okapis here" in refuses(a, command)


def test_a_hook_sees_only_memory_and_what_it_mends_is_committed(pair):
    a = pair[0]
    a.close("web", status="colour")
    a.write("staged.py", "x")
    a.git("add", "staged.py")
    hook(
        a,
        "pre-commit",
        "git diff --cached --name-only | grep -q staged.py && exit 1\necho signed >NOTICE; git add NOTICE",
    )
    a.ok("sync")
    assert a.git("show", "origin/main:NOTICE") == "signed"
    assert a.git("status", "--porcelain") == "A  staged.py"


def test_a_merge_runs_the_hooks_of_one(pair):
    a, b = pair
    rival_closes(a, b)
    a.ok("sync")
    b.commit()
    hook(
        b, "pre-merge-commit", "git diff --cached | grep -q 'from a' && grep 'from a' times/*/*/*/* && exit 1"
    )
    assert "from a" in refuses(b, "sync")
    hook(b, "pre-merge-commit", "true")
    hook(b, "commit-msg", 'printf "\\nChange-Id: 1\\n" >>"$1"')
    hook(b, "post-merge", "echo ran >>.git/merged")
    b.ok("sync")
    assert "Change-Id: 1" in b.git("log", "--merges", "-1", "origin/main")
    assert b.read(".git/merged") == "ran\n"


@pytest.mark.parametrize("name", ["pre-commit", "post-commit", "pre-merge-commit", "post-merge", "pre-push"])
def test_a_close_waits_for_no_hook_and_a_hook_may_run_sync(pair, name):
    a, b = pair
    rival_closes(a, b)
    a.ok("sync")
    hook(b, name, f"{COMMAND} close api --journal meanwhile && {COMMAND} sync")
    b.ok("sync")
    assert "meanwhile" in b.read("times/shop/api/memory/journal.md")
    hook(b, name, "true")
    converge(pair)
    assert_merged(a)
    assert "meanwhile" in a.read("times/shop/api/memory/journal.md")


def test_a_close_during_the_fetch_or_just_before_the_merge_is_kept(pair):
    a, b = pair
    rival_closes(a, b)
    a.ok("sync")
    b.git(
        "config", "remote.origin.uploadpack", f"{COMMAND} add gotcha early --squad web >&2; git upload-pack"
    )
    hook(b, "commit-msg", f"{COMMAND} add decision late --squad web")
    b.ok("sync")
    a.ok("sync")
    assert {"early", "late", "from a", "from b"} <= set(a.titles("web"))


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_every_commit_is_signed_and_signatures_are_checked_if_git_would(pair, tmp_path):
    a, b = pair
    key = tmp_path / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    (tmp_path / "signers").write_text(f"test@example.test {key.with_suffix('.pub').read_text()}")
    for name, value in {
        "gpg.format": "ssh",
        "user.signingKey": key,
        "gpg.ssh.allowedSignersFile": tmp_path / "signers",
        "commit.gpgSign": "true",
        "log.showSignature": "true",
        "merge.verifySignatures": "true",
    }.items():
        b.git("config", name, value)
    rival_closes(a, b)
    a.ok("sync")
    assert "no trusted signature" in refuses(b, "sync")
    b.git("config", "merge.verifySignatures", "false")
    b.ok("sync")
    ours = ("log", "--no-show-signature", "--format=%G?", "origin/main", "^" + a.git("rev-parse", "HEAD"))
    assert b.git(*ours).split() == ["G", "G", "G"]
    b.close("web", journal="committed by hand")
    b.commit()
    assert "Pushed" in b.ok("nightly")


@pytest.mark.parametrize("by", ["sync", "git pull"])
def test_filtered_memory_is_merged_as_text_and_stored_filtered(pair, by):
    a, b = pair
    for machine in pair:
        machine.git("config", "filter.secret.clean", "tr 'a-zA-Z#@' 'n-za-mN-ZA-M@#'")
        machine.git("config", "filter.secret.smudge", "tr 'a-zA-Z#@' 'n-za-mN-ZA-M@#'")
    a.write(".gitattributes", "times/**/*.md filter=secret\n")
    a.git("add", "--renormalize", ".")
    a.commit()
    a.ok("sync")
    b.ok("sync", "--setup")
    b.git("pull", "-q")
    rival_closes(a, b)
    a.ok("sync")
    if by == "git pull":
        b.commit()
        b.git("pull", "--no-rebase", "--no-edit")
    converge(pair[::-1])
    assert_merged(a)
    assert not any(text in published(a) for text in ("from a", "from b", "earlier status"))


def test_a_locked_index_or_a_missing_identity_that_git_insists_on_changes_nothing(
    pair, monkeypatch, tmp_path
):
    a = pair[0]
    a.close("web", journal="new")
    a.write(".git/index.lock", "")
    assert "index.lock" in refuses(a, "sync")
    (a.root / ".git/index.lock").unlink()
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    a.git("config", "user.useConfigOnly", "true")
    assert "auto-detection is disabled" in refuses(a, "sync")


def test_a_merge_hook_that_mends_a_file_leaves_a_merge_that_git_commit_finishes(pair):
    a, b = pair
    rival_closes(a, b)
    a.ok("sync")
    hook(b, "pre-merge-commit", f"echo mended >>{STATE}; exit 1")
    assert "`git commit`" in b.run("sync").err
    b.commit()
    converge(pair[::-1])
    assert {"from a", "from b"} <= set(a.titles("web"))


def test_a_formatter_hook_may_restyle_l1(pair):
    a = pair[0]
    a.close("web", status="Uses *bold* snake_case")
    styled = a.read(L1).replace("-->\n", "-->\n\n").replace("\n- ", "\n* ").replace("e_c", "e\\_c")
    a.write(L1, styled.replace("*bold*", "_bold_"))
    before = a.files()
    a.ok("sync")
    assert a.files() == before
    a.ok("aggregate", "--check")
    a.close("web", status="next")
    assert a.files().keys() == before.keys()
    assert "**Status:** next" in a.read(L1)


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_ctrl_c_lets_a_hook_put_back_what_it_stashed(pair):
    a = pair[0]
    a.close("web", journal="new")
    os.mkfifo(a.root / ".git/started")
    restore = "trap 'sleep 0.2; echo yes >.git/restored; exit 1' INT"
    hook(a, "pre-commit", f"{restore}\nsleep 0.3\necho >.git/started\nwhile :; do sleep 0.05; done")
    interruptible = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*SQUADMEM, "sync"], cwd=a.root, preexec_fn=interruptible) as sync:
        a.read(".git/started")
        sync.send_signal(signal.SIGINT)
    assert (sync.returncode, a.read(".git/restored")) == (130, "yes\n")
