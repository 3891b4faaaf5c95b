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
