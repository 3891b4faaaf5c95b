import pytest

from squadmem.decay import shorten
from support import LONG_NOTE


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


def test_a_summary_never_keeps_half_a_procedure():
    steps = "".join(f"{n}. Do step number {n} with care:\n   ```\n   run {n}\n   ```\n" for n in range(1, 6))
    summary = shorten.summary(
        f"Failover is manual. Follow these steps:\n\n{steps}\n**Warning:** fence the old primary first."
    )
    assert summary == "Failover is manual.\n\n**Warning:** fence the old primary first."
