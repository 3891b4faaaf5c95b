"""Turning it on, keeping up, and failing. What the real model finds is in tests/real_model."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from squadmem.linking import machine
from squadmem.meaning import passages
from squadmem.meaning.encoder import Encoder
from squadmem.search.index import cache_file, delete_database, vectors_file
from support import SQUADMEM, run_in

NO_WORDS = "zzyzx qwfp"


@pytest.fixture
def on(demo, tiny):
    demo.ok("meaning", "on", "--from", tiny)
    return demo


@pytest.fixture
def encoded(monkeypatch):
    """Every text that is given to the model in this process."""
    texts, vectors = [], Encoder.vectors
    monkeypatch.setattr(Encoder, "vectors", lambda self, given: texts.extend(given) or vectors(self, given))
    return texts


def is_ready(space):
    status = space.json("meaning", "status")
    return status["ready"] == status["entries"]


def test_it_is_the_users_choice_and_says_its_size_first(demo, tiny):
    before = demo.files()
    assert "219 MB" in demo.run("meaning", "on", "--dry-run").err
    assert "squadmem meaning" in demo.run("lookup", NO_WORDS).err
    assert demo.found(NO_WORDS) == []
    demo.ok("meaning", "on", "--from", tiny)
    assert is_ready(demo)
    hits = demo.json("lookup", NO_WORDS)
    assert [hit["by_meaning"] for hit in hits] == [True] * 10
    assert "(by meaning)" in demo.ok("lookup", NO_WORDS)
    demo.ok("meaning", "off")
    assert demo.found(NO_WORDS) == []
    assert demo.files() == before
    assert "here already" in run_in(Path.home(), "meaning", "on").err


def test_a_lookup_that_words_answer_loads_no_model(on):
    def imported(*query):
        command = [sys.executable, "-X", "importtime", *SQUADMEM[1:], "--root", on.root, "lookup", *query]
        return subprocess.run(command, capture_output=True, text=True, check=True).stderr

    assert "numpy" not in imported("reset", "password")
    assert "numpy" in imported(NO_WORDS)


def test_names_come_first_and_every_filter_holds(on):
    assert "ACM-487" in on.ok("show", on.json("lookup", "ACM-487", NO_WORDS)[0]["id"])
    assert {hit["kind"] for hit in on.json("lookup", NO_WORDS, "kind:gotcha")} == {"gotcha"}
    assert {hit["squad"] for hit in on.json("lookup", NO_WORDS, "squad:workers")} == {"produto/loja/workers"}
    assert on.json("lookup", NO_WORDS, "since:2999") == []
    assert on.json("lookup", f'"{NO_WORDS}"') == []
    assert on.json("lookup", NO_WORDS, "kind:gotcha", '-"symptom"', '-"sintoma"') == []


def test_only_what_changed_is_prepared_again_and_it_is_found_at_once(on, encoded):
    on.move("times/infra/observability/gotchas.md", "times/infra/gotchas.md")
    delete_database(cache_file(on.store.workspace()))
    on.note("facts/fresh", 0, "A fresh fact, 漢字.")
    assert on.found(NO_WORDS, "kind:note", "since:" + on.store.today.isoformat())[0] == "fresh"
    assert [text for text in encoded if text != NO_WORDS] == ["fresh. A fresh fact, 漢字."]


def test_a_stopped_run_goes_on_where_it_was(on, encoded):
    def stop(done, _):
        if done >= 64:
            raise KeyboardInterrupt

    delete_database(vectors_file(on.store.workspace()))
    with pytest.raises(KeyboardInterrupt):
        on.store.meaning.prepare(stop)
    assert on.json("meaning", "status")["ready"] == 64
    first = set(encoded)
    encoded.clear()
    on.ok("meaning", "on")
    assert is_ready(on)
    assert first.isdisjoint(encoded)


def test_damaged_vectors_give_word_results_and_are_made_again_in_the_background(on):
    Path(vectors_file(on.store.workspace())).write_bytes(b"no database" * 1000)
    result = on.run("lookup", "reset password", NO_WORDS)
    assert "by words alone" in result.err
    assert "Reset passwords" in result.out
    assert "covers 0 of" in on.run("lookup", NO_WORDS).err
    deadline = time.monotonic() + 60
    while not is_ready(on):
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-9] + bytes(9), None])
@pytest.mark.parametrize("name", ["model.bin", "sentencepiece.bpe.model"])
def test_a_damaged_model_gives_word_results_and_a_message(on, tiny, name, damage):
    file = Path(machine.load().meaning, name)
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    result = on.run("lookup", "reset password", NO_WORDS)
    assert (result.code, "Reset passwords" in result.out, "damaged" in result.err) == (0, True, True)
    assert on.run("meaning", "status").code == 1
    on.ok("meaning", "on", "--from", tiny)
    assert on.found(NO_WORDS)


def test_a_folder_with_anything_else_is_refused(demo, tiny):
    (tiny / "model.safetensors").write_bytes(b"a pickle, perhaps")
    assert "model.safetensors is damaged, or is not of" in demo.refused("meaning", "on", "--from", tiny)
    assert "has no config.json" in demo.refused("meaning", "on", "--from", tiny / "nowhere")
    assert not demo.json("meaning", "status")["on"]


def test_without_the_network_it_says_so_and_stays_off():
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    done = subprocess.run([*SQUADMEM, "meaning", "on"], env=offline, capture_output=True, text=True)
    assert (done.returncode, "could not be fetched" in done.stderr) == (1, True)
    assert not json.loads(run_in(Path.home(), "meaning", "status", "--json").out)["on"]


def test_without_the_extra_it_says_how_to_get_it(on, monkeypatch):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    assert ".[meaning]" in on.refused("meaning", "on")
    assert ".[meaning]" in on.run("lookup", NO_WORDS).err


@pytest.mark.parametrize("body", ["", "word " * 100, "word " * 10**6, "漢" * 10**6], ids=len)
def test_any_text_gives_a_bounded_number_of_passages(body):
    assert 1 <= len(passages.of(body)) <= 40
