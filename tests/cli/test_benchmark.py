import json
from types import SimpleNamespace

import pytest
from support import TEXT, qgen, recognizer

from spacy_qgen import Question, Request
from spacy_qgen.research.benchmark import baseline
from spacy_qgen.research.benchmark.cases import read_cases
from spacy_qgen.research.benchmark.figures import figures_of, table_of
from spacy_qgen.research.benchmark.trial import Trial


@pytest.fixture
def squad(tmp_path):
    asked = {"When did the old ferry sink?": "1931", "Who built the dam?": "Mara Quill"}
    qas = [
        {
            "id": answer,
            "question": question,
            "answers": [{"text": answer, "answer_start": TEXT.index(answer)}],
        }
        for question, answer in asked.items()
    ]
    (tmp_path / "set.json").write_text(
        json.dumps({"data": [{"paragraphs": [{"context": TEXT, "qas": qas}]}]})
    )
    return str(tmp_path / "set.json")


def test_speed_counts_only_kept_questions_and_quality_stands_beside_it(squad):
    def kept(*texts):
        return [
            [Question(text, answer_index=place, context_end=len(TEXT)) for place, text in enumerate(texts)]
        ]

    ours = Trial("ours", None, 1, 2, 1, 4, None, kept("When did the old ferry sink?", "Who built the dam?"))
    theirs = Trial("theirs", 2, 1, 10, 8, 2, 2e9, kept("Oslo?"))
    first, second = figures = figures_of(
        [ours, theirs], read_cases([squad], "squad", 5, 0, True), recognizer()
    )
    assert (first["rouge_l"], first["unfaithful"], second["rouge_l"], second["unfaithful"]) == (100, 0, 0, 1)
    assert (second["speed_up"], second["generation_speed_up"]) == (10, 16)
    assert "10.0x" in table_of(figures)


@pytest.mark.models
def test_the_command_runs_the_baseline_beside_the_product(squad, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "spacy_qgen.research.benchmark.trial.apart", lambda function, *given: function(*given)
    )
    out = tmp_path / "figures.json"
    result = qgen("benchmark", squad, "--dataset", "squad", "--preset", "fast", "--baselines", 1, "-o", out)
    ours, theirs = json.loads(out.read_bytes())["systems"]
    assert result.exit_code == 0 and "flan-t5-small, 1 documents" in result.stdout
    assert theirs["prompts"] == 2 and all(each["kept"] and each["rouge_l"] > 30 for each in (ours, theirs))


@pytest.mark.models
def test_the_chat_writer_is_timed_on_the_same_prompts_in_plain_transformers(squad, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "spacy_qgen.research.benchmark.chat_trial.apart", lambda function, *given: function(*given)
    )
    out, model = tmp_path / "figures.json", "HuggingFaceTB/SmolLM2-135M-Instruct"
    options = ("--writer", "chat", "--model", model, "--precision", "float32", "--no-verify", "-o", out)
    assert qgen("benchmark", squad, "--dataset", "squad", *options).exit_code == 0
    ours, theirs = json.loads(out.read_bytes())["systems"]
    assert (ours["system"], theirs["system"]) == ("spacy-qgen", "transformers, float32")
    assert ours["prompts"] >= 2 and theirs["prompts"] >= 2 and theirs["generation_speed_up"] > 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--preset", "turbo"], "Unknown preset"),
        (["--preset", "fast", "--model", "x"], "only one of the two"),
        (["--dataset", "x"], "Unknown data set"),
        (["--writer", "poet"], "Unknown writer"),
        (["--gguf", "a.gguf"], "go with --writer chat"),
        (["--writer", "chat", "--gguf", "a.gguf"], "no such file"),
        (["--writer", "chat", "--precision", "int3"], "Unknown precision"),
    ],
)
def test_wrong_options(squad, options, cause):
    result = qgen("benchmark", squad, *options)
    assert result.exit_code == 2 and cause in result.stderr


def test_the_search_for_a_batch_size_goes_past_one_slower_size(monkeypatch):
    seconds_each, clock, tried = {1: 3, 2: 4, 4: 2, 8: 5, 16: 5}, [0], []
    system = object.__new__(baseline.Baseline)
    system._batch_size, system._device = 1, "cpu"
    system._wanted = lambda documents: [(0, Request("A passage."), "", None)] * 64

    def generate(requests, device):
        tried.append(system._batch_size)
        clock[0] += len(requests) * seconds_each[system._batch_size]

    system.generate = generate
    monkeypatch.setattr(baseline, "time", SimpleNamespace(perf_counter=lambda: clock[0]))
    assert (system.best_batch_size([]), max(tried)) == (4, 16)
