import math

import pytest
import torch
from pytest import approx
from support import needs_gpu
from tiny import save_base
from transformers import AutoModelForCausalLM, AutoTokenizer

from spacy_qgen import Draft
from spacy_qgen.models.hub import LANGUAGE_MODEL, find_checkpoint
from spacy_qgen.research.evaluation.perplexity import Perplexity
from spacy_qgen.research.evaluation.similarity import Similarity

TEXTS = ["Why is the sky blue?", "Why is the sky", "Why is the sea blue?", "Blue sky the is why?", "Why"]
devices = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])


def one_by_one(folder, texts):
    """By the model's own loss, with no sharing between the texts."""
    model, tokenizer = AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    rows = (
        torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(t, add_special_tokens=False)]])
        for t in texts
    )
    with torch.no_grad():
        return [math.exp(model(row, labels=row).loss) for row in rows]


@devices
def test_sharing_prefixes_changes_no_perplexity(tmp_path, device):
    folder = save_base("gpt2", TEXTS, tmp_path)
    texts = [*TEXTS, TEXTS[0], *(f"{n} {text}" for n in range(30) for text in TEXTS)]  # more than one group
    assert Perplexity(str(folder), device)(texts) == approx(one_by_one(folder, texts), rel=1e-3)


@pytest.mark.models
def test_gpt2_prefers_fluent_drafts_and_never_an_empty_one():
    perplexity = Perplexity(LANGUAGE_MODEL, "cpu")
    assert perplexity(TEXTS) == approx(one_by_one(find_checkpoint(LANGUAGE_MODEL), TEXTS), rel=1e-3)
    fluent, jumbled, empty = perplexity.rank([Draft(TEXTS[0]), Draft(TEXTS[3]), Draft("")], None)
    assert fluent > jumbled > empty


@devices
@pytest.mark.models
def test_cosine_agrees_with_the_sentence_transformers_library(device):
    others = ["Why is the sky blue?", "What gives the daytime sky its colour?", "Who built the dam?"]
    assert Similarity(device)([TEXTS[0]] * 3, others) == approx([1.0, 0.7501, 0.1507], abs=1e-3)
