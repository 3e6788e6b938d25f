"""What the last release stored still opens, and its public names are still there."""

import inspect
import json
import os
import pickle
import shutil
from importlib.metadata import distribution
from pathlib import Path

import pytest
import spacy
import typer
from spacy.cli import app
from spacy.tokens import Doc, DocBin
from support import ask, needs_sm, qgen, read_jsonl

import spacy_qgen
from spacy_qgen.research.training.resume import _fingerprint

FILES = Path(__file__).with_name("0.1.0")
DAM = "Mara Quill built the dam in 1931."


def frozen(name):
    return json.loads((FILES / name).read_text(encoding="utf-8"))


NAMES = frozen("names.json")
STORED = frozen("doc.json")["_"]


def like(old, new):
    """`new` as plain data, without the fields that `old` lacks: later releases may add some."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: like(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list | tuple) and len(old) == len(new):
        return list(map(like, old, new))
    return new


def assert_kept(old, new):
    assert like(old, new) == old


def unscored(questions):
    """Scores are free to change between versions."""
    return [{key: value for key, value in question.items() if key != "score"} for question in questions]


@pytest.fixture
def copy(tmp_path, monkeypatch, empty_cache):
    monkeypatch.chdir(shutil.copytree(FILES, tmp_path / "copy"))


@pytest.fixture
def stored_doc():
    (doc,) = DocBin(store_user_data=True).from_disk(FILES / "docs.spacy").get_docs(spacy.blank("en").vocab)
    return doc


def test_a_docbin(stored_doc):
    own = stored_doc._
    assert_kept(STORED, {"questions": own.questions, "qgen_report": own.qgen_report})
    assert own.questions[0].entities[0].text == "Port Alder"
    assert own.qgen_answers[0] == {"text": "Mara Quill", "start": 0, "end": 10}
    assert own.delex.text.startswith("[PERSON 0] built the dam at [GPE 0].")
    assert own.delex.restore("Who is [PERSON 0]?") == "Who is Mara Quill?"


def test_a_doc_s_json():
    doc = Doc(spacy.blank("en").vocab).from_json(frozen("doc.json"))
    assert_kept(STORED, doc.to_json(underscore=["questions", "qgen_report"])["_"])


def test_a_pickled_question():
    question = pickle.loads((FILES / "question.pickle").read_bytes())
    assert isinstance(question, spacy_qgen.Question)
    assert_kept(STORED["questions"][0], question)


@pytest.mark.parametrize(
    "format",
    ["text", "jsonl", "parquet", "csv", "html", "moodle", "gift", "qti", "anki", "squad", "beir", "ragas"],
)
def test_stored_questions_export_in_each_format(stored_doc, format, tmp_path):
    spacy_qgen.export(stored_doc, tmp_path / "out", format)
    assert (tmp_path / "out").stat().st_size


def test_the_rows_of_generate():
    for row in read_jsonl(FILES / "questions.jsonl"):
        assert_kept(row["questions"], list(map(spacy_qgen.Question.from_dict, row["questions"])))
        assert_kept(row["report"], spacy_qgen.Report.from_dict(row["report"]))


def test_a_stopped_run_resumes(copy):
    for file in Path("untuned").rglob("*"):
        os.utime(file, (10**9, 10**9))  # as when the run began: git keeps no times
    result = qgen("generate", "in.jsonl", "--pipeline", "untuned", "--kind", "cloze", "-o", "out.jsonl")
    assert result.exit_code == 0 and "2 of 4 documents are done" in result.stderr
    old, new = read_jsonl("questions.jsonl"), read_jsonl("out.jsonl")
    assert_kept(old[:2], new[:2])
    assert_kept([{"id": row["id"], "questions": unscored(row["questions"])} for row in old], new)
    assert not list(Path().glob(".*.resume"))


@pytest.mark.parametrize(("name", "digest"), [("trained", "7be0014376f5"), ("commonsense", "f4f739cd6ccb")])
def test_a_stopped_training_finds_its_file(copy, name, digest):
    assert _fingerprint(spacy.load(name), "qgen") == digest


@pytest.mark.parametrize("name", ["untuned", "trained", "commonsense"])
def test_a_saved_pipeline_asks_as_it_did(copy, name):
    doc = ask(spacy.load(name), DAM, ["Mara Quill"])
    assert_kept(unscored(frozen("asked.json")[name]), doc._.questions)


def test_a_saved_pipeline_still_verifies_with_its_own_reader(copy):
    doc = ask(spacy.load("untuned"), "Mara Quill built the dam in 1931. It holds Lake Fenn.", ["Lake Fenn"])
    assert not doc._.questions
    assert "other_answer" in {rejection.reason for rejection in doc._.qgen_report.rejected}


def test_a_trained_generator_by_its_folder(copy):
    nlp = spacy.blank("en")
    nlp.add_pipe("ner", source=spacy.load("trained"))
    nlp.add_pipe("qgen", config={"model": "trained/qgen/generator", "verify": False})
    assert_kept(unscored(frozen("asked.json")["trained"]), ask(nlp, DAM, ["Mara Quill"])._.questions)


@needs_sm
def test_a_corpus_gets_the_same_scores(copy):
    result = qgen("evaluate", "corpus.jsonl", "--predictions", "predictions.txt", "--quick", "-o", "new.json")
    assert result.exit_code == 0
    old, new = (
        json.loads(Path(name).read_bytes(), parse_float=lambda text: round(float(text), 6))
        for name in ("scores.json", "new.json")
    )
    del old["judges"]  # they name the installed versions
    assert_kept(old, new)


def test_a_corpus_is_read_for_training():
    corpus = spacy.registry.get("readers", "spacy-qgen.Corpus.v1")(FILES / "corpus.jsonl")
    texts = [example.predicted.text for example in corpus(spacy.blank("en"))]
    assert sorted(texts) == [row["text"] for row in read_jsonl(FILES / "corpus.jsonl")]


def parameters(function):
    return list(inspect.signature(function).parameters)


def test_the_names_and_the_order_of_their_arguments():
    assert set(NAMES["names"]) <= {name for name in spacy_qgen.__all__ if hasattr(spacy_qgen, name)}
    for name, old in NAMES["signatures"].items():
        new = inspect.signature(getattr(spacy_qgen, name)).parameters
        by_place = [key for key, each in new.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
        assert set(old) <= set(new), name
        assert all(key == own for key, own in zip(old, by_place, strict=False)), name


def test_the_components_and_their_settings():
    for name, settings in NAMES["components"].items():
        assert name in distribution("spacy-qgen").entry_points.select(group="spacy_factories").names
        assert set(settings) <= set(spacy.Language.get_factory_meta(name).default_config or ()), name


def test_the_registry_entries_and_their_arguments():
    for group, entries in NAMES["registries"].items():
        for name, old in entries.items():
            assert name in distribution("spacy-qgen").entry_points.select(group=f"spacy_{group}").names
            assert set(old) <= set(parameters(spacy.registry.get(group, name))), name


def test_the_commands_and_their_flags():
    commands = typer.main.get_group(app).commands["qgen"].commands
    for name, old in NAMES["commands"].items():
        new = {flag for each in commands[name].params for flag in (*each.opts, *each.secondary_opts)}
        assert {flag for flag in old if flag.startswith("-")} <= new, name
