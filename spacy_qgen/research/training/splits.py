"""Splitting pairs so that no question and no passage is on two sides."""

import random
from collections import defaultdict
from collections.abc import Sequence

import regex
from scipy.cluster.hierarchy import DisjointSet

from ...errors import QGenError
from .pairs import Pair

_MAX_DEFAULT = 1000


def keys_of(pair: Pair) -> tuple[str, str]:
    """What two spellings of the question share, and the same for the passage."""
    question, passage = (regex.sub(r"\W+", "", text.casefold()) for text in (pair.question, pair.text))
    return f"question {question}", f"passage {passage}"


def split(pairs: Sequence[Pair], dev: int | None, test: int | None, seed: int) -> dict[str, list[Pair]]:
    """Up to `dev` and `test` pairs, by default a tenth each, and the rest for training."""
    default = min(max(len(pairs) // 10, 1), _MAX_DEFAULT)
    room = {"dev": default if dev is None else dev, "test": default if test is None else test}
    groups = _groups(pairs)
    random.Random(seed).shuffle(groups)
    splits: dict[str, list[Pair]] = {"train": [], **{name: [] for name, size in room.items() if size}}
    for group in groups:
        fitting = (name for name, size in room.items() if len(splits.get(name, ())) + len(group) <= size)
        splits[next(fitting, "train")] += group
    if empty := [name for name, kept in splits.items() if not kept]:
        raise QGenError(
            f"No pair is left for {empty[0]}: the {len(pairs)} pairs fall into {len(groups)} group(s) that "
            "share no question or passage. Add pairs, or change --dev and --test."
        )
    return splits


def _groups(pairs: Sequence[Pair]) -> list[list[Pair]]:
    keys = list(map(keys_of, pairs))
    linked = DisjointSet(key for both in keys for key in both)
    for both in keys:
        linked.merge(*both)
    groups = defaultdict(list)
    for pair, (question, _) in zip(pairs, keys, strict=True):
        groups[linked[question]].append(pair)
    return list(groups.values())
