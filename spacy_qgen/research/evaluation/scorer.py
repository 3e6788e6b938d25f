"""The default scorer of `qgen`: the metrics that need no model but the pipeline's own NER."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ...extensions import get_questions, stored
from ...pipeline.witness import entities_in, finds_entities
from .score_names import SCORES


def score_questions(
    examples: Iterable[Example], *, nlp: Language, rare_words: Sequence[str] = (), **kwargs: Any
) -> dict[str, Any]:
    """Each example's first question is scored against its reference."""
    examples = [example for example in examples if stored(example.reference, "pair")]
    if not examples:  # another component's corpus
        return {}
    from ..training.corpus import paired
    from .measures import Item, Judges, measure, summarize

    items = [
        Item(pair.text, pair.question, next((q.text for q in get_questions(example.predicted)), None))
        for example, pair in paired(examples)
    ]
    finders = {"": lambda texts: [entities_in(nlp, text) for text in texts]} if finds_entities(nlp) else {}
    summary = summarize(measure(items, Judges(finders), rare_words))
    return {key: summary[name]["value"] if name in summary else None for key, name in SCORES.items()}
