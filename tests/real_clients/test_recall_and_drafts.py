"""Each occasion of recall, and the draft close, in the real clients."""

import time

import pytest

from agent_clients import each_client, why_not

pytestmark = pytest.mark.skipif(bool(why_not()), reason=why_not())


@each_client
def test_each_occasion_reaches_the_model_once(demo, agent, wired, client):
    for squad, title, text in (
        ("platform", "Tags are lost", "`git tag -d` is not pushed."),
        ("workers", "The app file is generated", "Do not edit src/app.py by hand."),
        ("database", "The pool is full", "It says `sorry, too many clients already`."),
    ):
        demo.ok("add", "gotcha", title, text, "--squad", squad)
    demo.ok("add", "note", "Keep src/app.py small", "It loads on every request.")
    one = agent(client)
    fail = "echo 'FATAL: sorry, too many clients already'; exit 2"
    steps = [one.shell("ls"), *[one.shell("git tag -d v1")] * 2, one.read("src/app.py"), one.shell(fail)]
    seen = one.headless(*steps, prompt="Why do slow jobs get delivered twice?", options=one.unattended)
    for title in (
        "Slow jobs are delivered twice",
        "Tags are lost",
        "Keep src/app.py small",
        "The pool is full",
    ):
        assert seen.text.count(f"): {title}\n") == 1
    assert seen.text.count("squadmem has these records") == 4


@each_client
def test_an_unclosed_session_leaves_a_draft_that_the_next_one_records(demo, agent, wired, client):
    one = agent(client)
    commit = "git add -A && git -c user.name=T -c user.email=t@example.test commit -qm 'Add the coupon'"
    test, script = one.shell("python3 coupon_test.py"), one.shell("echo pass > coupon_test.py")
    steps = [test, one.write("coupon.py"), one.shell(commit), script, test]
    one.headless(*steps, prompt="Please add the coupon field.", options=one.unattended)
    following = agent(client)
    seen = following.headless(following.call("close_session", close={"journal": "Recorded"}))
    draft = seen.text.partition("## Unreviewed drafts")[2].partition("\n## ")[0]
    said = (
        "ended without a close",
        "Please add the coupon field.",
        "`coupon.py`, `coupon_test.py`",
        "Add the coupon”",
        "Nothing more.",
    )
    assert [text for text in said if text not in draft] == []
    assert ("passed:** `python3 coupon_test.py`" in draft) is (client != "codex")  # It gives no exit code.
    assert "Unreviewed" not in agent(client).headless().text


@each_client
def test_a_killed_session_leaves_one_too(demo, agent, wired, client):
    one = agent(client)
    one.start(options=one.unattended).turn(one.write("coupon.py"))
    assert "may still run" in demo.ok("open", "frontend")
    one.kill()
    deadline = time.monotonic() + 10
    while "ended without a close" not in demo.ok("open", "frontend"):
        assert time.monotonic() < deadline
        time.sleep(0.2)
