"""Tiny checkpoints of each architecture, trained here through the Thinc model. Nothing is downloaded."""

import pytest
import torch
import transformers
from tiny import random_model
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from spacy_qgen.models.seq2seq.wrapped import build_model

LESSONS = {
    "<hl> Mara <hl> built the dam in 1931 .": "Who built the dam ?",
    "Mara built the dam in <hl> 1931 <hl> .": "When did Mara build the dam ?",
}


def tokenizer_for(kind):
    words = sorted(
        {word for pair in LESSONS.items() for word in " ".join(pair).split()} | {"generate", "question", ":"}
    )
    vocabulary = {word: place for place, word in enumerate(["<pad>", "</s>", "<unk>", "<s>", *words])}
    core = Tokenizer(models.WordPiece(vocabulary, unk_token="<unk>"))
    core.pre_tokenizer, core.decoder = pre_tokenizers.Whitespace(), decoders.WordPiece(cleanup=False)
    frame = "<s> $A </s>" if kind == "bart" else "$A </s>"
    core.post_processor = processors.TemplateProcessing(
        single=frame, special_tokens=[("</s>", 1), ("<s>", 3)]
    )
    special = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>", "bos_token": "<s>"}
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, extra_special_tokens=["<hl>"], **special
    )


def teach(folder, tokenizer, prefix):
    model = build_model(str(folder)).initialize()
    module = model.layers[0].shims[0]._model
    optimizer = torch.optim.Adam(module.parameters(), lr=3e-3)
    sides = ([prefix + prompt for prompt in LESSONS], list(LESSONS.values()))
    batch = tuple(tokenizer(side, padding=True, return_tensors="np").input_ids for side in sides)
    truth = torch.nn.functional.one_hot(torch.tensor(batch[1]), len(tokenizer)).numpy()
    for _ in range(250):
        logits, backprop = model.begin_update(batch)
        backprop((model.ops.softmax(logits) - truth).astype("float32"))
        optimizer.step()
        optimizer.zero_grad()
    return module


@pytest.fixture(scope="session", params=["t5", "bart", "pegasus"])
def checkpoint(request, tmp_path_factory):
    kind = request.param
    torch.manual_seed(0)
    tokenizer, untrained, folder = (
        tokenizer_for(kind),
        tmp_path_factory.mktemp("random"),
        tmp_path_factory.mktemp(kind),
    )
    random_model(kind, len(tokenizer)).save_pretrained(untrained)
    teach(untrained, tokenizer, "generate question: " if kind == "t5" else "").save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
