"""The exports, through the readers of Anki, BEIR and ragas themselves. `make readers` installs them."""

import json
import os
import subprocess

import pytest
from bs4 import BeautifulSoup
from querying import Birder, bird_rows, write_birds
from quizzes import ANSWERS, KINDS, OPTIONS, SECOND, STEMS, TEXT, doc_with, quiz
from support import ROOT

from spacy_qgen import export, make_testset

PYTHON = ROOT / ".venv-readers/bin/python"
pytestmark = pytest.mark.skipif(not PYTHON.exists(), reason="no readers: run make readers")
QUERIES = [
    f"True or false? {stem}" if kind == "true_false" else stem
    for kind, stem in zip(KINDS, STEMS, strict=True)
]


def run(code, folder):
    """What the code leaves in `found`."""
    program = f"{code}\nimport json; json.dump(found, open('found.json', 'w'))"
    environment = {**os.environ, "PYTHONPATH": "", "RAGAS_DO_NOT_TRACK": "true", "HF_HUB_OFFLINE": "1"}
    subprocess.run([PYTHON, "-c", program], cwd=folder, env=environment, check=True)
    return json.loads((folder / "found.json").read_bytes())


def test_anki(tmp_path):
    export([quiz(), quiz()], tmp_path / "notes.txt", "anki")
    cards = run(
        """
from anki.collection import Collection, ImportCsvRequest
deck = Collection("deck.anki2")
for _ in range(2):
    deck.import_csv(ImportCsvRequest(path="notes.txt", metadata=deck.get_csv_metadata("notes.txt", None)))
cards = map(deck.get_card, sorted(deck.find_cards("")))
found = [
    (each.render_output().question_text, each.note()["Back"], each.note().tags, len(each.answer_av_tags()))
    for each in cards
]
""",
        tmp_path,
    )
    # Two documents with the same questions lose none, and a second import adds none.
    assert len(cards) == 12 and cards[:6] == cards[6:]
    fronts, backs, tags, sounds = zip(*cards[:6], strict=True)
    fronts, backs = ([BeautifulSoup(html, "html.parser") for html in side] for side in (fronts, backs))
    assert [next(each.strings).removeprefix("True or false? ") for each in fronts] == STEMS
    assert tuple(option.text for option in fronts[2].select("li")) == OPTIONS
    assert [each.b.text for each in backs] == ANSWERS
    assert list(tags) == [[f"qgen::{kind}"] for kind in KINDS] and not any(sounds)


def test_beir(tmp_path):
    (tmp_path / "set").mkdir()
    (tmp_path / "set/notes.txt").write_text("kept")
    odd = 'a\t"b"'
    export([(quiz(), odd), (doc_with("Nothing\u2028here.", []), 7)], tmp_path / "set", "beir")
    code = "from beir.datasets import data_loader\nfound = data_loader.GenericDataLoader('set').load('test')"
    corpus, queries, qrels = run(code, tmp_path)
    assert {name: each["text"] for name, each in corpus.items()} == {odd: TEXT, "7": "Nothing\u2028here."}
    assert list(queries.values()) == QUERIES and qrels == {name: {odd: 1} for name in queries}
    assert (tmp_path / "set/notes.txt").read_text() == "kept"


def test_ragas(tmp_path):
    export([(quiz(), 7)], tmp_path / "set.jsonl", "ragas")
    rows, count = run(
        """
from ragas import EvaluationDataset
from ragas.testset import Testset
found = Testset.from_jsonl("set.jsonl").to_list(), len(EvaluationDataset.from_jsonl("set.jsonl"))
""",
        tmp_path,
    )
    assert count == 6 and [row["user_input"] for row in rows] == QUERIES
    assert rows[2] == {
        "user_input": STEMS[2],
        "reference": "1931",
        "reference_contexts": [SECOND],
        "reference_context_ids": ["7"],
        "synthesizer_name": "spacy_qgen_choice",
    }


def test_a_test_set_with_each_sort_of_query(tmp_path):
    shares = {"multi_hop": 0.25, "unanswerable": 0.25}
    made = make_testset(write_birds(tmp_path / "in.jsonl"), 4, tmp_path / "set", model=Birder(), **shares)
    corpus, queries, qrels, asked, columns = run(
        """
from beir.datasets.data_loader import GenericDataLoader
from datasets import Dataset
from ragas import EvaluationDataset
found = [
    *GenericDataLoader("set").load("test"),
    [each.user_input for each in EvaluationDataset.from_jsonl("set/ragas.jsonl")],
    Dataset.from_json("set/triplets.jsonl", cache_dir="cache").column_names,
]
""",
        tmp_path,
    )
    answerable = [each for each in made.queries if each.answer]
    assert corpus == {row["id"]: {"title": row["title"], "text": row["text"]} for row in bird_rows()}
    assert queries == {each.id: each.text for each in answerable} and len(queries) == 3
    assert qrels == {each.id: dict.fromkeys(each.meta["relevant"], 1) for each in answerable}
    assert asked == [each.text for each in made.queries] and columns == ["anchor", "positive", "negative"]
