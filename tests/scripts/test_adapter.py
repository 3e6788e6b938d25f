"""Making the adapter's examples, training it, and merging it."""

import gzip
import json
import random
from unittest.mock import Mock

import pytest
import torch
from support import write_jsonl
from tiny import save_base
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from scripts import adapter_examples, adapter_sources, train_adapter
from scripts.adapter_sources import Pair
from spacy_qgen.models.seq2seq.adapter import merge
from spacy_qgen.models.seq2seq.convert import converted

PASSAGE = "Mara Quill built the dam in 1931. The ferry sank because a storm tore it loose."
GOOD = [Pair("Why did the ferry sink?", 49, 78, True), Pair("Who built the dam?", 0, 10)]
ROWS = [{"prompt": f"Write {n} questions. {PASSAGE}", "reply": "Who built it? | Mara"} for n in range(24)]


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


@pytest.mark.parametrize(
    "question", ["Who built the dam in Oslo?", "Who built this?", "Which dam did Mara Quill build?"]
)
def test_a_pair_that_the_checks_reject_is_not_learnt(question):
    assert adapter_examples.checked(PASSAGE, [*GOOD, Pair(question, 0, 10)]) == GOOD


def test_a_list_follows_the_text():
    example = next(adapter_examples.lists(PASSAGE, GOOD, random.Random(0)))
    assert example.prompt.endswith(f" questions. Passage: {PASSAGE}")
    assert example.reply.split(" | ") == [
        "Mara Quill",
        "Who built the dam?",
        "because a storm tore it loose",
        "Why did the ferry sink?",
    ]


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
