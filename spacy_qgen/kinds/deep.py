"""Why, what-next and how questions from an untuned generator, which then answers them too."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from ..ask.settings import Settings
from ..checks.score import grounding
from ..delex.masking import Masking
from ..errors import QGenError
from ..protocols import Draft, Target, instructable
from ..question import Question, Rejection
from ..text.compare import content_words
from ..text.passages import Outline
from .offer import Offer

NEEDS_A_MODEL = (
    "The kind 'deep' needs a generator that follows instructions, as the default one does, or a trained "
    "commonsense pipeline."
)
_CUES = {
    "Why": r"because|since|so that|, (?:and )?so|therefore|thus|as a result|due to|in order to|why"
    r"|, for (?:s?he|they|it)",
    "What happens": r"when|if|once|as soon as|after",
    "How": r"by \w+ing|allows?|enables?|helps?|through",
}
_PAST = regex.compile(r"\b(?:was|were|had|did|said|went|came|took|saw|could|would)\b")
_SHALLOW = regex.compile(r"How (?:many|much|long|old|far|often|big|large|tall)\b")
_SENTENCE_WORDS = range(8, 60)
_MIN_CONFIDENCE = 0.55


def targets_of(outline: Outline) -> Iterator[Target]:
    """Whole sentences, and first those that give a reason, a consequence or a means."""
    for start, end, *_ in outline.sentences:
        sentence = outline.text[start:end]
        if len(sentence.split()) in _SENTENCE_WORDS:
            yield Target(start, end, {"Why": 0.8, "": 0.4}.get(_cue(sentence), 0.7))


def openings_for(sentence: str) -> list[str]:
    """The forced starts of the drafts, the most promising first."""
    is_past = _PAST.search(sentence)
    openings = dict.fromkeys([_cue(sentence) or "Why", *_CUES])
    next_step = "What happened after" if is_past else "What happens when"
    return [next_step if opening == "What happens" else opening for opening in openings]


def _cue(sentence: str) -> str:
    return next((name for name, cue in _CUES.items() if regex.search(rf"(?i)\b(?:{cue})\b", sentence)), "")


def complete(offers: Sequence[Offer], settings: Settings) -> Iterator[Question | Rejection]:
    if settings.is_deep:  # a trained model's questions are for the answers that it was given
        yield from (offer.question for offer in offers)
        return
    unanswered = [each for each in offers if each.question.answer is None and not _is_shallow(each)]
    answers = iter(_answers(unanswered, settings))
    for offer in offers:
        if _is_shallow(offer):
            yield Rejection(offer.question.text, "shallow")
        else:
            yield offer.question if offer.question.answer else _answered(offer, next(answers))


def _is_shallow(offer: Offer) -> bool:
    return bool(_SHALLOW.match(offer.question.text))


def _answers(offers: Sequence[Offer], settings: Settings) -> list[list[Draft]]:
    if not offers:
        return []
    if (helper := instructable(settings.generator)) is None:
        raise QGenError(NEEDS_A_MODEL)
    maskings = [
        Masking(offer.attempt.passage.line.text, (), settings.generator, offer.question.text)
        for offer in offers
    ]
    prompts = [
        f"{each.edited.text}\nAnswer the question in a complete sentence. {each.free_answer}"
        for each in maskings
    ]
    return [
        [Draft(masking.restore(draft.text), draft.score) for draft in drafts]
        for masking, drafts in zip(maskings, helper.complete(prompts, 4, settings.device), strict=True)
    ]


def _answered(offer: Offer, drafts: Sequence[Draft]) -> Question | Rejection:
    """With the likeliest answer that is faithful, keeps to the passage, and adds to the question."""
    question, passage = offer.question, offer.attempt.passage.line.text
    for draft in drafts:
        own, confidence = content_words(draft.text), math.exp(draft.score)
        new = own - content_words(question.text)
        is_telling = len(new) >= 2 and 3 * len(new) > 2 * len(own) and grounding(draft.text, passage) > 0.6
        is_faithful = not isinstance(offer.attempt.check(draft), Rejection)
        if is_telling and is_faithful and confidence >= _MIN_CONFIDENCE:
            answer = draft.text[0].upper() + draft.text[1:].rstrip(" .")
            return replace(question, answer=answer, score=round(question.score * confidence, 3))
    return Rejection(question.text, "unanswerable", drafts[0].text if drafts else "")
