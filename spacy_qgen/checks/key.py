"""The step for a key that its writer worded: a phrase or a sentence, which need not be the text's own."""

from collections.abc import Iterator, Sequence

from ..ask.records import Item, Verdict
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.standalone import UNNAMED
from ..question import Rejection
from ..text.compare import content_words, has_forms, holds, roots
from ..text.tokens import count_words
from .evidence import own_roots

_OPTION_WORDS = 13
_LEAST_SUPPORT = 0.5  # of a key's own words, the share that its evidence must have


def check_key(is_verified: bool, items: Sequence[Item]) -> Iterator[Verdict]:
    """Where no model will verify a key, its words must show that it is not the writer's own knowledge."""
    for item in items:
        yield item if item.task.kind.is_quoted else _checked(item, is_verified)


def _checked(item: Item, is_verified: bool) -> Verdict:
    task = item.task
    if not item.answer:
        return Rejection(item.text, "unanswerable", "the writer gave no answer")
    if not task.is_supplied and is_circular(item.text, item.answer, item.lang):
        return Rejection(item.text, "holds_answer", item.answer)
    # A supplied answer cannot be exchanged, so on its last try it keeps such a draft.
    if not task.is_last_try and (
        secret := next((each for each in task.secrets if holds(item.text, each, item.lang)), None)
    ):
        return Rejection(item.text, "gives_away", f"it states another answer, {secret!r}")
    if task.kind.is_inferred and not task.is_supplied and not item.lang.asks_to_explain.search(item.text):
        return Rejection(item.text, "shallow", "it asks for a fact, and not for why or how")
    if not task.is_supplied and (unnamed := UNNAMED.search(item.text)):
        return Rejection(item.text, "not_standalone", unnamed[0])
    if task.kind.name == "choice" and not task.is_supplied and count_words(item.answer) > _OPTION_WORDS:
        return Rejection(item.text, "flawed_options", "the answer is too long for an option")
    if task.idea and task.idea.source == "topic" and not task.idea.covers(item):
        return Rejection(item.text, "off_topic", f"it is not about {task.idea.name!r}")
    if not (is_verified or task.is_supplied) and _key_share(item) < _LEAST_SUPPORT:
        return Rejection(item.text, "unsupported", f"the passage does not say {item.answer!r}")
    return item


def is_circular(question: str, answer: str, lang: LanguageRules = ENGLISH) -> bool:
    """A term must add a word to its question, and a sentence two."""
    asked, own = content_words(question, lang), content_words(answer, lang)
    return sum(not has_forms(asked, [word], lang) for word in own) < (2 if len(own) > 3 else 1)


def _key_share(item: Item) -> float:
    text, own = item.task.source.outline.text, own_roots(item)
    shown = roots(" ".join(text[slice(*span)] for span in item.evidence), item.lang)
    return 1.0 if item.answer_span or not own else len(own & shown) / len(own)


def check_copied(items: Sequence[Item]) -> Iterator[Verdict]:
    """For a model that is trained to copy its keys, and is told a given one by its words alone."""
    for item in items:
        if not (item.answer_span or item.task.answer):
            yield Rejection(item.text, "unsupported", f"the passage does not say {item.answer!r}")
        elif other := _other_mention(item):
            yield Rejection(item.text, "unsupported", f"it asks about another sentence: {other}")
        else:
            yield item


def _other_mention(item: Item) -> str | None:
    """A sentence that has the given answer too, and far more of the question than the answer's own."""
    outline, asked = item.task.source.outline, roots(item.text)
    if not (span := item.task.answer_span):
        return None
    least = 2 * len(asked & roots(outline.line(*span))) + 1
    lines = (outline.line(*each) for each in item.task.sentences)
    return next((s for s in lines if holds(s, item.answer or "") and len(asked & roots(s)) >= least), None)
