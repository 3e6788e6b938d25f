import json
from pathlib import Path

import pytest
import spacy
from pytest import approx
from spacy.training import Example
from support import annotator, generator_of, pipeline, qgen, recognizer, scripted, write_jsonl

from spacy_qgen.research.evaluation.predict import Beam, beams, multi_generation, top_beams
from spacy_qgen.research.training.corpus import Corpus
from spacy_qgen.research.training.pairs import Pair

ROWS = [
    {"id": 1, "text": "Mara Quill built the dam.", "question": "Who built the dam?"},
    {"id": 2, "text": "The ferry sank near Oslo.", "question": "What sank near Oslo?"},
]
PREDICTED = ["Who built the dam in Oslo?", None]
DRAFTS = ["What sank near Oslo?", "Why did the aster sink?", "What sank at last?", "What did sink?"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_qgen.research.evaluation.judges.build_recognizer", recognizer)
    write_jsonl("test.jsonl", ROWS)


def evaluate(*args):
    result = qgen("evaluate", "test.jsonl", *args, "-o", "scores.json")
    assert result.exit_code == 0, result.stderr
    return result, json.loads(Path("scores.json").read_text())["results"]


def without_answers(drafts=DRAFTS):
    nlp = annotator()
    model = scripted({"*": drafts}, takes_answer=False, strategy="rare_word", rare_words=["aster"])
    nlp.add_pipe("qgen", config={"model": model})
    return nlp


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lines.txt", "Who built the dam in Oslo?\r\n\r\n"),
        (
            "ids.jsonl",
            '{"id": 2, "prediction": null}\n{"id": "1", "prediction": "Who built the dam in Oslo?"}',
        ),
        ("some.jsonl", '{"id": 1, "question": "Who built the dam in Oslo?"}'),
        ("both.csv", "Question,Prediction\nWho built the dam?,Who built the dam in Oslo?\nWhat sank?,\n"),
        (
            "ours.jsonl",
            '{"id": 1, "questions": [{"text": "Who built the dam in Oslo?"}]}\n{"id": 2, "questions": []}',
        ),
    ],
)
def test_another_system_s_predictions(name, text):
    Path(name).write_text(text, encoding="utf-8-sig", newline="")
    result, (scores,) = evaluate("--predictions", name, "--quick")
    assert [item["prediction"] for item in scores["items"]] == PREDICTED
    assert scores["metrics"]["rougeL"]["value"] == approx(2 * 4 / (4 + 6))
    assert "P_wne, % of all 100.0 20.7 to 100.0 1 of 1" in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("text", "args", "message"),
    [
        ('{"prediction": "Why?"}', [], "1 predictions for 2 pairs"),
        ('{"id": 3, "prediction": "Why?"}', [], "line 1: The test set has no pair with the id '3'"),
        ('{"id": 1, "prediction": "A?"}\n{"id": 1, "prediction": "B?"}', [], "used more than once"),
        ('{"id": 1, "output": "Why?"}', [], 'no "prediction"'),
        ('{"id": 1, "prediction": 4}', [], "must be text"),
        ("\n".join(map(json.dumps, ROWS)), [], "the references themselves"),
        ("{}", ["--decoding", "top"], "goes with neither"),
        ("{}", ["-o", "given.jsonl"], "both input and output"),
    ],
)
def test_predictions_that_do_not_fit_are_refused(text, args, message):
    Path("given.jsonl").write_text(text)
    result = qgen("evaluate", "test.jsonl", "--predictions", "given.jsonl", *args)
    assert result.exit_code == 2 and message in result.stderr


def test_a_pipeline_with_and_without_its_checks():
    without_answers().to_disk("saved")
    _, (asked, top) = evaluate(
        "--pipeline", "saved", "--decoding", "pipeline", "--decoding", "top", "--quick"
    )
    assert [item["prediction"] for item in top["items"]] == [DRAFTS[0]] * 2
    assert (top["metrics"]["p_wne"]["count"], asked["metrics"]["p_wne"]["count"]) == (1, 0)
    assert asked["metrics"]["rare_words"]["total"] == 2


def test_multi_generation_takes_the_most_fluent_consistent_beam_of_one_decode():
    nlp = without_answers()
    found = list(beams(nlp, [Pair("a", "The ferry sank.\n\nIt was old.", "Why?")]))
    assert [request.passage for call in generator_of(nlp).calls for request in call] == [
        "The ferry sank. It was old."
    ]
    assert [beam.is_consistent for beam in found[0]] == [False, False, True, True]
    found += [[Beam(DRAFTS[1], False), Beam(DRAFTS[0], False)], []]
    perplexities = dict(zip(DRAFTS, [1, 2, 4, 3], strict=True))
    assert top_beams(found) == [DRAFTS[0], DRAFTS[1], None]
    assert multi_generation(found, lambda texts: [*map(perplexities.get, texts)]) == [
        DRAFTS[3],
        DRAFTS[0],
        None,
    ]


def test_beams_need_the_answers_of_a_generator_that_takes_them():
    pipeline().to_disk("saved")
    result = qgen("evaluate", "test.jsonl", "--pipeline", "saved", "--decoding", "top", "--quick")
    assert result.exit_code == 2 and "the pair 1 has none" in result.stderr
    write_jsonl("test.jsonl", [ROWS[0] | {"answer": "a wall"}])
    result = qgen("evaluate", "test.jsonl", "--pipeline", "saved", "--decoding", "top", "--quick")
    assert result.exit_code == 2 and "has none in its text" in result.stderr
    write_jsonl("test.jsonl", [ROWS[0] | {"answer": "dam"}])
    _, (top,) = evaluate("--pipeline", "saved", "--decoding", "top", "--quick")
    assert top["items"][0]["prediction"] == "Mara Quill built the what?"


def test_the_pipe_s_scorer(monkeypatch):
    monkeypatch.setattr("spacy_qgen.pipeline.load.build_recognizer", recognizer)
    qgen("prepare", "test.jsonl", "-o", "dev.jsonl")
    nlp = without_answers(["Why did Mara Quill build the dam?"])
    scores = nlp.evaluate(Corpus(Path("dev.jsonl"), False, 0)(nlp))
    assert (scores["qgen_coverage"], scores["qgen_p_ne"], scores["qgen_p_wne"]) == (0.5, 1.0, 0.0)
    assert scores["qgen_rouge_l"] == approx(2 * 2 / (4 + 7))  # "the dam"
    other = Example.from_dict(spacy.blank("en").make_doc("Mara Quill built it."), {})
    assert not [key for key in nlp.evaluate([other]) if key.startswith("qgen")]


@pytest.mark.models
def test_the_second_ner_sees_what_the_first_misses():
    Path("given.txt").write_text("Who built the dam in Chicago?\nWhat sank near Oslo?\n")
    _, (scores,) = evaluate("--predictions", "given.txt")
    assert (scores["metrics"]["p_wne"]["count"], scores["metrics"]["second_p_wne"]["count"]) == (0, 1)
    assert scores["items"][1]["cosine"] == approx(1) and scores["items"][1]["perplexity"] > 1
