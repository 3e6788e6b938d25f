"""Making the adapter's examples, training it, and merging it."""

import gzip
import json
import random
from unittest.mock import Mock

import pytest
import torch
from safetensors.torch import load_file
from support import write_jsonl
from tiny import save_base
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from scripts import adapter_examples, adapter_sources, train_adapter
from scripts.adapter_sources import Entry
from spacy_qgen.models.seq2seq.adapter import merge
from spacy_qgen.models.seq2seq.convert import converted

PASSAGE = "Mara Quill built the dam in 1931. The ferry sank because a storm tore it loose."
GOOD = [Entry("Why did the ferry sink?", 49, 78), Entry("Who built the dam?", 0, 10)]
ROWS = [{"prompt": f"Write {n} questions. {PASSAGE}", "reply": "Who built it? | Mara"} for n in range(48)]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return save_base("t5", [PASSAGE], tmp_path_factory.mktemp("base"))


def train(base, folder, *more):
    folder.mkdir(exist_ok=True)
    examples, output = write_jsonl(folder / "examples.jsonl", ROWS), folder / "adapter.safetensors"
    train_adapter.main([str(examples), str(output), "--model", str(base), "--device", "cpu", *more])
    return output


def test_a_run_that_is_out_of_time_goes_on_to_the_same_adapter(base, tmp_path, monkeypatch):
    monkeypatch.setattr(train_adapter, "_SAVE_EVERY", 4)
    assert not train(base, tmp_path / "broken", "--minutes", "0").exists()
    resumed = train(base, tmp_path / "broken", "--minutes", "0")
    assert resumed.read_bytes() == train(base, tmp_path / "whole").read_bytes()


def test_the_merged_model_is_the_one_that_was_trained(base, tmp_path):
    trained, merged = (AutoModelForSeq2SeqLM.from_pretrained(base) for _ in range(2))
    encode = AutoTokenizer.from_pretrained(base).encode
    examples = [(encode(row["prompt"]), encode(row["reply"])) for row in ROWS]
    adapter = train_adapter.adapter_for(trained)
    train_adapter.train(trained, adapter, examples, tmp_path / "state.pt", 60)
    adapter.save(tmp_path / "adapter.safetensors")
    with torch.no_grad():
        before = train_adapter.loss_of(merged, examples).item()
        merge(merged, tmp_path / "adapter.safetensors")
        after, wanted = (train_adapter.loss_of(each, examples).item() for each in (merged, trained))
    assert after == pytest.approx(wanted, abs=0.01) and after < before - 0.05


def test_a_read_only_cache_costs_a_conversion_for_each_run(base, tmp_path, empty_cache, monkeypatch, caplog):
    adapter, plain = train(base, tmp_path), converted(str(base))
    monkeypatch.setattr("spacy_qgen.models.int8.FileLock", Mock(side_effect=PermissionError("read-only")))
    merged = converted(str(base), adapter)
    assert (merged / "model.bin").read_bytes() != (plain / "model.bin").read_bytes()
    assert empty_cache not in merged.parents and "cannot be written" in caplog.text


def test_a_second_stage_goes_on_from_the_first(base, tmp_path):
    first = train(base, tmp_path / "first")
    second = train(base, tmp_path / "second", "--start", str(first))
    encode = AutoTokenizer.from_pretrained(base).encode
    losses = []
    for adapter in (first, second):
        merge(model := AutoModelForSeq2SeqLM.from_pretrained(base), adapter)
        losses.append(train_adapter.loss_of(model, [(encode(ROWS[0]["prompt"]), encode(ROWS[0]["reply"]))]))
    assert losses[1] < losses[0] - 0.01


def test_a_stage_can_end_halfway_back_to_its_start(base, tmp_path):
    start = ["--start", str(first := train(base, tmp_path / "first"))]
    files = (
        first,
        train(base, tmp_path / "whole", *start),
        train(base, tmp_path / "half", *start, "--halfway"),
    )
    before, after, half = map(load_file, files)
    assert all(torch.allclose(half[key], (before[key] + after[key]) / 2, atol=2e-4) for key in half)


def placed(*entries):
    return adapter_examples.placed([(PASSAGE, list(entries))], random.Random(0))


@pytest.mark.parametrize(
    "question",
    [
        "Who built the dam in Oslo?",
        "Who built this?",
        "Which dam did Mara Quill build?",
        "Who erected the dam?",
    ],
)
def test_a_pair_that_the_checks_reject_or_that_rewords_its_text_is_not_learnt(question):
    (example,) = adapter_examples.to_write(placed(GOOD[1], Entry(question, 0, 10)), random.Random(0))
    assert example.prompt.endswith("sentence: Mara Quill built the dam in 1931.")
    assert example.reply == "Mara Quill | Who built the dam?"


@pytest.mark.parametrize(("label", "reply"), [("accept", "yes good"), ("vague", "yes poor"), ("wrong", "no")])
def test_a_pair_that_passes_the_rules_is_judged_by_its_label(label, reply):
    entries = [Entry(question, 0, 10, label) for question in ("Who built the dam?", "Who built this?")]
    (example,) = adapter_examples.to_judge(placed(*entries))
    assert "Who built the dam? Answer: Mara Quill" in example.prompt and example.reply == reply


def test_written_questions_find_their_passage_or_are_counted_as_left_out(tmp_path, monkeypatch, capsys):
    (tmp_path / "openstax/tune").mkdir(parents=True)
    (tmp_path / "openstax/tune/dams.md").write_text("# Dams\n\n" + PASSAGE.replace("dam", "**dam**"))
    rows = [
        {"source": "openstax", "passage": adapter_sources.digest(PASSAGE), "questions": GOOD},
        {"source": "squad", "passage": "0123456789", "questions": GOOD},
    ]
    (tmp_path / "written.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    monkeypatch.setattr(adapter_sources, "WRITTEN", tmp_path / "written.gz")
    assert list(adapter_sources.written(tmp_path)) == [(PASSAGE, GOOD)]
    assert "Left out 1 passages of the source squad" in capsys.readouterr().err
