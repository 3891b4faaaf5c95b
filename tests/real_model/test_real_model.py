"""From the download to the answer, with the real model: REAL_MODEL=1 pytest tests/real_model"""

import json
import os

import pytest

from support import PROJECT

pytestmark = pytest.mark.skipif("REAL_MODEL" not in os.environ, reason="It fetches 219 MB. Set REAL_MODEL=1.")


def test_it_finds_across_languages_and_wordings_and_can_still_say_no(demo):
    assert "219 MB" in demo.run("meaning", "on").err
    hit = demo.json("lookup", "a spreadsheet ruined the barcodes")[0]
    assert (hit["title"], hit["by_meaning"], hit["strong"]) == (
        "Planilha estraga o código de barras",
        True,
        True,
    )
    assert demo.run("lookup", "já tivemos problema com kubernetes?").err.startswith("No strong match.")
    assert "Planilha estraga o código de barras" in demo.found("电子表格破坏了条形码")[:3]
    similar = demo.store.browse.similar("Postal codes lose their leading zero", "gotcha")
    assert "CEP perde o zero à esquerda" in [one.memory.title for one in similar]

    labelled = json.loads((PROJECT / "tests/search/demo_questions.json").read_text("utf-8"))["queries"]
    assert sum(one["title"] in demo.found(one["query"])[:3] for one in labelled) >= 33
