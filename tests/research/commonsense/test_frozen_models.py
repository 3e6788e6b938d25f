import math

import pytest
import torch
from support import TEXT
from tiny import save_base
from transformers import AutoModel, AutoTokenizer

from spacy_qgen import QGenError, Request
from spacy_qgen.research.commonsense.beams import Beams
from spacy_qgen.research.commonsense.cache import Cache
from spacy_qgen.research.commonsense.decoder import Decoder
from spacy_qgen.research.commonsense.encoder import Encoder
from spacy_qgen.research.commonsense.steering import Prefix, Shift, Steering

PROMPTS = ["The old ferry sank in 1931. A storm had torn it loose.", "A dam."]


@pytest.fixture(scope="module", params=["t5", "bart", "pegasus", "gpt2"])
def decoder(request, tmp_path_factory):
    return Decoder(str(save_base(request.param, [TEXT], tmp_path_factory.mktemp(request.param))))


def memory_of(decoder):
    return decoder.read(PROMPTS) if decoder.sees_passage else []


def test_unsteered_losses_are_the_model_s_own(decoder):
    targets = [[*decoder.encode(text), decoder.end] for text in ("Why?", "Who built the dam?")]
    expected = []
    for prompt, target in zip(PROMPTS, targets, strict=True):
        ids = torch.tensor([[*decoder._start, *target]])
        if decoder.sees_passage:
            source = decoder.tokenizer(prompt, return_tensors="pt").input_ids
            logits = decoder.model(source, decoder_input_ids=ids).logits
        else:
            logits = decoder.model(ids).logits
        expected.append(-logits[0, -len(target) - 1 : -1].log_softmax(1)[range(len(target)), target].sum())
    for steering in (Steering(), Shift(2, decoder.shape)(torch.ones(2, 2))):
        assert torch.allclose(
            decoder.losses(steering, memory_of(decoder), targets), torch.stack(expected), atol=1e-3
        )


@pytest.mark.parametrize("has_prefix", [True, False])
def test_a_row_is_written_as_it_is_alone_while_others_finish(decoder, has_prefix, monkeypatch):
    torch.manual_seed(0)
    steer = Prefix(2, 3, 8, decoder.shape) if has_prefix else Shift(2, decoder.shape)
    torch.nn.init.normal_(steer.output.weight)
    latents, chances, memory = torch.randn(6, 2), torch.rand(6, 8), memory_of(decoder) * 3

    def write(rows):
        return decoder.write(steer(latents[rows]), memory[rows], 5.0, chances[rows])

    run, sizes = decoder._run, []

    def ending_by_turns(ids, steering, state):
        # The second token ends the first two rows of the six.
        logits = run(ids, steering, state)
        if steering.prefix is None and steering.shift is None and not sizes:
            assert len(ids) == len(PROMPTS)  # each passage is projected once
            return logits
        sizes.append(len(ids))
        logits[:, -1, decoder.end] = -1e4
        if sizes == [6, 6]:
            logits[:2, -1, decoder.end] = 1e4
        return logits

    monkeypatch.setattr(decoder, "_run", ending_by_turns)
    together = write(slice(6))
    assert sizes == [6, 6, *[4] * 6] and [len(ids) for ids, _ in together] == [2, 2, 8, 8, 8, 8]
    for row in range(2, 6):
        ((ids, score),) = write(slice(row, row + 1))
        assert together[row] == (ids, pytest.approx(score, rel=1e-3))


@pytest.mark.parametrize("has_prefix", [True, False])
def test_rows_keep_their_losses_when_grouped_by_length(decoder, has_prefix, monkeypatch):
    torch.manual_seed(0)
    steer = Prefix(2, 3, 8, decoder.shape) if has_prefix else Shift(2, decoder.shape)
    torch.nn.init.normal_(steer.output.weight)
    arguments = steer(torch.randn(4, 2)), memory_of(decoder) * 2, [[5] * 6, [6] * 2, [7] * 9, [8] * 3]
    monkeypatch.setattr("spacy_qgen.research.commonsense.decoder._CPU_TOKENS", 8)
    assert torch.allclose(decoder.losses(*arguments), decoder._losses(*arguments), rtol=1e-4)


def test_writing_under_a_prefix_scores_as_training_does(decoder):
    prefix = Prefix(2, 3, 8, decoder.shape)
    torch.nn.init.normal_(prefix.output.weight)
    steering, memory = prefix(torch.eye(2)), memory_of(decoder)
    written = decoder.write(steering, memory, 1.0, torch.rand(2, 6))
    ids = [own for own, _ in written]
    losses = decoder.losses(steering, memory, ids)
    assert losses.tolist() == pytest.approx([-score * len(own) for own, score in written], rel=1e-4)
    assert not torch.allclose(losses, decoder.losses(prefix(-torch.eye(2)), memory, ids))
    losses.sum().backward()
    assert prefix.places.grad.any() and all(each.grad is None for each in decoder.model.parameters())


def test_a_long_passage_is_cut_and_its_answer_is_not(tmp_path):
    encoder = Encoder(str(save_base("roberta", [TEXT], tmp_path)), Cache())
    requests = [
        Request(TEXT * times, free_answer=answer) for times, answer in [(40, "Ice"), (50, "Ice"), (40, "Oil")]
    ]
    ice, longer, oil = encoder.contexts(requests, "cpu")
    assert torch.equal(ice, longer) and not torch.allclose(ice, oil, atol=0.01)


def test_the_encoder_s_means_are_those_of_transformers(tmp_path):
    folder = save_base("roberta", [TEXT], tmp_path)
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    encoder = Encoder(str(folder), Cache())
    found = encoder.contexts([Request(PROMPTS[0], free_answer="Wind"), Request("A dam.", (2, 5))], "cpu")
    states = model(**tokenizer("A dam.</s> dam", return_tensors="pt")).last_hidden_state[0]
    answer = len(tokenizer.encode(" dam", add_special_tokens=False)) + 1
    assert torch.allclose(found[1], torch.cat([states.mean(0), states[-answer:].mean(0)]), atol=0.01)
    assert encoder.words([], "cpu").shape == (0, 16)
    with pytest.raises(QGenError, match="neither GPT-2 nor"):
        Decoder(str(folder))


@pytest.mark.parametrize("has_prefix", [True, False])
def test_beam_search_finds_what_a_search_without_a_cache_finds(decoder, has_prefix, monkeypatch):
    torch.manual_seed(0)
    steer = Prefix(2, 3, 8, decoder.shape) if has_prefix else Shift(2, decoder.shape)
    torch.nn.init.normal_(steer.output.weight)
    steering, memory, run = steer(torch.randn(2, 2)), memory_of(decoder), decoder._run

    def ending(*arguments):
        """After some tokens the end is as likely as any, so that the rows finish at different steps."""
        logits = run(*arguments)
        may_end = logits.argmax(2) % 3 == 0
        logits[..., decoder.end] = logits.amax(2) - torch.where(may_end, -0.1, 0.05)
        return logits

    monkeypatch.setattr(decoder, "_run", ending)
    for row, found in enumerate(decoder.search(steering, memory, 2, 3, 12)):
        own, beams, tokens = steering.of([row] * 3), Beams(3, decoder.end), [decoder._start] * 3
        while not beams.is_done and len(tokens[0]) < len(decoder._start) + 12:
            logits = ending(torch.tensor(tokens), own, decoder._state(own, memory[row : row + 1] * 3))
            moves = beams.advance(logits[:, -1].log_softmax(1))
            tokens = [[*tokens[parent], token] for parent, token in moves]
        assert found == [(ids, pytest.approx(score, rel=1e-3)) for ids, score in beams.best()]


def test_beams_keep_a_second_choice_that_ends_better():
    beams = Beams(2, end=0)
    assert beams.advance(torch.tensor([[0.01, 0.5, 0.4, 0.09]] * 2).log()) == [(0, 1), (0, 2)]
    beams.advance(torch.tensor([[0.4, 0.2, 0.2, 0.2], [0.9, 0.05, 0.03, 0.02]]).log())
    assert beams.is_done
    assert beams.best() == [
        ([2, 0], pytest.approx(math.log(0.6))),
        ([1, 0], pytest.approx(math.log(0.2) / 2)),
    ]
