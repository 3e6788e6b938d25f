"""Score a generator's drafts under one decoding, as `qgen evaluate --decoding top` does, or probe its parts.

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
from spacy_qgen.research.commonsense.design import Design
from spacy_qgen.research.commonsense.fitted_discriminator import FittedDiscriminator
from spacy_qgen.research.commonsense.network import Network
from spacy_qgen.research.commonsense.sampler import Commonsense, Inputs
from spacy_qgen.research.commonsense.steering import Steering
from spacy_qgen.research.evaluation.estimates import Estimate, mean
from spacy_qgen.research.evaluation.measures import Item, Judges, measure
from spacy_qgen.research.evaluation.predict import beams, top_beams
from spacy_qgen.research.training.commonsense import TrainableCommonsense
from spacy_qgen.research.training.pairs import Pair, read_pairs

OUTPUTS = 3
PROBE, GREEDY, BEAMS, LATENT = "probe", "greedy", "beams", "latent"
# Every system can decode in these ways. The last keeps a model's own settings, and samples z_e.
DECODINGS: dict[str, dict[str, float]] = {
    GREEDY: {"spread": 0.0},
    BEAMS: {"spread": 0.0, "beams": OUTPUTS},
    **{f"temperature_{value}": {"spread": 0.0, "temperature": value} for value in (0.3, 0.6)},
    LATENT: {},
}
_BATCH = 16


class _Unsteered(torch.nn.Module):
    def forward(self, latents: torch.Tensor) -> Steering:
        return Steering()


class Untuned(Commonsense):
    """The frozen decoder alone, with the same prompt, precision and search as under a prefix."""

    is_ready = True

    def _new_network(self, device: str) -> Network:
        network = super()._new_network(device)
        network.add_module("steer", _Unsteered())
        return network


@spacy.registry.misc("spacy-qgen.study.Untuned")
def make_untuned(settings: dict[str, Any]) -> Untuned:
    return Untuned(Design(latents=False, adversarial=False, **settings))


def scored(nlp: Language, pairs: Sequence[Pair]) -> list[dict[str, Any]]:
    """Each pair's outputs in turn, with their measures."""
    texts = top_beams(list(beams(nlp, pairs, OUTPUTS)), OUTPUTS)
    owners = [pair for pair in pairs for _ in range(OUTPUTS)]
    items = [Item(pair.text, pair.question, text) for pair, text in zip(owners, texts, strict=True)]
    return [
        {"id": pair.id, "prediction": text, **own}
        for pair, text, own in zip(owners, texts, measure(items, Judges(), outputs=OUTPUTS), strict=True)
    ]


def swap_losses(generator: TrainableCommonsense, pairs: Sequence[Pair]) -> dict[str, Estimate]:
    """A reference question's negative log-likelihood, and its rise under another passage's features."""
    pick = random.Random(0).choice
    parts = ["contexts", *["graphs"] * generator.design.has_graph]
    found: dict[str, list[float]] = {name: [] for name in ("own", *parts)}
    for some in minibatch(sorted(pairs, key=lambda pair: len(pair.text)), _BATCH):
        others = [pick([other for other in pairs if other.text != pair.text]) for pair in some]
        own, theirs = generator.inputs_of(some), generator.inputs_of(others)
        losses = generator.blind_losses(some, own)
        found["own"] += losses.tolist()
        for part in parts:
            found[part] += (generator.blind_losses(some, _swapped(own, theirs, part)) - losses).tolist()
    return {name: mean(values) for name, values in found.items()}


def _swapped(own: Inputs, other: Inputs, part: str) -> Inputs:
    assert own.features and other.features
    features = own.features._replace(**{part: getattr(other.features, part)})
    return own._replace(features=features, concepts=(other if part == "graphs" else own).concepts)


def probed(generator: TrainableCommonsense, pairs: Sequence[Pair]) -> dict[str, Any]:
    """Whether each part had a chance to act."""
    discriminator = generator.weights().discriminator
    record = discriminator.record() if isinstance(discriminator, FittedDiscriminator) else None
    return {"swap": swap_losses(generator, pairs), "record": record}


def _pipeline(args: argparse.Namespace) -> Language:
    settings = {"device": args.device, **DECODINGS.get(args.decoding, {})}
    if args.pipeline:
        changes = {f"components.qgen.model.{name}": value for name, value in settings.items()}
        return spacy.load(args.pipeline, config={"components.qgen.device": args.device, **changes})
    model = {"@misc": "spacy-qgen.study.Untuned", "settings": {"decoder": args.model, **settings}}
    nlp = spacy.blank("en")
    nlp.add_pipe("qgen", config={"kind": "deep", "device": args.device, "model": model})
    return nlp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--pipeline", type=Path, help="a trained commonsense pipeline")
    source.add_argument("--model", help="a checkpoint to prompt untuned")
    parser.add_argument("--decoding", choices=[*DECODINGS, PROBE], default=LATENT)
    parser.add_argument("--cache", help="the folder of the frozen features")
    parser.add_argument("--device", required=True)
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    nlp = _pipeline(args)
    generator = component_of(nlp).settings.generator
    assert isinstance(generator, Commonsense)
    generator.cache.keep_in(args.cache)
    results: dict[str, Any] = {}
    for file in args.sets:
        pairs = list(read_pairs(file))
        if args.decoding != PROBE:
            results[file.stem] = scored(nlp, pairs)
        elif isinstance(generator, TrainableCommonsense):
            results[file.stem] = probed(generator, pairs)
        else:
            parser.error("only a trained pipeline has parts to probe")
    args.output.write_text(json.dumps(results), encoding="utf-8")


if __name__ == "__main__":
    main()
