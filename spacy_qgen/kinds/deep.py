"""Why, what-next and how questions. An untuned generator answers its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ask.records import Dismissal, Item, Verdict
from ..ask.settings import Settings
from ..checks.faithful import guard
from ..checks.score import grounding, likelihood_of
from ..delex.masking import Masking
from ..errors import QGenError
from ..lang.en.reasons import SHALLOW
from ..protocols import Draft, instructable
from ..question import Rejection
from ..text.compare import content_words

NEEDS_A_MODEL = (
    "The kind 'deep' needs a generator that follows instructions, as the default one does, or a trained "
    "commonsense pipeline."
)
_MIN_CONFIDENCE = 0.55


def complete(items: Sequence[Item], settings: Settings) -> Iterator[Verdict]:
    if settings.is_deep:  # a trained model's questions are for the answers that it was given
        yield from items
        return
    unanswered = [item for item in items if item.answer is None and not SHALLOW.match(item.text)]
    answers = iter(_answers(unanswered, settings))
    for item in items:
        if SHALLOW.match(item.text):
            yield Rejection(item.text, "shallow")
        else:
            yield _answered(item, next(answers), settings) if item.answer is None else item


def _answers(items: Sequence[Item], settings: Settings) -> list[list[Draft]]:
    if not items:
        return []
    if settings.generator is None or (helper := instructable(settings.generator)) is None:
        raise QGenError(NEEDS_A_MODEL)
    maskings = [Masking(item.task.passage.line.text, (), settings.generator, item.text) for item in items]
    prompts = [
        f"{each.edited.text}\nAnswer the question in a complete sentence. {each.free_answer}"
        for each in maskings
    ]
    return [
        [Draft(masking.restore(draft.text), draft.score) for draft in drafts]
        for masking, drafts in zip(maskings, helper.complete(prompts, 4, settings.device), strict=True)
    ]


def _answered(item: Item, drafts: Sequence[Draft], settings: Settings) -> Verdict:
    """With the likeliest answer that is faithful, keeps to the passage, and adds to the question."""
    passage = item.task.passage.line.text
    for draft in drafts:
        own, confidence = content_words(draft.text), likelihood_of(draft)
        new = own - content_words(item.text)
        is_telling = len(new) >= 2 and 3 * len(new) > 2 * len(own) and grounding(draft.text, passage) > 0.6
        is_faithful = not isinstance(guard(item.task, draft.text, settings), Rejection)
        if is_telling and is_faithful and confidence >= _MIN_CONFIDENCE:
            answer = draft.text[0].upper() + draft.text[1:].rstrip(" .")
            return replace(item, answer=answer, score=round(item.score, 3) * confidence)
    return Dismissal(item.text, "unanswerable", drafts[0].text if drafts else "")
