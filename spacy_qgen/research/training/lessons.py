"""A pair as the model is taught it: delexicalized, and spelled as it will be at prediction."""

import random
from collections.abc import Iterable, Sequence

from ...delex.placeholders import Table
from ...delex.standins import StandIns
from ...delex.strategies import delexicalize_pair, get_strategy, mentions_of
from ...protocols import Generator, Request, is_deep
from ...question import Entity
from ...text.edits import Edited
from .pairs import Pair

_NUMBERS = 100  # placeholders for each tag: more than a passage of 1,000 characters of prose needs
# Those of spaCy's English models and of `qgen_ents`, since a small corpus does not show them all.
_LABELS = (
    "CARDINAL DATE EVENT FAC GPE LANGUAGE LAW LOC MISC MONEY NORP ORDINAL ORG PERCENT PERSON PRODUCT "
    "QUANTITY TIME WORK_OF_ART"
)


def lesson(pair: Pair, generator: Generator, seed: int) -> tuple[Request, str]:
    """The request, and the question to learn. What is random depends on the pair alone, not on its turn."""
    strategy = get_strategy(generator.strategy or "none")
    rng = random.Random(f"{seed} {pair.id}")
    passage, question = delexicalize_pair(
        strategy, pair.text, pair.entities, pair.question, pair.question_entities, rng, generator.rare_words
    )
    # Spelled as one text, so that "Łódź" has the same stand-in in each part.
    free_answer = pair.free_answer if is_deep(generator) else None
    whole = "\n".join([passage, question, free_answer] if free_answer else [passage, question])
    spelled = Edited(whole, StandIns(whole, generator.spells).for_unspellable(0, len(whole)))
    _, end = spelled.forward(0, len(passage))
    _, last = spelled.forward(0, len(passage) + 1 + len(question))
    answer = None
    if pair.answer and generator.takes_answer:
        masked = Edited(pair.text, Table(pair.text, mentions_of(pair.entities, strategy)).edits)
        answer = spelled.forward(*masked.forward(*pair.answer))
    request = Request(spelled.text[:end], answer, free_answer=spelled.text[last + 1 :] or None)
    return request, spelled.text[end + 1 : last]


def placeholders(strategy: str, pairs: Sequence[Pair]) -> list[str]:
    """Every placeholder that the strategy will write, in training or later."""
    entities: list[Iterable[Entity]] = [(*pair.entities, *pair.question_entities) for pair in pairs]
    labels = {entity.label for own in entities for entity in own} | set(_LABELS.split())
    tags = {get_strategy(strategy).tag(Entity("", label, 0, 0)) for label in labels}
    count = max(_NUMBERS, *(len({entity.text for entity in own}) for own in entities))
    return [f"[{tag} {number}]" for tag in sorted(filter(None, tags)) for number in range(count)]
