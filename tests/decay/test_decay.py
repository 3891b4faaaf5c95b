import datetime as dt
import os
import shutil
import tempfile
from contextlib import closing

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from squadmem import commit, plan_decay
from squadmem.decay import curve, runs, shorten
from squadmem.search.index import Index
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import PRESETS
from support import LONG_NOTE, TODAY, Space, days_ago


@pytest.mark.parametrize(
    ("age", "accesses", "stage"),
    [
        (7, 0, "full"),
        (8, 0, "summary"),
        (42, 2, "summary"),
        (43, 2, "oneliner"),
        (30, 5, "summary"),
        (90, 0, "oneliner"),
        (91, 0, "archived"),
        (None, 0, "full"),
    ],
)
def test_the_curve_compares_exactly(age, accesses, stage):
    assert curve.stage(age, accesses, PRESETS[1]) == stage


def test_a_summary_keeps_the_fact_and_its_reason_and_drops_history():
    summary = shorten.summary(LONG_NOTE)
    assert summary.startswith("The proxy refuses bodies over 25 MB.")
    assert "**Why:** that is the limit of our plan." in summary
    assert "zebrafish" not in summary
    assert "Chunking" not in summary
    assert 0.35 < len(summary) / len(LONG_NOTE) < 0.6


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (LONG_NOTE, "The proxy refuses bodies over 25 MB."),
        (
            "# T\n\n**Contexto:** antes. Muito.\n\n**Decisão:** uma fila, p.ex. SQS. Depois mais.",
            "# T\n\n**Decisão:** uma fila, p.ex. SQS.",
        ),
        (
            "```\ncode. Here\n```\n\nRun `a. B` per [the doc. Now](u) on v1.2\ntoday. More.",
            "Run `a. B` per [the doc. Now](u) on v1.2 today.",
        ),
        ("## History\nOld.\n## Rule\n- First one. Second.\n- Third.", "First one."),
        (
            "We used to retry. It failed in Oct. 2026 for some. We no longer retry. Fine.",
            "We no longer retry.",
        ),
        ("This key is used to sign. It must rotate.", "This key is used to sign."),
        (
            "# Limite\n\nOntem alguém reclamou. Olhamos o log. O limite é 10 MB.",
            "# Limite\n\nO limite é 10 MB.",
        ),
        ("Veja a tabela abaixo.\n\n| a |\n|---|", "Veja a tabela abaixo.\n\n| a |\n|---|"),
        ("Already short.", "Already short."),
    ],
)
def test_a_one_liner_is_one_whole_sentence(body, line):
    assert shorten.oneliner(body) == line


def test_a_dry_run_reports_and_writes_nothing(empty):
    for age in (1, 10, 40, 100):
        empty.note(f"facts/n{age}", age)
    empty.note("facts/pinned", 400, header="pinned: yes\n")
    empty.note("facts/short", 40, "Already short.")
    empty.write("knowledge/facts/undated.md", LONG_NOTE)
    before, report = empty.files(), empty.json("decay")
    assert (report["preset"], report["applied"], report["counts"]) == (
        "moderado",
        False,
        {"kept": 4, "summary": 1, "oneliner": 1, "archived": 1},
    )
    assert {
        "path": "knowledge/facts/n40.md",
        "age_days": 40,
        "access_count": 0,
        "salience": 1.0,
        "effective_age": 40,
        "from": "full",
        "to": "oneliner",
    } in report["notes"]
    assert empty.json("decay", "--preset", "conservative")["counts"] == {
        "kept": 5,
        "summary": 1,
        "oneliner": 1,
        "archived": 0,
    }
    empty.write("squadmem.toml", "[thresholds]\nsummary = 0\noneliner = 2\narchive = 5\n")
    assert empty.json("decay")["counts"]["archived"] == 4
    assert before.items() <= empty.files().items()


def test_a_note_shortens_regrows_archives_and_comes_back(empty):
    path = empty.note("facts/sub/limit", 50, header="# a comment\n")
    empty.write(path, b"\xef\xbb\xbf" + empty.read(path).replace("\n", "\r\n").encode())
    os.chmod(empty.root / path, 0o600)
    before, created = empty.files(), days_ago(50)
    original = f"archive/{created.year}-Q{(created.month + 2) // 3}/facts/sub/limit.md"

    empty.ok("decay", "--apply")
    shortened = empty.files()
    assert shortened[original] == before[path]
    assert empty.read(path).endswith("\r\n\r\nThe proxy refuses bodies over 25 MB.\r\n")
    assert os.stat(empty.root / original).st_mode == os.stat(empty.root / path).st_mode
    empty.ok("decay", "--apply")
    assert empty.files() == shortened
    assert [
        (hit["path"], hit["archived"]) for hit in empty.json("lookup", "zebrafish", "--archive", "--no-count")
    ] == [(path, False)]
    assert "zebrafish" in empty.ok("show", path, "--original", "--no-count")

    empty.ok("decay", "--apply", "--preset", "conservador")
    assert "**Why:**" in empty.read(path)
    empty.ok("decay", "--apply", "--preset", "60/70/80")
    assert empty.files() == before

    empty.ok("decay", "--apply", "--preset", "agressivo")
    assert empty.files() == {original: before[path]}
    assert "the archive has 1" in empty.run("lookup", "zebrafish").err
    assert empty.found("zebrafish in:archive") == ["limit"]
    empty.ok("undo")
    assert empty.files() == before
    empty.ok("undo")
    empty.ok("restore", path)
    assert empty.files() == {
        path: before[path].replace(b"comment\r\n", f"comment\r\nrestored: {TODAY}\r\n".encode())
    }
    assert empty.json("decay", "--preset", "agressivo")["notes"][0]["age_days"] == 0


def test_a_hand_edit_to_a_shortened_note_stays(empty):
    path = empty.note("facts/a", 20)
    empty.ok("decay", "--apply")
    empty.append(path, "\nNow it is 50 MB.\n")
    edited = empty.read(path)
    for preset in ("agressivo", "30/40/50"):
        empty.ok("decay", "--apply", "--preset", preset)
        assert empty.read(path) == edited
    empty.ok("decay", "--apply", "--preset", "1/2/3")
    empty.note("facts/a", 0, "A new note of the same name.")
    empty.ok("restore", next(name for name in empty.files() if name.endswith("/a~2.md")))
    assert all(text in empty.read("knowledge/facts/a~2.md") for text in ("zebrafish", "50 MB"))
    assert "same name" in empty.read(path)


def test_a_note_dated_only_in_its_body_goes_on_ageing(empty):
    empty.write("knowledge/facts/a.md", f"# T\n\n**Date:** {days_ago(40)}\n\n{LONG_NOTE}\n")
    before = empty.files()
    empty.ok("decay", "--apply")
    assert empty.json("decay")["notes"][0]["age_days"] == 40
    empty.ok("decay", "--apply", "--preset", "50/60/70")
    assert empty.files() == before


def test_use_is_counted_locally_shared_on_a_write_and_follows_the_note(space, tmp_path, monkeypatch):
    def count(where=space):
        return where.json("decay")["notes"][0]["access_count"]

    path, before = space.note("facts/a", 200, header="access_count: 1\n"), space.files()
    space.ok("lookup", "proxy")
    space.ok("lookup", "proxy", "--no-count")
    space.ok("show", path)
    monkeypatch.setenv("SQUADMEM_CACHE", str(tmp_path / "another cache"))
    assert count() == 3
    assert space.files() == before
    space.close("web", journal="j")
    other = Space(shutil.copytree(space.root, tmp_path / "other", ignore=shutil.ignore_patterns("local")))
    other.ok("show", path)
    other.close("web", journal="k")
    assert count(other) == 4
    assert len(os.listdir(other.root / ".squadmem/usage")) == 2
    space.ok("undo")
    assert count() == 3
    assert space.files() == before
    space.ok("decay", "--apply")
    space.ok("lookup", "proxy", "--archive")
    space.ok("restore", "a")
    assert count() == 4


def test_a_usage_file_in_format_1_is_read(empty):
    empty.note("facts/a", 1)
    empty.write(
        ".squadmem/usage/m.json",
        f'{{"format": 1, "folded": 9, "accesses": '
        f'{{"knowledge/facts/a.md@{days_ago(1)}": [7, "2027-01-01"]}}}}',
    )
    assert empty.json("decay")["notes"][0]["access_count"] == 7


def test_if_due_waits_thirty_days_and_pin_exempts(empty):
    assert empty.json("decay", "--apply", "--if-due")["applied"]
    path = empty.note("facts/a", 20)
    assert not empty.json("decay", "--apply", "--if-due")["applied"]
    assert [runs.is_due(Workspace(empty.root), days_ago(-days)) for days in (30, 31)] == [False, True]
    empty.ok("decay", "--apply")
    empty.ok("pin", "a")
    empty.ok("decay", "--apply", "--preset", "1/2/3")
    assert list(empty.files()) == [path]
    assert "zebrafish" in empty.read(path)


steps = st.tuples(
    st.sampled_from(["write", "edit", "header", "copy", "decay", "decay", "decay", "restore", "pin", "undo"]),
    st.integers(0, 1),
    st.integers(0, 60),
)


@settings(max_examples=settings().max_examples // 4)
@example([("decay", 0, 1), ("copy", 0, 0), ("undo", 0, 0), ("header", 0, 48), ("decay", 0, 2)])
@given(st.lists(steps, min_size=4, max_size=14))
def test_every_text_ever_written_can_be_recovered(script):
    with tempfile.TemporaryDirectory() as folder, closing(Index(Workspace(folder))) as index:
        space, written, day = Space(folder), [], TODAY
        for n, (step, which, days) in enumerate([("write", 0, 10), *script]):
            path, mark = f"knowledge/facts/n{which}.md", f"Marker{n}x"
            there, day = (space.root / path).exists(), day + dt.timedelta(days // 4)
            if step == "write" and not there:
                space.note(f"facts/n{which}", days, f"{LONG_NOTE} {mark} here.")
            elif step == "edit" and there:
                space.append(path, f"\n{mark} was added.\n")
            elif step == "header" and there:
                space.write(path, space.read(path).replace("\ncreated:", f"\nk{n}: {mark}\ncreated:", 1))
            else:
                mark = ""
            written.append(mark)
            if step == "copy" and there:
                space.write(f"knowledge/facts/copy{n}.md", space.read(path))
            elif step == "decay":
                commit(index.workspace, lambda d=day, p=PRESETS[days % 3]: plan_decay(index, p, d))
                assert not plan_decay(index, PRESETS[days % 3], day).edits
            elif step in ("restore", "pin", "undo"):
                space.run(step, *[path] * (step != "undo"))
            everything = b"".join(space.files().values()).decode()
            assert all(text in everything for text in written)
        for name in sorted(space.files(), reverse=True):
            if (space.root / name).exists():
                result = space.run("restore", name)
                assert not result.code or "is missing" in result.err  # A copy whose original went back.
        everything = b"".join(space.files().values()).decode()
        assert all(text in everything for text in written)


def test_health_counts_and_alerts(demo):
    for n in range(101):
        demo.note(f"events/n{n}", 0, "x")
    demo.append("stamper/memory/MEMORY.md", "- [Gone](gone.md)\n" + "-\n" * 200)
    demo.append("times/infra/STATE.md", "stale")
    demo.write("squadmem.toml", "budget = 9000\n")
    demo.ok("show", "knowledge/events/n1.md")
    report = demo.json("health")
    alerts = {alert["key"]: [item["id"] for item in alert["items"]] for alert in report["alerts"]}
    assert (alerts["quiet"], alerts["stale_l1"], alerts["crowded"]) == (
        ["vendas/parcerias"],
        ["infra"],
        ["knowledge/events"],
    )
    assert "produto/loja/frontend" in alerts["over_budget"]
    assert len(alerts["undated"]) == 1
    assert len(alerts["stamper_index"]) == 2
    assert alerts["never_accessed"]
    assert report["accessed_this_month"] == 1
    assert len(report["most_used"]) == 5
    archived = demo.json("decay", "--apply")["counts"]["archived"]
    after = demo.json("health")
    assert (
        after["archived_this_month"]
        == after["stages"]["archived"]
        == archived
        == report["active"] - after["active"]
        > 0
    )


@pytest.mark.parametrize("head", ["---\npinned: true\n", "+++\npinned = true\n+++\n", "<<<<<<< HEAD\n"])
def test_a_doubtful_note_is_left_alone_and_never_gets_a_second_header(empty, head):
    empty.write("knowledge/facts/2020-01-01-a.md", head + LONG_NOTE)
    before = empty.files()
    empty.ok("decay", "--apply")
    assert empty.files() == before
    assert head.startswith("<") or "header" in empty.refused("pin", "2020-01-01-a")


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_linked_note_decays_once(empty):
    path = empty.note("facts/a", 40, header="\x1b[32m# pasted from a terminal\x1b[0m\n")
    (empty.root / "knowledge/alias").symlink_to("facts")
    empty.write("Squadmem.TOML", "preset = 'conservador'")
    empty.ok("decay", "--apply")
    assert "decay_stage: summary" in empty.read(path)
    assert len(list(empty.root.glob("archive/*/*/*"))) == 1


def test_a_summary_never_keeps_half_a_procedure():
    steps = "".join(f"{n}. Do step number {n} with care:\n   ```\n   run {n}\n   ```\n" for n in range(1, 6))
    summary = shorten.summary(
        f"Failover is manual. Follow these steps:\n\n{steps}\n**Warning:** fence the old primary first."
    )
    assert summary == "Failover is manual.\n\n**Warning:** fence the old primary first."


def test_an_ignored_note_is_not_published_through_its_original(empty):
    empty.git("init", "-q")
    empty.write(".gitignore", "knowledge/private/\n")
    empty.note("private/my [pay] day", 20)
    empty.note("facts/public", 200)
    empty.ok("decay", "--apply")
    assert [
        path.rpartition("/")[2] for path in empty.git("ls-files", "-o", "--exclude-standard").split("\n")
    ] == [".gitignore", "public.md"]
