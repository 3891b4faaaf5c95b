import datetime as dt

import pytest

from squadmem import l1_checked
from squadmem.health import squads
from squadmem.store import Store, system_clock
from support import FRONTEND

CHANGES = {
    "a ledger": lambda demo: demo.append(f"{FRONTEND}/gotchas.md", "\n## By hand\n\nMore text.\n"),
    "a STATE": lambda demo: demo.replace(f"{FRONTEND}/memory/STATE.md", "is live", "is not live"),
    "a plan": lambda demo: demo.ok("plan", "new", "another", "--phase", "One", "--squad", "frontend"),
    "uses": lambda demo: [demo.ok("show", demo.json("log", "frontend")[-1]["id"]) for _ in range(12)],
    "a preset": lambda demo: demo.write("squadmem.toml", 'budget = 2000\n[decay]\npreset = "agressivo"\n'),
    "the file": lambda demo: demo.write(".squadmem/local/health.json", '{"produto": [1, 2], "infra": 3}'),
}


@pytest.fixture
def examined(demo, monkeypatch):
    """Every brief is over budget, so that the report has its size."""
    monkeypatch.setattr(l1_checked, "is_settled", lambda *_: True)
    demo.write("squadmem.toml", "budget = 2000\n")
    demo.store.health.report()
    return demo


def afresh(store):
    (store.root / ".squadmem/local/health.json").unlink()
    return store.health.report()


def test_a_second_report_builds_no_brief(examined, monkeypatch):
    first = afresh(examined.store)
    monkeypatch.setattr(squads, "_examine", None)
    assert examined.store.health.report() == first


@pytest.mark.parametrize("change", CHANGES)
def test_the_kept_answer_follows_its_sources(examined, change):
    CHANGES[change](examined)
    assert examined.store.health.report() == afresh(examined.store)


def test_the_kept_answer_follows_the_day(examined):
    store = Store(examined.store.workspace(), examined.store.who, lambda: system_clock() + dt.timedelta(40))
    assert store.health.report() == afresh(store)
