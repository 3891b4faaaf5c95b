"""Search quality on LoCoMo: python tests/benchmarks/locomo.py FOLDER

FOLDER is a workspace with one file per chat in sessions/, and a questions.jsonl whose lines have
`query`, `misspelt` and `gold`. Nothing in it is changed.
"""

import json
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from squadmem.search.index import Index
from squadmem.search.lookup import lookup
from squadmem.workspace.root import Workspace


def measure(folder):
    """Recall@5 and MRR@10 for each form of the questions: over all, and by conversation."""
    index, scores = Index(Workspace(folder)), defaultdict(list)
    for line in (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines():
        question = json.loads(line)
        gold = set(question["gold"])
        for form in ("query", "misspelt"):
            files = list(
                dict.fromkeys(Path(hit.memory.path).name for hit in lookup(index, question[form]).hits)
            )
            rank = next((n for n, name in enumerate(files, 1) if name in gold), None)
            for group in ("all", min(gold).partition("-")[0]):
                scores[form, group].append((len(gold & set(files[:5])) / len(gold), 1 / rank if rank else 0))
    index.close()
    return {
        key: tuple(mean(column) for column in zip(*rows, strict=True)) for key, rows in sorted(scores.items())
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["SQUADMEM_CACHE"] = cache
        for (form, group), (recall, mrr) in measure(Path(sys.argv[1])).items():
            print(f"{form:9} {group:4} recall@5 {recall:.3f}  MRR@10 {mrr:.3f}")
