import pytest
from hypothesis import given
from hypothesis import strategies as st

from squadmem.cues import naming, shell, table
from squadmem.model import Memory


def cues_of(title, body, squad="shop/web"):
    lines = table.lines_of(Memory("g.md#a", "gotcha", squad, "g.md", 1, None, title, body), 1)
    return "".join(f"\n{line}" for line in (*lines, "")).encode()


def is_met(body, line, title="A trap", squad="shop/web"):
    cues = cues_of(title, body, squad)
    return any(cue for one in shell.commands(line) for cue in table.of_command(one, "shop/web", cues))


@pytest.mark.parametrize(
    ("line", "met"),
    [
        ("docker compose down -v", True),
        ("cd api && FOO=1 sudo docker-compose -f dev.yml down --volumes 2>&1 | tail", True),
        ("bash -lc 'docker compose down --remove-orphans -v'", True),
        ("docker compose up\ndocker compose down \\\n -v", True),
        ("docker compose down", False),
        ("docker compose up -v", False),
        ("echo 'docker compose down -v'", False),
        ("git commit -m 'avoid; docker compose down -v'", False),
        ("cat <<'E' > x.sh\ndocker compose down -v\nE", False),
        ("# docker compose down -v", False),
    ],
)
@pytest.mark.parametrize(
    "body",
    [
        "Never run `docker compose down -v`.",
        "docker compose down -v wipes it",
        "```sh\n$ docker compose down -v\n```",
    ],
)
def test_a_command_is_met_however_it_is_named_and_typed(body, line, met):
    assert is_met(body, line) is met


@pytest.mark.parametrize(
    ("body", "line", "met"),
    [
        ("`rm -rf node_modules`", "rm -fr ./node_modules/", True),
        ("`rm -rf node_modules`", "rm -rf build", False),
        ("`git push --force origin <branch>`", "git push -f origin fix", True),
        ("`git push --force`", "git push --force-with-lease", False),
        ("`redis-cli FLUSHALL`", "redis-cli INFO", False),
        ("`redis-cli FLUSHALL`", "docker compose exec -T cache redis-cli FLUSHALL", True),
        ("`VACUUM FULL` locks", "kubectl exec db-0 -- sudo -u postgres psql -c 'vacuum full orders;'", True),
        ("Mind that helm rollback hangs.", "ssh -t box 'cd x && helm rollback shop'", True),
        ("`scripts/replay.py` sends mail again", "python3 scripts/replay.py --all", True),
        ("pg_dump takes locks", "time pg_dump shop | gzip > x.gz", True),
        ("`terraform apply -auto-approve`", "terraform apply --auto-approve", True),
        ("`npx prisma migrate reset`", "pnpm prisma migrate reset", True),
        ("`git push`", "git stash push", False),
        ("Check with `git status`.", "git status", False),
        ("We use `docker compose` and `pytest`.", "docker compose up; pytest", False),
        ("`python scripts/seed.py`", "uv run python3 scripts/seed.py --all", True),
    ],
)
def test_what_tells_two_commands_apart(body, line, met):
    assert is_met(body, line) is met


def test_another_squads_own_scripts_are_not_ours():
    assert not is_met("`npm run build`", "npm run build", squad="data/etl")
    assert is_met("`terraform apply`", "terraform apply", squad="data/etl")


def test_the_files_that_a_text_cites():
    text = "See `src/pay.py:12`, [it](./app/[id]/page.tsx), a\\b.cs "
    text += "and not Next.js, https://x.test/a.js, index.ts or .py"
    assert naming.files_in("The Dockerfile", text) == [
        "src/pay.py",
        "app/[id]/page.tsx",
        "a/b.cs",
        "Dockerfile",
    ]


@given(
    st.lists(
        st.sampled_from([*"`'\"\n\\;|&<>(-$ \t\0é", "git ", "bash -c ", "```", "a.py", "<<E"]), max_size=25
    ).map("".join)
)
def test_any_text_gives_well_formed_cues(text):
    cues = cues_of(" ".join(text.split()), text)
    assert {line.count(b"\t") for line in cues.split(b"\n")} <= {0, 4}
    for one in shell.commands(text):
        assert all(cue.squad == "shop/web" for cue in table.of_command(one, "", cues))
