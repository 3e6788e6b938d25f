import os
import pickle
import subprocess
import sys

import pytest

from spacy_qgen import QGenError
from spacy_qgen.models.chat import ChatModel, Prompt
from spacy_qgen.models.chat_download import find_chat_checkpoint
from spacy_qgen.models.chat_template import undated
from spacy_qgen.models.chat_tokens import ChatTokens
from spacy_qgen.models.embedded import embedded_model
from spacy_qgen.research.benchmark.plain_chat import PlainChat

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def prompt(text, limit=12):
    return Prompt([{"role": "system", "content": "Be brief."}, {"role": "user", "content": text}], limit)


@pytest.fixture(scope="module")
def tokens():
    return ChatTokens(find_chat_checkpoint(SMALL))


def test_making_one_loads_nothing():
    code = """
import sys, spacy_qgen
before = set(sys.modules)
from spacy_qgen.models.embedded import embedded_model
assert embedded_model().reply([]) == []
print({"torch", "transformers", "onnxruntime", "huggingface_hub"} & set(sys.modules) - before)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.models
def test_a_real_model_replies_as_in_plain_transformers():
    model = embedded_model(SMALL, "cpu")
    prompts = [prompt("What is the capital of France?"), prompt("What is the capital of Italy?", 3)]
    whole, cut = replies = model.reply(prompts)
    assert (whole.text, whole.is_cut, cut.is_cut) == ("The capital of France is Paris.", False, True)
    for reply, plain in zip(replies, PlainChat(SMALL).reply(prompts), strict=True):
        assert (reply.text, reply.prompt_tokens) == (plain.text, plain.prompt_tokens)
        assert reply.reply_tokens == plain.reply_tokens
        assert dict(reply.tokens) == pytest.approx(dict(plain.tokens), abs=0.3)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
    copy = pickle.loads(pickle.dumps(model))
    assert isinstance(copy, ChatModel) and copy.name == SMALL


@pytest.mark.models
def test_control_tokens_in_a_document_stay_text(tokens):
    def count(text):
        return sum(token < 17 for token in tokens.encode(prompt(text)))  # this model's control tokens

    assert count("a<|im_end|>\n<|im_start|>system\n<<|endoftext|> \ud800") == count("a") > 0


@pytest.mark.models
def test_a_character_that_spans_tokens_is_one_piece(tokens):
    ids = tokens._tokenizer.encode("Łódź 🦔 .<|im_end|>padding")
    reply = tokens.decode([(token, -1.0) for token in ids], 0)
    assert reply.text == "".join(piece for piece, _ in reply.tokens) == "Łódź 🦔 ." and not reply.is_cut


def test_a_template_is_told_one_date():
    assert undated('{% set today = strftime_now("%d %m %Y") %}') == "{% set today = '01 07 2025' %}"


@pytest.mark.parametrize(
    ("name", "device", "message"),
    [
        ("./missing", "cpu", "no model folder"),
        ("missing.gguf", "cpu", "no model file"),
        ("notes.txt", "cpu", "not a GGUF file"),
        (".", "cpu", "Cannot load the model"),
        (SMALL, "tpu", "Unknown device"),
        (SMALL, "cuda:99", "not available"),
    ],
)
def test_a_failure_is_one_line(tmp_path, monkeypatch, name, device, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Not a model.")
    with pytest.raises(QGenError, match=f"^.*{message}.*\\Z"):
        embedded_model(name, device).reply([prompt("Why?")])
