PROGRESS = ".plans/loja-checkout/PROGRESS.md"


def test_the_wild_suite_resumes_in_order_and_reports_its_missing_file(wild):
    wild.write(".plans/loja-checkout/PREAMBLE.md", "The preamble.")
    text = wild.ok("plan", "resume", "loja-checkout")
    order = [
        "src/payments/gone.py is missing",
        "Add the retry test",
        "Guests may pay",
        "02A.2 — Declines",
        "The preamble.",
        "The cart survives",
        "O proxy recusa",
    ]
    assert sorted(order, key=text.index) == order
    for budget in (200, 600, 1200, 1500):
        cut = wild.ok("plan", "resume", "--budget", budget)
        assert len(cut) <= budget
        assert "gone.py is missing" in cut
        assert cut.count("```") % 2 == 0


def test_resume_says_what_is_wrong(wild):
    wild.ok("plan", "checkpoint", "--next-action", "")
    wild.append("knowledge/facts/limite-de-upload.md", "changed")
    wild.replace(PROGRESS, "🔄 In Progress", "✅ Complete")
    faults = " ".join(wild.json("plan", "resume")["faults"])
    assert all(
        fault in faults
        for fault in ("no next action", "tracker says Complete", "limite-de-upload.md has changed")
    )
