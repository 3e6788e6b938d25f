"""The entailment model against `transformers`, on small random models."""

import pickle
import runpy
import string
import sys

import pytest
import torch
import transformers

from spacy_qgen.errors import QGenError
from spacy_qgen.models import entailment
from spacy_qgen.models.entailment import Entailment

MARKERS = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]"]
LABELS = ["CONTRADICTION", "NEUTRAL", "ENTAILMENT"]
V3 = {
    "relative_attention": True, "pos_att_type": "p2c|c2p", "share_att_key": True, "position_buckets": 16,
    "max_relative_positions": 40, "norm_rel_ebd": "layer_norm", "position_biased_input": False,
}  # fmt: skip
PAIRS = [
    ("Cats purr.", "Cats bark."),
    ("Water enters the cell, which swells and may burst. " * 3, "The cell shrinks."),
    ("The keeper left in May.", "Someone left before the summer began."),
    ("A", "B"),
    ("No hypothesis follows.", ""),
    ("", ""),
]


def save_model(folder, kind="deberta-v2", labels=LABELS, head="ForSequenceClassification", **options):
    """Returns what `transformers` makes of a pair."""
    letters = [(letter, -5.0) for letter in "▁[].," + string.ascii_letters]
    tokenizer = transformers.DebertaV2Tokenizer([(marker, 0.0) for marker in MARKERS] + letters)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
    options = (V3 if kind == "deberta-v2" else {}) | sizes | options
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), id2label=dict(enumerate(labels)), initializer_range=0.15, **options
    )
    torch.manual_seed(0)
    model = getattr(transformers, f"AutoModel{head}").from_config(config).eval().requires_grad_(False)
    for name, weight in model.named_parameters():
        if "Norm" in name or "bias" in name:  # they start at 1 and 0, where leaving them out would not show
            weight += torch.randn_like(weight) * 0.2
    model.half().save_pretrained(folder)
    model.float()

    def expected(premise, hypothesis):
        tokens = tokenizer([premise], [hypothesis], return_tensors="pt")
        return model(**tokens).logits[0].softmax(0)[[2, 0]]

    return expected


def worst_error(folder, expected, device="cpu"):
    """In log-probabilities, where a small one counts too."""
    found = torch.tensor(Entailment(str(folder), device).judge(PAIRS))
    return (found.log() - torch.stack([expected(*pair) for pair in PAIRS]).log()).abs().max()


@pytest.fixture
def model(tmp_path, empty_cache):
    save_model(tmp_path / "model")
    return Entailment(str(tmp_path / "model"), "cpu")


@pytest.mark.parametrize(
    "options",
    [{}, {"conv_kernel_size": 3, "conv_act": "gelu"}, {"position_buckets": -1, "norm_rel_ebd": "none"}],
    ids=["v3", "v2", "no buckets"],
)
def test_deberta_in_integers_judges_as_transformers_does(tmp_path, empty_cache, caplog, options):
    assert worst_error(tmp_path, save_model(tmp_path, **options)) < 0.1
    Entailment(str(tmp_path), "cpu").judge(PAIRS[:1])
    (line,) = caplog.messages
    assert line.startswith("Converting")


@pytest.mark.parametrize(
    "options",
    [
        {"kind": "bert"},
        {"position_biased_input": True},
        {"type_vocab_size": 2},
        {"share_att_key": False},
        {"pos_att_type": "c2p"},
        {"relative_attention": False},
        {"embedding_size": 32},
        {"hidden_act": "relu"},
    ],
    ids=str,
)
def test_any_other_model_runs_in_pytorch(tmp_path, empty_cache, options):
    assert worst_error(tmp_path, save_model(tmp_path, **options)) < 1e-4


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_it_runs_on_a_gpu(tmp_path, empty_cache):
    assert worst_error(tmp_path, save_model(tmp_path), "cuda") < 1e-3


def test_a_full_gpu_is_left_alone(model, monkeypatch, caplog):
    expected = model.judge(PAIRS)
    monkeypatch.setattr(entailment, "resolve_device", lambda device: "cuda:0")
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda place: (10**8, 10**10))
    assert Entailment(model.name).judge(PAIRS) == expected
    assert "so it runs on the CPU" in caplog.text


def test_it_runs_in_pytorch_if_the_cache_cannot_be_written(tmp_path, empty_cache, monkeypatch, caplog):
    def refuse(*args):
        raise OSError("No space left on device")

    monkeypatch.setattr("onnx.save", refuse)
    assert worst_error(tmp_path, save_model(tmp_path)) < 1e-4
    assert "cannot be converted to int8: No space left" in caplog.text


def test_a_result_depends_on_its_pair_alone_and_survives_pickling(model):
    together = model.judge(PAIRS)
    assert len(set(together)) == len(PAIRS)
    copy = pickle.loads(pickle.dumps(model))
    assert [copy.judge([pair])[0] for pair in PAIRS[::-1]] == together[::-1]


def test_the_longer_text_of_an_overlong_pair_is_cut(model):
    # Each letter is a token, as are the three markers and the start of each text.
    whole, cut, shorter = model.judge([("a" * length, "bc") for length in (505, 3000, 504)])
    assert whole == cut != shorter
    assert model.judge([("bc", "a" * 3000)]) == model.judge([("bc", "a" * 505)])


def test_a_marker_in_a_document_stays_text(model, tmp_path):
    tokenizer = entailment._tokenizer(tmp_path / "model")
    text = "a [SEP] b[CLS][PAD] [MASK] [UNK] [c]"
    pieces = tokenizer.convert_ids_to_tokens(tokenizer(text, text)["input_ids"])
    letters = list(f" {text}".replace(" ", "▁"))
    assert pieces == ["[CLS]", *letters, "[SEP]", *letters, "[SEP]"]


@pytest.mark.parametrize(
    "options, device, message",
    [
        ({"labels": ["entailment", "not_entailment"]}, "cpu", "contradiction, but has entailment, not_ent"),
        ({"labels": ["LABEL_0", "LABEL_1", "LABEL_2"]}, "cpu", "needs the labels entailment and contra"),
        ({"head": ""}, "cpu", "not trained for entailment"),
        ({}, "tpu", "Unknown device"),
        ({}, "cuda:99", "not available"),
        ({"kind": "bert", "max_position_embeddings": 8}, "cpu", "failed: "),
    ],
)
def test_a_failure_is_one_line(tmp_path, empty_cache, options, device, message):
    save_model(tmp_path, **options)
    with pytest.raises(QGenError, match=f"^.*{message}.*\\Z"):
        Entailment(str(tmp_path), device).judge(PAIRS)


def test_nothing_is_loaded_before_the_first_pair(monkeypatch):
    for name in ("torch", "transformers", "tokenizers", "spacy_qgen.models.onnx_deberta"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, entailment.__name__)
    assert runpy.run_module(entailment.__name__)["Entailment"]("./missing").judge([]) == []


@pytest.mark.parametrize("options", [{}, {"position_biased_input": True}], ids=["integers", "pytorch"])
def test_the_question_and_the_answer_are_read_apart(tmp_path, empty_cache, options):
    save_model(tmp_path, **options)
    tokens = transformers.AutoTokenizer.from_pretrained(tmp_path)(
        "Cats purr.", "Who. Cat.", return_tensors="pt"
    )
    network = transformers.AutoModel.from_pretrained(tmp_path, dtype=torch.float32).requires_grad_(False)
    states = network(**tokens).last_hidden_state[0]  # each word is a space and its letters
    expected = torch.cat([states[-11:-6].mean(0), states[-6:].mean(0)])
    model = Entailment(str(tmp_path), "cpu")
    found, overlong = model.read([("Cats purr.", "Who.", "Cat"), ("a", "b", "c" * 3000)])
    assert (torch.from_numpy(found) - expected).abs().max() < 0.1
    assert torch.from_numpy(overlong).isfinite().all()
