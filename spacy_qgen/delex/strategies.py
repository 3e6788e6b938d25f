"""The strategies of "Open-World Factually Consistent Question Generation", as its Table 3 shows them."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import regex

from ..errors import QGenError
from ..protocols import Strategy
from ..question import Entity
from ..text.edits import Edit, Edited
from ..text.index import Index
from .placeholders import Mention, Table


@dataclass(frozen=True)
class PaperStrategy:
    name: str
    tags: Literal["none", "name", "label"]
    unknowns: Literal["keep", "push", "rare_word"] = "keep"

    def tag(self, entity: Entity) -> str | None:
        # A label may be any string, but a tag must read as one word that does not end in a digit.
        label = regex.sub(r"\P{L}+", "_", entity.label).strip("_")[:40] or "Name"
        return {"none": None, "name": "Name", "label": label}[self.tags]

    def unknown(self, own: str, known: Sequence[str], rare_words: Sequence[str], rng: random.Random) -> str:
        if self.unknowns == "push":
            return rng.choice(known) if known else ""
        if self.unknowns == "rare_word":
            if not rare_words:
                raise QGenError("The rare_word strategy needs a pool of rare words to rewrite a question.")
            return rng.choice(rare_words)
        return own


STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        PaperStrategy("none", "none"),
        PaperStrategy("name", "name"),
        PaperStrategy("name_push", "name", "push"),
        PaperStrategy("multiple", "label"),
        PaperStrategy("multiple_push_delete", "label", "push"),
        PaperStrategy("rare_word", "none", "rare_word"),
    )
}


def get_strategy(strategy: str | Strategy) -> Strategy:
    if not isinstance(strategy, str):
        return strategy
    if strategy not in STRATEGIES:
        raise QGenError(f"Unknown strategy {strategy!r}: choose from {', '.join(STRATEGIES)}.")
    return STRATEGIES[strategy]


def is_masking(name: str) -> bool:
    """A strategy of the user's is taken to be."""
    return name not in STRATEGIES or STRATEGIES[name].tags != "none"


def mentions_of(entities: Iterable[Entity], strategy: Strategy) -> list[Mention]:
    """The entities that the strategy masks."""
    return [Mention(entity.start, entity.end, tag) for entity in entities if (tag := strategy.tag(entity))]


def delexicalize_pair(
    strategy: Strategy,
    passage: str,
    passage_entities: Sequence[Entity],
    question: str,
    question_entities: Sequence[Entity],
    rng: random.Random,
    rare_words: Sequence[str] = (),
) -> tuple[str, str]:
    """A passage and its question as a generator is trained on them."""
    table = Table(passage, mentions_of(passage_entities, strategy))
    masked = {text.casefold(): placeholder for text, placeholder in table.placeholders.items()}
    index = Index(passage)
    rewritten: dict[str, str] = {}
    edits = []
    for entity in question_entities:
        key, tag = entity.text.casefold(), strategy.tag(entity)
        if key in masked:
            text = masked[key]
        elif index.holds(entity.text):  # the passage has it, unmasked or as part of a longer name
            text = entity.text
        elif key in rewritten:
            text = rewritten[key]
        else:
            own = table.add(entity.text, tag) if tag else entity.text
            known = [placeholder for placeholder in masked.values() if placeholder.startswith(f"[{tag} ")]
            text = rewritten[key] = strategy.unknown(own, known, rare_words, rng)
        # A deleted entity takes the space before it along.
        space = not text and question[: entity.start].endswith(" ")
        edits.append(Edit(entity.start - space, entity.end, text))
    return Edited(passage, table.edits).text, Edited(question, edits).text.strip()
