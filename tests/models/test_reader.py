from pathlib import Path
from unittest.mock import Mock

import pytest
import torch
import transformers
from support import TEXT, needs_gpu
from tiny import save_base

from spacy_qgen import QGenError
from spacy_qgen.models.reader import ExtractiveReader

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def checkpoint(tmp_path, request):
    base = save_base("roberta", [TEXT], tmp_path / "base")
    kind, padding = getattr(request, "param", ("bert", 0))
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), pad_token_id=padding, **sizes)
    transformers.AutoModelForQuestionAnswering.from_config(config).save_pretrained(tmp_path / "qa")
    tokenizer.save_pretrained(tmp_path / "qa")
    return str(tmp_path / "qa")


def logits(reader, device="cpu"):
    tokenizer, engine = reader._loaded.get(device)
    return torch.cat(engine([dict(tokenizer(text)) for text in (TEXT, "The dam.")]))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda:0", marks=needs_gpu)])
@pytest.mark.parametrize(
    ("checkpoint", "converts"),
    [(("bert", 0), True), (("roberta", 4), True), (("roberta", 0), False)],
    indirect=["checkpoint"],
)
def test_each_engine_gives_the_logits_of_pytorch(checkpoint, converts, device, empty_cache):
    fast, plain = (
        logits(ExtractiveReader(checkpoint), device),
        logits(ExtractiveReader(checkpoint, int8=False)),
    )
    assert (fast - plain).abs().max() < 0.1 * plain.std()
    assert any(empty_cache.rglob("model.bin")) == (converts and device == "cpu")


def test_a_cache_that_cannot_be_written_leaves_pytorch(checkpoint, monkeypatch, caplog):
    monkeypatch.setattr("spacy_qgen.models.int8.cached_assets_path", Mock(side_effect=PermissionError))
    assert torch.equal(logits(ExtractiveReader(checkpoint)), logits(ExtractiveReader(checkpoint, int8=False)))
    assert "slower" in caplog.text


def test_a_checkpoint_without_its_tokenizer_is_refused(checkpoint):
    for file in Path(checkpoint).glob("tokenizer*"):
        file.unlink()
    with pytest.raises(QGenError, match="tokenizer's files are missing"):
        ExtractiveReader(checkpoint).read([("Who?", TEXT)], "cpu")


def test_a_checkpoint_without_the_head_is_refused(checkpoint, tmp_path):
    with pytest.raises(QGenError, match="not trained for question answering"):
        ExtractiveReader(str(tmp_path / "base")).read([("Who?", TEXT)], "cpu")
