"""A session's trail, and the draft close that it leaves."""

import os
import time

import pytest

from hooked import Session
from squadmem.search.index import cache_file
from squadmem.trails.keeping import whole_sentences
from support import TOKEN, code_repository, run_in


@pytest.fixture
def code(space, tmp_path):
    code = code_repository(tmp_path / "code")
    run_in(code.root, "--root", space.root, "link", "web")
    return code


@pytest.fixture
def session(space, code):
    session = Session(space, code.root)
    session.start()
    return session


def work(session):
    session.prompt("Make the refund retry twice.")
    session.edited("src/refund.py")
    session.stop("Refunds now retry. The mail is still to do.")


def test_work_without_a_close_is_in_the_next_brief_and_nowhere_else(space, code, session):
    before = space.files()
    session.prompt(f"Make the refund retry twice. Use {TOKEN} for it.")
    session.prompt("go ahead")
    session.failed("pytest tests/test_refund.py", "1 failed")
    session.failed("npm run never", "no")
    session.edited("src/refund.py")
    session.edited("../scratch.txt")
    session.ran("pytest tests/test_refund.py 2>&1 | tail")
    code.write("src/refund.py", "x")
    code.commit("Retry refunds")
    session.ran("git commit -qam 'Retry refunds'")
    time.sleep(0.02)  # A file's time is coarser than the clock.
    code.write("by_script.py", "x")
    session.stop("Refunds now retry. The mail is still to do.")
    session.end()
    brief = Session(space, code.root, "s2").start()
    draft = brief.partition("## Unreviewed drafts\n\n")[2].partition("\n\n")[0].split("\n")
    assert "Claude Code ended without a close" in draft[0]
    assert draft[1:3] == [
        "- **Asked:** “Make the refund retry twice. Use ghp_[credential removed] for it.”",
        "- **Changed:** `src/refund.py`, `by_script.py`",
    ]
    assert "Retry refunds”" in draft[3]
    assert draft[4:] == [
        "- **Failed, and later passed:** `pytest tests/test_refund.py`",
        "- **The agent's last message:** “Refunds now retry. The mail is still to do.”",
    ]
    assert "left open" in space.ok("tree")
    assert "Unreviewed" not in space.ok("open", "shop")
    assert space.found("refund") == []
    assert space.files() == before
    for file in (*(space.root / ".squadmem/local").rglob("*"), cache_file(space.store.workspace())):
        assert os.path.isdir(file) or TOKEN.encode() not in space.root.joinpath(file).read_bytes()
    modes = {file.stat().st_mode & 0o777 for file in (space.root / ".squadmem/local/trails").iterdir()}
    assert modes == {0o600} or os.name == "nt"


def test_a_session_that_only_chatted_or_looked_leaves_nothing(space, session):
    session.prompt("How does the refund work?")
    session.reads("src/app.py")
    session.ran("pytest")
    session.stop("It retries.")
    session.end()
    assert "left open" not in space.ok("tree")
    assert "without" not in space.ok("open", "web")
    assert list((space.root / ".squadmem/local/trails").iterdir()) == []


def test_one_that_closed_leaves_only_what_came_after(space, session):
    work(session)
    space.ok("close", "web", "--journal", "Done", "--session", "s1")
    session.stop("I closed it.")
    assert "Unreviewed" not in space.ok("open", "web")
    session.edited("src/mail.py")
    session.end()
    brief = space.ok("open", "web")
    assert ("src/mail.py" in brief, "src/refund.py" in brief) == (True, False)


def test_the_next_agents_close_settles_an_ended_draft_that_it_was_given_and_no_other(space, code, session):
    work(session)
    early = Session(space, code.root, "early")
    assert "may still run" in early.start()
    assert "Unreviewed" not in session.start("compact")
    session.end()
    space.ok("close", "web", "--journal", "By the early one", "--session", "early")
    space.ok("close", "web", "--journal", "By a person")
    assert "ended without a close" in Session(space, code.root, "next").start()
    space.ok("close", "shop", "--journal", "Elsewhere", "--session", "next")
    assert "Unreviewed" in space.ok("open", "web")
    space.ok("close", "web", "--journal", "Recorded properly", "--session", "next")
    assert "Unreviewed" not in space.ok("open", "web")
    assert "left open" not in space.ok("tree")


def test_a_draft_follows_its_squad_and_takes_in_a_subagents_work(space, session):
    session.hook(
        "tool",
        "PostToolUse",
        agent_id="a",
        tool_name="Write",
        tool_input={"file_path": "sub.py"},
        tool_response={},
    )
    space.move("times/shop/web", "times/shop/site")
    assert "`sub.py`" in space.ok("open", "site")


def test_a_trail_is_bounded_in_size_and_age_and_survives_damage(space, code, session):
    work(session)
    (file,) = (space.root / ".squadmem/local/trails").iterdir()
    file.write_bytes(file.read_bytes() + b'\n{"at": "x"}\n[]\n{"at": 1, "ki')
    for number in range(900):
        session.space.store.at(space.root, space.store.who._replace(session="s1")).trails.own().keeper.asked(
            f"Do thing {number} now."
        )
    assert file.stat().st_size < 100_000
    brief = space.ok("open", "web")
    assert all(text in brief for text in ("retry twice", "thing 899", "src/refund.py"))
    os.utime(file, (0, time.time() - 31 * 86_400))
    assert "Unreviewed" not in Session(space, code.root, "s2").start()
    assert not file.exists()


def test_with_no_agent_a_close_starts_from_the_commits_since_the_last_one(space, code, monkeypatch):
    space.close("web", journal="Earlier")
    assert space.store.trails.start_of_a_close("shop/web").journal == ""
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 100} +0000")
    code.write("a.py", "x")
    code.commit("Add the coupon")
    assert space.store.trails.start_of_a_close("shop/web").journal.count("\n- ") == 1


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("It works. But not on Mondays, when the queue is full.", "It works. […]"),
        ("Use v1.2, e.g. on the staging cluster and no other one.", ""),
        ("Steps:\n1. Stop it\n2. Delete it, unless it is the only copy", ""),
        ("It is done\n\nExcept for the part that nobody has written", "It is done […]"),
    ],
)
def test_a_quotation_is_whole_sentences_or_nothing(text, quoted):
    assert whole_sentences(text, 35) == quoted


@pytest.mark.parametrize(
    "said",
    [
        "the password for staging is {}",
        "A senha do banco é {}.",
        "use this token {}",
        "login as admin with {}",
    ],
)
@pytest.mark.parametrize("secret", ["Zt83kd" + "Lq02mXv9", "Summer" + "2024!"])
def test_a_credential_in_plain_talk_is_masked(space, session, said, secret):
    session.prompt(said.format(secret))
    (file,) = (space.root / ".squadmem/local/trails").iterdir()
    assert secret[:8] not in file.read_text()


@pytest.mark.parametrize("ending", ["prompt", "end", "kill"])
def test_what_a_command_changed_counts_though_its_turn_never_stopped(
    space, code, session, ending, monkeypatch
):
    session.prompt("Generate the client.")
    time.sleep(0.02)
    code.write("made.py", "x")
    session.ran("python generate.py")
    if ending == "kill":
        time.sleep(0.02)
        code.write("mine.py", "x")
        monkeypatch.setattr("squadmem.trails.drafts._IDLE_SECONDS", 0)
    else:
        session.end() if ending == "end" else session.prompt("Stop that.")
    assert "- **Changed:** `made.py`\n" in space.ok("open", "web")


def test_the_review_quotes_only_a_drafts_first_request(space, session):
    work(session)
    for n in range(5):
        session.prompt(f"Now please do the step number {n}.")
    (draft,) = space.store.trails.drafts()
    assert sum("Asked" in line for line in draft.lines(most=3)) == 1
