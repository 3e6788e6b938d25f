"""Train the small writer's adapter for one pass. A run that is killed, or out of time, resumes."""

import argparse
import hashlib
import random
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import srsly
import torch
from spacy.util import minibatch
from transformers import AutoModelForSeq2SeqLM

from spacy_qgen.models.hub import GENERATOR, find_checkpoint, load_tokenizer, load_weights, quiet
from spacy_qgen.models.process import resolve_device
from spacy_qgen.models.seq2seq.adapter import Adapter

Example = tuple[list[int], list[int]]  # the ids of a prompt and of its reply
_RANK = 8
_ENCODER_BLOCKS = 6  # the last ones. No gradient then goes through the others, which saves time
_BATCH = 8
_MOST_BATCHES = 680  # about 45 minutes on 2 cores
_POOL = 1024  # examples that are sorted by length, so that a batch has little padding
_RATE = 1.5e-3
_WARM_UP = 0.04
_SAVE_EVERY = 20


def adapter_for(model: Any) -> Adapter:
    model.requires_grad_(False)
    tuned = set(torch.nn.ModuleList([model.encoder.block[-_ENCODER_BLOCKS:], model.decoder.block]).modules())
    layers = {
        n: each for n, each in model.named_modules() if each in tuned and isinstance(each, torch.nn.Linear)
    }
    return Adapter(layers, _RANK)


def batches_of(examples: Sequence[Example]) -> list[list[Example]]:
    def size(example: Example) -> tuple[int, int]:
        return (len(example[1]) + 4) // 8, len(example[0])

    batches = [b for pool in minibatch(examples, _POOL) for b in minibatch(sorted(pool, key=size), _BATCH)]
    random.Random(0).shuffle(batches)
    return batches[:_MOST_BATCHES]


def loss_of(model: Any, batch: Sequence[Example]) -> torch.Tensor:
    prompts, replies = (
        torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids in side], True, pad).to(model.device)
        for side, pad in zip(zip(*batch, strict=True), (model.config.pad_token_id, -100), strict=True)
    )
    mask = prompts != model.config.pad_token_id
    return model(input_ids=prompts, attention_mask=mask, labels=replies, use_cache=False).loss


def train(model: Any, adapter: Adapter, examples: Sequence[Example], state: Path, seconds: float) -> bool:
    """Whether the pass is complete."""
    batches, deadline = batches_of(examples), time.monotonic() + seconds
    optimizer = torch.optim.AdamW(adapter.parameters(), _RATE, weight_decay=0)
    step, losses = 0, []
    if state.exists():
        step, weights, moments = torch.load(state, model.device)
        adapter.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    while step < len(batches):
        done = (step + 0.5) / len(batches)
        optimizer.param_groups[0]["lr"] = _RATE * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        (loss := loss_of(model, batches[step])).backward()
        torch.nn.utils.clip_grad_norm_(adapter.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        step += 1
        if step % _SAVE_EVERY == 0 or step == len(batches):
            torch.save((step, adapter.state_dict(), optimizer.state_dict()), state.with_suffix(".partial"))
            state.with_suffix(".partial").replace(state)
            print(f"Step {step} of {len(batches)}: loss {fmean(losses[-_SAVE_EVERY:]):.3f}", flush=True)
            if time.monotonic() > deadline:
                break
    return step == len(batches)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("output", type=Path, help="written when the pass is complete")
    parser.add_argument("--model", default=GENERATOR)
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--halfway", action="store_true", help="end with the mean of --start and the result")
    parser.add_argument("--minutes", type=float, default=50, help="stop at the next checkpoint after these")
    parser.add_argument("--device", default="auto")
    args = parser.parse_args(arguments)
    if args.halfway and not args.start:
        parser.error("--halfway needs --start.")
    folder = find_checkpoint(args.model)
    with quiet():
        tokenizer, model = load_tokenizer(folder), load_weights(AutoModelForSeq2SeqLM, folder, "generation")
    rows = srsly.read_jsonl(args.examples)
    examples = [(tokenizer.encode(row["prompt"]), tokenizer.encode(row["reply"])) for row in rows]
    torch.manual_seed(0)
    device = resolve_device(args.device)
    adapter = adapter_for(model.float().to(device).eval()).to(device)  # one pass needs no dropout
    if args.start:
        adapter.load(args.start)
    start = args.start and args.start.read_bytes()
    run = hashlib.sha256(repr((args.model, examples, start)).encode()).hexdigest()[:12]
    if train(model, adapter, examples, args.examples.with_name(f"resume-{run}.pt"), 60 * args.minutes):
        args.output.parent.mkdir(parents=True, exist_ok=True)
        if args.halfway:
            adapter.load(args.start, 0.5)
        adapter.save(args.output)
        print(f"Wrote {args.output}")
    else:
        print("The time for one run is up. Run the same command again to go on.")


if __name__ == "__main__":
    main()
