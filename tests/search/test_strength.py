"""Saying no."""

import json

import pytest

from support import PROJECT


def test_a_question_that_nothing_answers_leads_with_that(demo):
    result = demo.run("lookup", "já tivemos problema com kubernetes no deploy?", "--json")
    assert result.err.startswith("No strong match. No entry has kubernetes.")
    assert {hit["strong"] for hit in json.loads(result.out)} == {False}
    assert "(weak)" in demo.ok("lookup", "kubernetes deploy")


def test_the_same_question_is_answered_once_an_entry_mentions_it(demo):
    demo.ok("add", "gotcha", "Pods restart", "Kubernetes kills them.", "--squad", "platform")
    strong = [
        hit["title"] for hit in demo.json("lookup", "já tivemos problema com kubernetes?") if hit["strong"]
    ]
    assert strong == ["Pods restart"]


def test_each_labelled_query_has_a_strong_hit(demo):
    labelled = json.loads((PROJECT / "tests/search/demo_queries.json").read_text("utf-8"))["queries"]
    strong = [any(hit["strong"] for hit in demo.json("lookup", one["query"])) for one in labelled]
    assert sum(strong) >= 0.85 * len(strong)


@pytest.mark.parametrize(
    ("query", "strong"),
    [("pix", True), ("pasword", True), ("kind:gotcha", True), ("ACM-487", True), ("thanks, go ahead", False)],
)
def test_what_is_strong(demo, query, strong):
    assert any(hit["strong"] for hit in demo.json("lookup", query)) is strong


def test_parts_of_a_name_and_a_doubtful_correction_are_weak(space):
    space.note("a", 0, "ACM-7 takes 12 days. It has an octa core.")
    assert [hit["strong"] for query in ("ACM-12", "okta") for hit in space.json("lookup", query)] == [
        False
    ] * 2
    assert "No entry has okta" in space.run("lookup", "okta").err


@pytest.mark.parametrize("word", ["slow", "stuck", "scratch", "lenta", "SLOW"])
def test_a_correctly_spelt_word_is_no_typo(space, word):
    space.note("a", 0, "Show the stack in the scratchpad. É uma lenda.")
    assert space.found(word) == []
    assert space.found("satck") == ["a"]
