import pytest


@pytest.mark.parametrize("budget", [200, 333, 700, 1500, 3000, 6000, 9000])
def test_the_brief_never_passes_its_budget_and_keeps_the_status(demo, budget):
    brief = demo.ok("open", "frontend", "--budget", budget)
    assert budget * 0.6 < len(brief) <= budget
    assert "squadmem open produto/loja/frontend --budget" in brief[-200:]
    assert budget < 700 or ("Password reset is live" in brief and "Restore a pending Pix" in brief)
    assert budget < 3000 or "Mail scanners use up reset links" in brief
