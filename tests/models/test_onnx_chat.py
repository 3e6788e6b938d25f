"""The integer runtime against `transformers`, on small random models."""

import string

import pytest
import torch
from support import needs_gpu
from tokenizers import Tokenizer, decoders, models
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from spacy_qgen.models import onnx_chat
from spacy_qgen.models.chat import Prompt, Reply
from spacy_qgen.models.chat_tokens import ChatTokens
from spacy_qgen.models.embedded import embedded_model

LETTERS = ["<end>", *string.ascii_letters, *" :<>?"]
TEMPLATE = "{% for m in messages %}{{ m.role }}:{{ m.content }}<end>{% endfor %}"
TEMPLATE += "{% if add_generation_prompt %}assistant:{% endif %}"
LONG_ROPE = {"rope_type": "llama3", "rope_theta": 1e4, "factor": 8.0, "original_max_position_embeddings": 32}
ARCHITECTURES = {
    "smollm3": {"no_rope_layers": [1, 0]},
    "llama": {"rope_parameters": {**LONG_ROPE, "low_freq_factor": 1.0, "high_freq_factor": 4.0}},
    "granite": {
        "embedding_multiplier": 3.0, "residual_multiplier": 0.5, "attention_multiplier": 0.1,
        "logits_scaling": 2.0,
    },
    "qwen2": {},
    "qwen3": {"head_dim": 32},
}  # fmt: skip


def save_model(folder, kind="smollm3"):
    tokenizer = Tokenizer(models.BPE({letter: n for n, letter in enumerate(LETTERS)}, []))
    tokenizer.decoder = decoders.Fuse()
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token="<end>", chat_template=TEMPLATE
    ).save_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 1056, "num_hidden_layers": 2}
    sizes |= {"num_attention_heads": 4, "num_key_value_heads": 2, "max_position_embeddings": 512}
    ids = {"vocab_size": len(LETTERS), "bos_token_id": None, "eos_token_id": 0, "pad_token_id": 0}
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(
        AutoConfig.for_model(kind, **sizes, **ids, **ARCHITECTURES.get(kind, {}), initializer_range=0.12)
    )
    for name, weight in model.named_parameters():
        if "norm" in name or "bias" in name:  # they start at 1 and 0, where leaving them out would not show
            weight.data += torch.randn_like(weight) * 0.3
    model.save_pretrained(folder)
    return model.eval()


def prompt(text, limit=20, system="Be brief"):
    return Prompt([{"role": "system", "content": system}, {"role": "user", "content": text}], limit)


PROMPTS = [
    prompt("Why?"),
    prompt("What is it made of? " * 15, 40),
    prompt("Who?", 1, system="Check it"),
    prompt("Where is it?", 5),
    Prompt([{"role": "user", "content": "No prefix"}], 8),
]


@pytest.fixture
def model(tmp_path, empty_cache):
    save_model(tmp_path / "model")
    return embedded_model(str(tmp_path / "model"), "cpu")


@pytest.fixture
def tokens_read(monkeypatch):
    counts, run = [], onnx_chat.OnnxChat._run

    def counting(self, ids, *rest):
        counts.append(len(ids) * len(ids[0]))
        return run(self, ids, *rest)

    monkeypatch.setattr(onnx_chat.OnnxChat, "_run", counting)
    return counts


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_it_scores_tokens_as_transformers_does(tmp_path, empty_cache, caplog, kind):
    original, tokens = save_model(tmp_path, kind), ChatTokens(tmp_path)
    errors = []
    for asked, reply in zip(PROMPTS, embedded_model(str(tmp_path), "cpu").reply(PROMPTS), strict=True):
        ids, written = tokens.encode(asked), [LETTERS.index(piece) for piece, _ in reply.tokens]
        with torch.no_grad():
            expected = original(torch.tensor([ids + written])).logits[0, len(ids) - 1 :].log_softmax(1)
        for scores, token, (_, score) in zip(expected, written, reply.tokens, strict=False):
            errors.append(max(abs(scores[token] - score), scores.max() - scores[token]))
        assert reply.prompt_tokens == len(ids) and reply.is_cut == (len(written) == asked.max_tokens)
    assert len(errors) > 20 and sum(errors) / len(errors) < 0.06
    assert "Converting" in caplog.text


def test_a_reply_does_not_depend_on_its_batch(model, monkeypatch):
    together = [reply.text for reply in model.reply(PROMPTS)]
    assert [model.reply([asked])[0].text for asked in PROMPTS] == together
    monkeypatch.setattr(onnx_chat, "_BATCH_TOKENS", 100)
    assert [reply.text for reply in model.reply(PROMPTS[::-1])] == together[::-1]


def test_prefixes_are_read_once_until_they_must_make_room(model, tokens_read, monkeypatch):
    def cost(system):
        tokens_read.clear()
        model.reply([prompt("Why?", 1, system=system * 100)])
        return sum(tokens_read)

    monkeypatch.setattr(onnx_chat, "_PREFIX_TOKENS", 250)
    assert [cost(system) > 100 for system in "abacab"] == [True, True, False, True, False, True]


def test_a_prompt_that_is_too_long_costs_only_itself(model):
    long, short = model.reply([prompt("Why? " * 200), prompt("Why?")])
    assert long == Reply("") and short.text


def test_an_architecture_with_no_conversion_runs_all_the_same(tmp_path, caplog):
    save_model(tmp_path, "olmo2")
    model = embedded_model(str(tmp_path), "cpu")
    replies = model.reply(PROMPTS)
    assert [reply.text for reply in replies] == [model.reply([asked])[0].text for asked in PROMPTS]
    assert replies[0].tokens and "will be slow" in caplog.text


@needs_gpu
@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_on_a_gpu_a_padded_batch_gets_the_likeliest_tokens(tmp_path, empty_cache, device):
    plain, tokens = save_model(tmp_path / "model"), ChatTokens(tmp_path / "model")
    replies = embedded_model(str(tmp_path / "model"), device).reply(PROMPTS)
    assert not empty_cache.exists()  # nothing was converted for the CPU
    for asked, reply in zip(PROMPTS, replies, strict=True):
        ids, written = tokens.encode(asked), [LETTERS.index(each) for each in reply.text]
        scores = plain(torch.tensor([ids + written])).logits[0, len(ids) - 1 : -1].log_softmax(1)
        expected = scores[range(len(written)), written].tolist()
        assert [value for _, value in reply.tokens] == pytest.approx(expected, abs=0.15)
        assert scores.amax(1).tolist() == pytest.approx(expected, abs=0.15)
    assert any(each.text for each in replies)
