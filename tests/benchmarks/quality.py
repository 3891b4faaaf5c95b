"""Search quality: python tests/benchmarks/quality.py locomo FOLDER | pira FOLDER | demo

It measures by words and, after `squadmem meaning on`, with meaning. Nothing in FOLDER is changed.

locomo: a workspace with a file for each chat in sessions/, and questions.jsonl (`query`, `misspelt`, `gold`).
pira: passages.jsonl (`id`, `en`, `pt`) and questions.jsonl (`en`, `pt`, `gold`).
"""

import itertools
import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import mean

from squadmem.model import Who
from squadmem.operations.make_demo import MakeDemo
from squadmem.store import Store, meaning


def lines_of(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def answers(folder, questions):
    """For each way of searching, the hits of each question."""
    store = Store.at(folder, Who("script"))
    store.index()
    if meaning.is_on():
        store.meaning.prepare(lambda *_: None)
    for way in ("words", "meaning") if meaning.is_on() else ("words",):
        asked = map(store.query, questions)
        yield way, [store.lookup(one, count=False, by_meaning=way == "meaning").hits for one in asked]


def locomo(folder, _):
    questions = lines_of(folder / "questions.jsonl")
    for form in ("query", "misspelt"):
        for way, found in answers(folder, [question[form] for question in questions]):
            recalls, ranks = [], []
            for question, hits in zip(questions, found, strict=True):
                right = [Path(hit.memory.path).name in question["gold"] for hit in hits]
                recalls.append(sum(right[:5]) / len(set(question["gold"])))
                ranks.append(1 / (right.index(True) + 1) if any(right) else 0)
            print(f"{form:9} {way:8} recall@5 {mean(recalls):.3f}  MRR@10 {mean(ranks):.3f}")


def pira(folder, scratch):
    questions = lines_of(folder / "questions.jsonl")
    for text, asked in itertools.product(("en", "pt"), repeat=2):
        (notes := scratch / text / "knowledge/facts").mkdir(parents=True, exist_ok=True)
        for passage in lines_of(folder / "passages.jsonl"):
            (notes / f"{passage['id']}.md").write_text(passage[text], "utf-8")
        for way, found in answers(scratch / text, [question[asked] for question in questions]):
            firsts = ([Path(hit.memory.path).stem for hit in hits[:5]] for hits in found)
            share = mean(one["gold"] in names for one, names in zip(questions, firsts, strict=True))
            print(f"{asked} over {text}  {way:8} Hit@5 {share:.3f}")


def demo(_, scratch):
    Store.at(scratch / "demo", Who("script")).apply(MakeDemo())
    labelled = json.loads((Path(__file__).parents[1] / "search/demo_questions.json").read_text("utf-8"))
    for kind, group in itertools.groupby(labelled["queries"], lambda question: question["type"]):
        questions = list(group)
        for way, found in answers(scratch / "demo", [question["query"] for question in questions]):
            titles = ([hit.memory.title for hit in hits[:3]] for hits in found)
            right = sum(one["title"] in first for one, first in zip(questions, titles, strict=True))
            strong = sum(any(hit.strong for hit in hits) for hits in found)
            print(
                f"{kind:10} {way:8} of {len(questions)}: {right} in the first 3, {strong} with a strong hit"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["SQUADMEM_CACHE"] = temporary
        measure = {"locomo": locomo, "pira": pira, "demo": demo}[sys.argv[1]]
        measure(Path(sys.argv[-1]), Path(temporary))
