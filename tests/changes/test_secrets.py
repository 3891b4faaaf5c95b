import pytest

from squadmem.changes import secrets
from support import TOKEN

KEY = "-----BEGIN OPENSSH " + "PRIVATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmU\n"


@pytest.mark.parametrize(
    "secret",
    [
        TOKEN,
        KEY,
        "AKIA" + "Q3EGRJ7ZP2LMN4VB",
        "postgres://app:" + "h7Gk2pQ@db/app",
        "redis://:" + "hunter2@cache",
    ],
)
def test_a_credential_is_refused_without_being_repeated(space, secret):
    words = ("close", "web", "--journal", "fine", "--decision", "Rotate", f"it was\n{secret}")
    for extra in ((), ("--dry-run",)):
        said = space.refused(*words, *extra)
        assert "decision 1, line 3" in said
        assert "--allow-secrets" in said
        assert secret[-12:] not in said
    space.ok(*words, "--allow-secrets")
    space.close("web", journal="What is there already blocks no later write.")


@pytest.mark.parametrize(
    "text",
    [
        "Tokens start with ghp_ and keys with AKIA.",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "ghp_" + "x" * 36,
        "AKIAIOSFODNN7EXAMPLE",
        "postgres://user:password@host https://u:${PASS}@h https://u:<senha>@h https://u:DB_PASSWORD@h",
        "https://host:8080/a@b and git@host:repo",
        "The file starts with -----BEGIN PRIVATE KEY----- and is short.",
        "the task-runner-for-the-long-nightly-reconciliation-job-in-the-warehouse",
    ],
)
def test_prose_hashes_and_placeholders_pass(text):
    assert list(secrets.find(text)) == []
