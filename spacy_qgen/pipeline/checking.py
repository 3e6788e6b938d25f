"""Which checks the drafts of `qgen_relex` meet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc
from spacy.util import minibatch

from ..ask.records import Check, Item, Source, Verdict
from ..ask.search import question_of
from ..checks.drafts import check_drafts, guard_of
from ..checks.foreign import check_form, check_keys, check_options
from ..checks.guard import Witness
from ..checks.language import check_language
from ..checks.score import check_score
from ..extensions import get_delex, stored
from ..models.conversation import Conversation
from ..protocols import Strategy
from ..question import Question, Rejection
from ..text.compare import wording
from ..text.passages import Outline
from ..writers.foreign import item_of
from .hiding import hidden_names
from .pages import with_page

if TYPE_CHECKING:
    from .chat import Chat

Draft = str | Mapping[str, Any]
_BATCH = 4  # between two moves of the progress bar


@dataclass(frozen=True)
class Checker:
    witness: Witness
    chat: "Chat | None" = None
    min_score: float = 0.0
    strategy: Strategy | None = None

    @property
    def conversation(self) -> Conversation | None:
        return self.chat.writer.conversation if self.chat else None

    def __call__(
        self,
        doc: Doc,
        outline: Outline,
        drafts: Sequence[Draft],
        existing: Sequence[Question],
        report: Callable[[int], object],
    ) -> list[Question | Rejection]:
        """A bare question meets only the guard, unless keys are verified: then it needs one."""
        restore = get_delex(doc).restore if drafts and stored(doc, "delex") else str
        bare = [restore(draft).strip() for draft in drafts if isinstance(draft, str) and not self.chat]
        verdicts = check_drafts(outline, bare, existing, self.witness)
        report(len(bare))
        whole = [
            {"text": each} if isinstance(each, str) else each
            for each in drafts
            if self.chat or not isinstance(each, str)
        ]
        seen = {_content(each) for each in (*existing, *verdicts) if isinstance(each, Question)}
        for draft, verdict in zip(whole, self._of_drafts(doc, outline, whole, restore), strict=True):
            if isinstance(verdict, Rejection):
                verdicts.append(verdict)
            elif _content(question := with_page(question_of(verdict), doc)) in seen:
                repeat = Rejection(question.text, "duplicate", "an earlier item asks the same")
                verdicts.append(verdict.rejected(repeat))
            else:
                seen.add(_content(question))
                verdicts.append(replace(question, id=str(draft.get("id") or question.id)))
            report(1)
        return verdicts

    def _of_drafts(
        self, doc: Doc, outline: Outline, drafts: Sequence[Mapping[str, Any]], restore: Callable[[str], str]
    ) -> Iterator[Verdict]:
        if drafts:
            source = Source(outline, hidden_names(doc, outline, self.strategy, bool(self.chat)).mentions)
            yield from verdicts_on(
                list(self.steps(source)), [item_of(source, draft, restore) for draft in drafts]
            )

    def steps(self, source: Source) -> Iterator[Check]:
        # A name in another form than the text's would not be masked, so it must not get to the model.
        is_verified = bool(self.chat) and not source.masked
        yield check_language
        yield partial(
            check_form, guard_of(source.outline, 0, len(source.outline.text), self.witness, is_verified)
        )
        if self.chat:
            judges = self.chat.judges(source.outline.lang)
            yield partial(check_options, list(dict.fromkeys([judges.verifier, self.chat.by_chat])))
            yield partial(check_keys, judges.verifier)
            yield from filter(None, [judges.critic])
        yield partial(check_score, self.min_score)


def verdicts_on(steps: Sequence[Check], items: Sequence[Verdict]) -> Iterator[Verdict]:
    for batch in minibatch(items, _BATCH):
        for step in steps:
            checked = iter(step([each for each in batch if isinstance(each, Item)]))
            batch = [each.after(next(checked)) if isinstance(each, Item) else each for each in batch]
        yield from batch


def _content(question: Question) -> tuple[object, ...]:
    """One stem, such as "Which is true?", may come with several sets of options."""
    return wording(question.text), frozenset(question.choices)
