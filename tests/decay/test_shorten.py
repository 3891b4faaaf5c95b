"""A shortened note never says what its original denies."""

import pytest

from squadmem.decay import shorten
from squadmem.markdown import note
from support import LONG_NOTE, SAMPLES

HISTORY = "\n\n## History\n\n" + "We talked it over for a long time. " * 9
FILLER = "\n\n## Details\n\n" + "The job reads one file at a time. " * 20


def forms(text):
    parsed = note.parse(text, "a.md")
    return shorten.summary(parsed.body, parsed.gist), shorten.oneliner(parsed.body, parsed.gist)


def sample(number):
    (file,) = (SAMPLES / "untidy").glob(f"{number}-*")
    return forms(file.read_text(encoding="utf-8"))


def test_a_summary_drops_history_and_a_one_liner_the_reason_too():
    opening, reason, *_ = LONG_NOTE.split("\n\n")
    assert forms(LONG_NOTE) == (f"{opening}\n\n{reason}", opening)


@pytest.mark.parametrize(
    ("number", "ending"),
    [
        (14, '## Decision Outcome\n\nChosen option: "A hosted broker", because nobody has to operate it.'),
        (16, "## Decision\n\n**We do not translate the app this year.**"),
        (17, "because\n\n* nobody has to operate it\n* it is cheap"),
    ],
)
def test_an_adrs_one_liner_is_its_whole_decision(number, ending):
    _, oneliner = sample(number)
    assert oneliner.endswith(ending)
    assert "Jobs are lost" not in oneliner
    assert "Cheap to run" not in oneliner


def test_every_form_of_a_superseded_adr_says_so():
    assert all("Superseded by ADR 9" in form and "Jobs are lost" not in form for form in sample(15))


def test_a_status_at_the_end_moves_up():
    _, oneliner = forms(f"## Decision\n\nUse it.{HISTORY}\n\n## Status\n\nProposed")
    assert oneliner == "## Status\n\nProposed\n\n## Decision\n\nUse it."


def test_an_option_named_by_its_number_keeps_its_list():
    assert all("2. Give it on request." in form for form in sample(21))


@pytest.mark.parametrize("more", ["", HISTORY, FILLER + HISTORY], ids=["alone", "history", "long"])
@pytest.mark.parametrize(
    ("body", "claim", "governor"),
    [
        ("Never do any of these:\n\n- Migrate by day.\n- Restart by hand.", "Migrate by day", "Never"),
        ("Things that got people fired\n\n- Migrate by day.", "Migrate by day", "fired"),
        ("## Don't\n\n- Force-push.\n\n## Do\n\n- Open a pull request.", "Force-push", "Don't"),
        (
            "## Armadilhas\n\n### Rodar de dia\n\nTrava.\n\n### Reiniciar\n\nCai.",
            "Rodar de dia",
            "Armadilhas",
        ),
        ("The limit is 10 MB.\n\n**Why:** the proxy.\n\n**Update:** it is 100 MB.", "10 MB", "100 MB"),
        ("The limit is 10 MB.\n\nThe vendor raised it to 100 MB.", "10 MB", "100 MB"),
        ("O limite é 10 MB.\n\n## Março de 2026\n\nSubiu para 100 MB.", "10 MB", "100 MB"),
        ("~~Deploy to Ohio.~~\n\nDeploy to Lisbon.", "Ohio", "Lisbon"),
        ("Myth: the API is idempotent. Reality: it charges twice.", "idempotent", "twice"),
        ("Is it safe to drop it?\n\nNo. Billing reads it.", "safe to drop", "No."),
        ("## On staging only\n\nWipe the data.\n\n## On production\n\nAsk.", "Wipe", "staging only"),
        ("> [!warning] Old\n> Do not follow.\n\nRotate with the script.", "Rotate", "Do not follow"),
        ("## Context\n\nThis is for staging only.\n\n## Decision\n\nWipe it nightly.", "Wipe", "staging"),
        ("## Decision\n\n**We wipe the data every night.** But not in production.", "wipe", "production"),
        ("- Status: rejected\n- Date: 2020-01-01\n\n## Decision\n\nUse MongoDB.", "MongoDB", "rejected"),
        (
            "## Decision\n\nOne network.\n\nThese are outdated: superseded by ADR 9.\n\nRanges.",
            "These",
            "Ranges",
        ),
        (
            "## Context\n\nOld.\n\n**Warning**: not RSpec's.\n\n## Decision\n\nWrite request specs.",
            "Write",
            "RSpec",
        ),
        ("A drill is needed, and §8 records it.\n\n## 8. Drill\n\nStill pending.", "records it", "pending"),
        ("| Status | Rejected |\n|---|---|\n\n## Decision\n\nUse GraphQL.", "GraphQL", "Rejected"),
        ("## Decision\n\nUse Kafka.\n\n## Six months on\n\nWe gave it up.", "Kafka", "gave it up"),
        ("## Rule\n\n**Retry every failed request.** A charge is the odd one out.", "Retry", "charge"),
        ("## Decision\n\nWe weigh these:\n\n### Option 1: cron\n\nMonthly.", "weigh these", "cron"),
        ("## Decisão\n\nUsar MongoDB.\n\n## Notas\n\nSubstituída pela ADR 9.", "MongoDB", "ADR 9"),
        (
            "Fail over so:\n\n1. Promote.\n   ```\n   run\n   ```\n\n**Warning:** fence first.",
            "Promote",
            "fence",
        ),
    ],
)
def test_a_claim_goes_with_what_governs_it_or_not_at_all(body, claim, governor, more):
    for form in forms(f"# Production rules\n\n{body}{more}"):
        assert governor in form or claim not in form
        assert form.count("```") % 2 == 0


def test_a_status_in_the_header_and_a_correction_join_the_authors_summary():
    text = f"---\nstatus: deprecated\ndescription: Use MongoDB.\n---\n{LONG_NOTE}\n\n**Update:** we left it."
    _, oneliner = forms(text)
    assert oneliner.startswith("**Status:** deprecated\n\nUse MongoDB.\n\n")
    assert oneliner.endswith("**Update:** we left it.")


def test_a_long_page_with_no_stated_point_keeps_its_title_and_headings():
    body = f"# Runbook\n\n## Start\n\nRun it.\n\n## Stop\n\nKill it.\n\n## Logs\n\nRead them.{FILLER}"
    assert forms(body)[1] == "# Runbook\n\n§ Start · § Stop · § Logs · § Details"


def test_a_description_is_not_cut_at_a_hash():
    assert (
        forms(f"---\ndescription: Tidy up (PR #44 review)\n---\n{LONG_NOTE}")[1] == "Tidy up (PR #44 review)"
    )


@pytest.mark.parametrize(
    "body",
    [
        "Already short.",
        f"# Links:\n\n# Topics:\n\nOne.{FILLER}Two.",
        "The job reads one file.\n\n" * 40 + "Or it did.",
    ],
)
def test_with_no_safe_form_a_note_stays_whole(body):
    assert forms(body) == (body, body)
