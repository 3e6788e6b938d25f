"""Score a generator's three drafts for each pair, as `qgen evaluate --decoding top` does, and test its z_u.

It shares the frozen features with training, which the command does not, since it never stores a user's text.
"""

import argparse
import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language
from spacy.util import minibatch

from spacy_qgen.pipeline.component import component_of
from spacy_qgen.pipeline.load import build
from spacy_qgen.research.evaluation.estimates import Estimate, mean
from spacy_qgen.research.evaluation.measures import Item, Judges, measure
from spacy_qgen.research.evaluation.predict import beams, top_beams
from spacy_qgen.research.training.commonsense import TrainableCommonsense
from spacy_qgen.research.training.pairs import Pair, read_pairs

OUTPUTS = 3
_BATCH = 16


def scored(nlp: Language, pairs: Sequence[Pair]) -> list[dict[str, Any]]:
    """Each pair's outputs in turn, with their measures."""
    texts = top_beams(list(beams(nlp, pairs, OUTPUTS)), OUTPUTS)
    owners = [pair for pair in pairs for _ in range(OUTPUTS)]
    items = [Item(pair.text, pair.question, text) for pair, text in zip(owners, texts, strict=True)]
    return [
        {"id": pair.id, "prediction": text, **own}
        for pair, text, own in zip(owners, texts, measure(items, Judges(), outputs=OUTPUTS), strict=True)
    ]


@torch.no_grad()
def swap_losses(generator: TrainableCommonsense, pairs: Sequence[Pair]) -> dict[str, Estimate]:
    """A reference question's negative log-likelihood, and its rise under another passage's z_u."""
    pick, own, rises = random.Random(0).choice, [], []
    for some in minibatch(sorted(pairs, key=lambda pair: len(pair.text)), _BATCH):
        others = [pick([other for other in pairs if other.text != pair.text]) for pair in some]
        losses, swapped = (generator.objective(some, False, contents)[0] for contents in (None, others))
        own += losses.tolist()
        rises += (swapped - losses).tolist()
    return {"own": mean(own), "rise": mean(rises)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--pipeline", type=Path, help="a trained commonsense pipeline")
    source.add_argument("--model", help="a checkpoint to prompt untuned")
    parser.add_argument("--temperatures", type=float, nargs="+", default=[0.0])
    parser.add_argument("--device", required=True)
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    results = []
    for temperature in args.temperatures:
        if args.pipeline:
            settings = {"device": args.device, "model.device": args.device, "model.temperature": temperature}
            nlp = spacy.load(args.pipeline, config={f"components.qgen.{k}": v for k, v in settings.items()})
        else:
            nlp = build("auto", None, {"model": args.model, "device": args.device})
        generator = component_of(nlp).settings.generator
        if isinstance(generator, TrainableCommonsense):
            generator.cache.keep_in(generator.design.cache)
        for file in args.sets:
            pairs = list(read_pairs(file))
            result = {"set": file.stem, "temperature": temperature, "items": scored(nlp, pairs)}
            if isinstance(generator, TrainableCommonsense) and generator.design.latents:
                result["swap"] = swap_losses(generator, pairs)
            results.append(result)
    args.output.write_text(json.dumps({"results": results}), encoding="utf-8")


if __name__ == "__main__":
    main()
