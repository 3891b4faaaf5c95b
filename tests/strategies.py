"""Hypothesis strategies, and the texts behind them, that several test files share."""

from hypothesis import strategies as st

from squadmem.text import typed
from support import SAMPLES

PIECES = [
    "## 2020-01-01", "### 2020-01-01 x", "# Status", "## Next", "---", "```", "```py", "~~~", "````",
    "- item", "1. one", "\\## x", "\\```", "<!-- c -->", "<<<<<<< x", "=======",
    "[2020-01-01 10:00] - x", "===", "-->", "**Status:** x", "| Date |\n|-|\n",
    "**Date:** 2020-01-01", "**Blockers:** x", "👩‍🔬", "ação", "word", "  ", "\t", "\n", "\n", "\n", "\n\n",
    "|", "#", "(x)", "—", "\r\n", "\x1b[31m", "\u2028",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join).map(typed)

WELL_FORMED_LEDGERS = [
    "# Title",
    "- one\n- two",
    (SAMPLES / "wild/times/produto/loja/frontend/memory/decisions.md").read_text("utf-8"),
]
AWKWARD_LEDGERS = [
    "",
    "# J\n\n2026-01-02 — a\n\n2026-01-01 — b\n",
    "## 2026-01-01 — open\n\n```\nnever closed\n",
    "## 2026-01-01 — a\n<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> b\n",
]
well_formed_ledgers = st.sampled_from(WELL_FORMED_LEDGERS)
ledgers = st.sampled_from(WELL_FORMED_LEDGERS + AWKWARD_LEDGERS)
