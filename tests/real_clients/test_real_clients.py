"""The whole loop in the real clients: what reaches the model, and what reaches the disk."""

import pytest

from agent_clients import WEB, WORKERS, each_client, why_not
from scripted_model import Step
from squadmem.clients import CLIENTS
from support import FRONTEND, Space, run_in

pytestmark = pytest.mark.skipif(bool(why_not()), reason=why_not())


@each_client
@pytest.mark.parametrize(
    "place", ["repository", "sub-folder", "worktree", "Squad's folder", "worktree of the workspace"]
)
def test_an_agent_arrives_briefed_looks_up_and_closes(demo, agent, wired, client, place):
    one = agent(client, place)
    close = {"problems": [], "decisions": [{"title": "Keep one queue", "why": "It is cheaper"}]}
    seen = one.headless(one.call("lookup", query="digest"), one.call("close_session", close=close))
    assert seen.briefs == [WEB]
    assert "Password reset is live" in seen.text
    assert "Deploy images by digest" in seen.text
    entry = demo.json("log", WEB, "--kind", "decision")[0]
    assert (entry["title"], entry["by"]) == ("Keep one queue", CLIENTS[client].name)
    assert demo.store.browse.state(WEB).problems == ()  # The server knew what the hook had shown.
    assert Space(one.folder).git("status", "--porcelain") == "" or place == "Squad's folder"
    assert "session-start last ran" in run_in(one.folder, "agents", "status").out


@each_client
def test_both_briefs_arrive_whole_at_their_limits(demo, agent, wired, client):
    demo.append(
        f"{FRONTEND}/gotchas.md", "".join(f"\n## Ação {n} 😀\n{'não é 漢字 😀 ' * 40}\n" for n in range(300))
    )
    one, limits = agent(client), CLIENTS[client]
    whole = demo.store.sessions.open(WEB, limits.result_limit, True, limits.measure_result).text
    seen = one.headless(one.call("open_squad"))
    assert "truncated" not in seen.text.partition("# Brief")[2].replace("not be truncated", "")
    assert "records a session" in seen.text
    assert limits.measure_result(whole) > 39_000
    assert whole.strip() in seen.text


@each_client
def test_an_unrelated_folder_gets_nothing_but_how_to_link(demo, places, agent, wired, client):
    before, one = Space(places["unrelated"]).files(), agent(client, "unrelated")
    seen = one.headless(one.call("lookup", query="note"))
    assert seen.briefs == []
    assert "squadmem link" in seen.text
    assert Space(places["unrelated"]).files() == before
    assert not (places["unrelated"] / ".squadmem").exists()


@each_client
def test_two_sessions_keep_their_own_squads_through_compaction_and_clear(demo, agent, wired, client):
    stays, moves = agent(client).start(), agent(client).start()
    assert stays.turn().briefs == [WEB]
    assert moves.turn(moves.call("open_squad", squad="workers")).briefs == [WEB, WORKERS]
    for one, squad in ((stays, WEB), (moves, WORKERS)):
        one.turn(), one.turn()
        one.compact()
        assert one.turn().briefs[-1:] == [squad]
    assert WORKERS not in stays.turn().briefs

    moves.clear()
    assert moves.turn().briefs == [WEB]
    moves.turn(moves.call("close_session", close={"journal": "After the clear", "problems": []}))
    assert demo.json("log", WEB, "--kind", "journal")[0]["title"] == "After the clear"
    assert demo.store.browse.state(WEB).problems == ()


@pytest.mark.parametrize("client", ["gemini"])
def test_gemini_gets_its_brief_again_after_it_compresses_by_itself(agent, wired, client):
    one = agent(client).start()
    one.turn(), one.turn(), one.turn(tokens=900_000)
    assert one.turn().briefs == []
    assert one.turn().briefs == [WEB]
    assert one.turn().briefs == [WEB]


@pytest.mark.parametrize("client", ["claude"])
def test_a_cd_or_a_fork_brings_no_other_sessions_brief(agent, wired, client):
    agent(client, "jobs").headless()
    one = agent(client)
    one.headless(Step("Bash", {"command": "cd jobs"}))
    one.headless(prompt="/compact", options=["--continue"])
    assert set(one.headless(options=["--continue"]).briefs) == {WEB}
    assert set(one.headless(options=["--continue", "--fork-session"]).briefs) == {WEB}


@each_client
def test_the_skill_reaches_the_model_and_its_close_is_saved(demo, agent, wired, client):
    one = agent(client)
    prompt = {"claude": "/fechar-squad", "codex": "$fechar-squad", "gemini": "close it"}[client]
    first = [Step("activate_skill", {"name": "fechar-squad"})] if client == "gemini" else []
    seen = one.headless(*first, one.call("close_session", close={"status": "Closed"}), prompt=prompt)
    assert "Record only what will matter to someone" in seen.text
    assert demo.store.browse.state(WEB).status == "Closed"


@pytest.mark.parametrize("also_for_the_user", [False, True])
def test_a_workspaces_own_wiring_briefs_once_in_a_squads_folder(demo, agent, also_for_the_user):
    demo.ok("agents", "install")
    if also_for_the_user:
        demo.ok("agents", "install", "--user")
    one = agent("claude", "Squad's folder")
    seen = one.headless(one.call("close_session", close={"status": "Closed"}))
    assert seen.briefs == [WEB]
    assert seen.text.count(demo.read(f"{FRONTEND}/CLAUDE.md").strip().splitlines()[-1]) == 1
    assert demo.store.browse.state(WEB).status == "Closed"


@pytest.mark.parametrize("client", ["codex", "opencode"])
def test_without_hooks_the_server_alone_gives_the_brief_and_records(demo, agent, client):
    demo.ok("agents", "install", "--user", client)
    one = agent(client, "jobs")
    seen = one.headless(one.call("open_squad"), one.call("add", kind="gotcha", title="Cron is in UTC"))
    assert seen.briefs == [WORKERS]
    assert demo.json("log", WORKERS, "--kind", "gotcha")[0]["by"] == CLIENTS[client].name
