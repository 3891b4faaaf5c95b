"""Recall, through the hooks."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from clients import hook
from hooked import Session, outcomes
from squadmem.changes.apply import locked
from squadmem.search.index import cache_file
from support import FRONTEND, PROJECT, SQUADMEM, code_repository, run_in

DOWN = "docker compose down -v"
ABOUT_MAIL = "Mail scanners open the reset links before people do"


@pytest.fixture
def session(demo):
    demo.ok(
        "add",
        "gotcha",
        "The local database vanished",
        f"`{DOWN}` drops it. See src/db/seed.py.",
        "--squad",
        "workers",
    )
    return Session(demo, demo.root / "times/produto/loja/workers")


def test_a_prompt_brings_a_record_once_until_compaction_and_it_counts(demo, session):
    before, said = demo.files(), session.prompt(ABOUT_MAIL)
    entry = next(one for one in demo.json("log", "frontend") if one["title"].startswith("Mail scanners"))
    assert all(entry[fact] in said for fact in ("id", "date", "squad", "title"))
    assert "Redeem the token when the form is submitted" in said
    assert entry["id"] not in session.prompt(ABOUT_MAIL)
    session.start("resume")
    assert entry["id"] not in session.prompt(ABOUT_MAIL)
    session.start("compact")
    assert entry["id"] in session.prompt(ABOUT_MAIL)
    assert demo.json("health")["accessed_this_month"] >= 1
    assert demo.files() == before


@pytest.mark.parametrize(
    "prompt", ["thanks, go ahead", "run the tests and fix what fails", "pode seguir", "", "kind:gotcha"]
)
def test_silence_is_the_usual_answer(session, prompt):
    assert session.prompt(prompt) == ""


def test_what_the_session_has_from_its_brief_a_show_or_its_own_hand_is_not_offered(demo, session):
    session.start()
    assert session.about_to_run(DOWN) == ""
    demo.ok("add", "gotcha", "Mine", "`helm rollback` hangs", "--squad", "workers", "--session", "s1")
    assert session.about_to_run("helm rollback") == ""
    assert "Mine" in Session(demo, session.folder, "s2").about_to_run("helm rollback")
    shown = demo.json("lookup", "mail scanners")[0]["id"]
    demo.store.at(demo.root, demo.store.who._replace(session="s1")).show(shown)
    assert shown not in session.prompt(ABOUT_MAIL)


def test_a_retired_entry_is_never_offered_and_a_superseded_one_gives_its_successor(demo, session):
    said = session.prompt("Should we keep the cart in local storage?")
    assert "Move the cart to the server" in said
    assert "Keep the cart in local storage" not in said
    demo.replace(
        "times/produto/loja/workers/gotchas.md",
        "The local database vanished",
        "~~The local database vanished~~",
    )
    assert session.about_to_run(DOWN) == ""


def test_at_most_three_fit_the_limit_in_whole_sentences_with_their_corrections(demo, session):
    filler = "It was a long and winding afternoon for all of us. " * 60
    for n in range(6):
        text = f"{filler}\n\nThen `helm rollback` lost secret {n}. {filler}"
        text += "\n\nIt is safe.\n\n**Update:** This is wrong."
        demo.ok("add", "gotcha", f"Trap {n}", text, "--squad", "workers")
    said = session.about_to_run("helm rollback")
    assert (said.count("\nid: "), len(said) <= 1200) == (3, True)
    assert said.count("Then `helm rollback` lost secret") == said.count("This is wrong.") == 3


@pytest.mark.parametrize("correction", [" **Correction:** it is safe.", "\n\nCorrection: it is safe."])
def test_a_correction_after_one_long_paragraph_is_given(demo, session, correction):
    demo.ok(
        "add",
        "gotcha",
        "Wipe",
        f"`helm wipe` drops it. {'It goes on. ' * 200}{correction}",
        "--squad",
        "workers",
    )
    said = session.about_to_run("helm wipe")
    assert ("drops it." in said, "it is safe." in said) == (True, True)


def test_a_file_is_offered_for_once_and_only_where_it_is_the_same_file(demo, session):
    assert "vanished" in session.about_to_run("sed -n 1,50p src/db/seed.py")
    assert session.reads("src/db/seed.py") == ""
    assert Session(demo, demo.root / "times/infra", "s2").reads("src/db/seed.py") == ""
    assert Session(demo, session.folder, "s3").reads("tests/seed.py") == ""


@pytest.mark.parametrize(
    ("client", "event", "name", "response", "speaks"),
    [
        ("codex", "PostToolUse", "Bash", "psql: FATAL: {}\n", True),
        ("gemini", "AfterTool", "run_shell_command", {"llmContent": "Output: {}\nExit Code: 2\n"}, True),
        ("gemini", "AfterTool", "run_shell_command", {"llmContent": "Output: {}\n"}, False),
        ("claude", "PostToolUse", "Bash", {"stdout": "Exit code 1\nFATAL: {}"}, False),
    ],
)
def test_each_clients_failure_brings_the_symptom_from_any_squad(demo, client, event, name, response, speaks):
    symptom = "sorry, too many clients already"
    demo.ok("add", "gotcha", "The pool is full", f"It says `{symptom}`.", "--squad", "database")
    response = json.loads(json.dumps(response).replace("{}", symptom))
    session = Session(demo, demo.root / FRONTEND, client=client)
    said = session.hook(
        "tool", event, tool_name=name, tool_input={"command": "make db"}, tool_response=response
    )
    assert ("The pool is full" in said) is speaks
    log = "a line of the log\n" * 30_000
    assert "The pool is full" in Session(demo, session.folder, "s2").failed(
        "make", f"{log}FATAL: {symptom}\n{log}"
    )


def test_the_labelled_set_is_nine_in_ten_right_and_ordinary_coding_is_silent(demo):
    found = list(outcomes(demo, json.loads((PROJECT / "tests/recall/demo_events.json").read_text("utf-8"))))
    right = [event["title"] in said for event, said in found if event["title"]]
    assert sum(right) >= 0.9 * len(right)
    assert sum(bool(said) for event, said in found if not event["title"]) <= 1


def test_a_file_of_the_same_name_in_another_repository_is_another_file(demo, session, tmp_path):
    for squad in ("workers", "frontend"):
        code = code_repository(tmp_path / squad, f"git@example.test:acme/{squad}")
        run_in(code.root, "--root", demo.root, "link", squad)
    said = [
        Session(demo, tmp_path / squad, squad).reads("src/db/seed.py") for squad in ("workers", "frontend")
    ]
    assert list(map(bool, said)) == [True, False]


def test_a_hand_edit_is_known_from_the_next_prompt_or_lookup(demo, session):
    for number, notice in enumerate((lambda: session.prompt("go on"), lambda: demo.found("x"))):
        assert session.about_to_run(f"helm step{number}") == ""
        demo.append("times/infra/platform/gotchas.md", f"\n## Trap {number}\n\n`helm step{number}` hangs.\n")
        notice()
        assert f"Trap {number}" in session.about_to_run(f"helm step{number}")


def test_one_setting_turns_it_off(demo, session):
    demo.write("squadmem.toml", "recall = false")
    assert (session.prompt(ABOUT_MAIL), session.about_to_run(DOWN)) == ("", "")


def test_it_waits_for_no_lock_and_leaves_a_large_job_to_the_background(demo, session):
    session.prompt("go on")
    demo.append("times/infra/platform/gotchas.md", "\n## New\n")
    with sqlite3.connect(cache_file(demo.store.workspace()), isolation_level=None) as rival:
        rival.execute("BEGIN IMMEDIATE")
        assert session.prompt(ABOUT_MAIL) == ""
    with locked(demo.store.workspace()):
        demo.write(".squadmem/local/pending", "")
        assert session.about_to_run(DOWN) == ""
        (demo.root / ".squadmem/local/pending").unlink()
    demo.note("facts/long", 0, "word " * 100_000)
    assert session.about_to_run(DOWN) == ""
    deadline = time.monotonic() + 60
    while not session.about_to_run(DOWN):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_with_nothing_to_say_a_tool_hook_opens_no_index(demo, session):
    assert session.about_to_run(DOWN)
    for command in ("npm test", DOWN):
        given = {
            "session_id": "s1",
            "cwd": str(session.folder),
            "tool_name": "Bash",
            "tool_input": {"command": command},
        }
        words = [sys.executable, "-X", "importtime", *SQUADMEM[1:], "hook", "tool", "--client", "claude"]
        done = subprocess.run(words, input=json.dumps(given), capture_output=True, text=True)
        assert (done.stdout, "sqlite3" in done.stderr, "argparse" in done.stderr) == ("", False, False)


def test_hooks_that_run_at_once_offer_an_entry_once(session):
    session.prompt("go on")
    given = {"tool_name": "Bash", "tool_input": {"command": DOWN}}
    with ThreadPoolExecutor(4) as pool:
        said = list(pool.map(lambda _: hook("tool", session.folder, **given).stdout, range(4)))
    assert sum(map(bool, said)) == 1


@pytest.mark.parametrize(
    "value", [None, 3, [], {"command": 3, "file_path": []}, {"file_path": "\0\ud800", "command": "\ud800 '"}]
)
@pytest.mark.parametrize("name", ["Bash", "Edit", "apply_patch", None])
def test_odd_input_is_passed_over(session, name, value):
    assert session.hook("tool", "PostToolUse", tool_name=name, tool_input=value, tool_response=value) == ""
    assert session.hook("prompt", "UserPromptSubmit", prompt=value) == session.stop(value) == ""


@pytest.mark.skipif(os.name == "nt", reason="It needs links.")
def test_a_planted_link_is_not_written_through(demo, session, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    for folder in ("had", "trails", "recall"):
        (demo.root / ".squadmem/local" / folder).symlink_to(outside)
    assert session.about_to_run(DOWN)
    assert list(outside.iterdir()) == []
