import re

import pytest

from support import days_ago


@pytest.mark.parametrize("budget", [200, 333, 700, 1500, 3000, 6000, 9000])
def test_the_brief_never_passes_its_budget_and_keeps_the_status(demo, budget):
    brief = demo.ok("open", "frontend", "--budget", budget)
    assert budget * 0.6 < len(brief) <= budget
    assert "squadmem open produto/loja/frontend --budget" in brief[-200:]
    assert budget < 700 or ("Password reset is live" in brief and "Restore a pending Pix" in brief)
    assert budget < 3000 or "Mail scanners use up reset links" in brief


def crowded(space, gotchas):
    decision = "## {} — Choice {n}\n\n**Contexto:** {}\n\n**Decisão:** We take road {n}, unless it rains.\n\n"
    text = "".join(decision.format(days_ago(30 - n), "It was so. " * 60, n=n) for n in range(14))
    space.write("times/shop/web/memory/decisions.md", text)
    space.write(
        "times/shop/web/gotchas.md",
        "".join(f"## Trap {n}\n\n{'It bites. ' * 25}\n\n" for n in range(gotchas)),
    )
    space.close("web", status="Fine", next="Ship", problems=["Refunds run twice"], in_progress=["The cart"])


@pytest.mark.parametrize("gotchas", [45, 100, 2000])
def test_it_is_broad_before_it_is_deep(space, gotchas):
    crowded(space, gotchas)
    space.ok("pin", f"times/shop/web/memory/decisions.md#{days_ago(30)}-choice-0")
    brief = space.ok("open", "web", "--budget", 9_500)
    assert all(text in brief for text in ("Fine", "Ship", "Refunds run twice", "The cart"))
    assert re.findall(r"road (\d+), unless it rains", brief)[:11] == ["0", *map(str, range(13, 3, -1))]
    assert len(re.findall(r"### Trap \d+", brief)) >= min(gotchas, 300)
    assert "[…]" in brief


def test_one_long_field_crowds_out_nothing_and_is_cut_between_its_items(space):
    crowded(space, 45)
    space.close("web", problems=[f"Problem {n} holds, but only on Mondays" for n in range(900)])
    brief = space.ok("open", "web", "--budget", 9_500)
    assert "road 4," in brief
    assert "Trap 0" in brief
    assert "on Mondays\n[…]" in brief


def test_a_title_never_stands_without_its_correction(space):
    crowded(space, 200)
    space.replace(
        "times/shop/web/gotchas.md", "## Trap 1\n", "**Update 2026-05:** This was wrong.\n\n## Trap 1\n"
    )
    brief = space.ok("open", "web", "--budget", 9_500)
    assert "### Trap 1 […]" in brief
    assert "This was wrong." in brief.partition("### Trap 0\n")[2]
