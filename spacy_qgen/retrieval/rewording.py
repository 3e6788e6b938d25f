"""From a draft in the chunk's words to a query in a user's, which the reference still answers."""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import regex

from ..lang.base import LanguageRules
from ..lang.en.words import is_proper
from ..question import Rejection
from .bm25 import stems, word_overlap
from .brief import Brief
from .collection import Collection
from .drafting import query_in
from .judge import Judge
from .mix import MULTI_HOP
from .prompter import Fields
from .queries import Outcome, Query
from .rules import Rules

_SHOWN_EXAMPLES = 3
_MOST_FORBIDDEN = 2
_PLAIN_WORD = regex.compile(r"(?<!\S)\p{L}\p{Ll}*(?=[,?]?(?!\S))")
_SAME_MEANING = 0.5
_ANSWERS = {"keywords": 0.25, "symptom": 0.5}  # a small model doubts that anything answers bare keywords
_USUALLY_ANSWERS = 0.4


@dataclass
class _Wordings:
    drafted: Query
    sound: list[Query] = field(default_factory=list)  # by the rules, with the best first
    fault: Rejection | None = None  # of the first that failed


@dataclass(frozen=True)
class Rewording:
    corpus: Collection
    brief: Brief
    rules: Rules
    judge: Judge

    def __call__(self, drafts: Sequence[Query]) -> list[Outcome]:
        every = list(map(_Wordings, drafts))
        answerable = [each for each in every if each.drafted.facts]
        self._add(answerable, self._written(answerable, self._in_its_style))
        self._add(every, [each.drafted.text for each in every])
        close = [each for each in every if each.sound and self._borrowed(each.sound[0])]
        self._add(close, self._written(close, self._in_other_words))
        return self._answered(every)

    def _in_its_style(self, wordings: _Wordings) -> tuple[str, Fields]:
        draft, examples = wordings.drafted, self.brief.examples
        shown = random.Random(draft.text).sample(examples, min(len(examples), _SHOWN_EXAMPLES))
        notes = [f"The person: {self.brief.audience}"] if self.brief.audience else []
        if shown:
            notes.append(f"Keep to that question, but write it in the manner of these: {' | '.join(shown)}")
        names = ("first", "second") if draft.style == MULTI_HOP else ("question",)
        fields = {name: fact.question for name, fact in zip(names, draft.facts, strict=True)}
        return draft.style, {**fields, "notes": "\n".join(notes)}

    def _in_other_words(self, wordings: _Wordings) -> tuple[str, Fields]:
        query = wordings.sound[0]
        return "reword", {"query": query.text, "words": ", ".join(self._borrowed(query))}

    def _borrowed(self, query: Query) -> list[str]:
        """The words to forbid, since a small model changes little when it is only asked to reword.

        A term goes last, and it shows by being in the title, or by recurring.
        """
        chunks = [self.corpus.chunks[place] for place in query.sources]
        counts = Counter(word for chunk in chunks for word in stems(chunk.text, query.lang))
        titles = {word for chunk in chunks for word in stems(chunk.title, query.lang)}
        plain = (word for word in _PLAIN_WORD.findall(query.text) if _is_plain(word, query.lang))
        borrowed = (counts.keys() | titles) - self.rules.anchors(query)
        own = {word: stem for word in plain for stem in stems(word, query.lang) if stem in borrowed}
        excess = (query.overlap - self.brief.overlap) * len(set(stems(query.text, query.lang)))
        ranked = sorted(own, key=lambda word: (own[word] in titles, counts[own[word]]))
        return ranked[: min(math.ceil(excess), _MOST_FORBIDDEN)] if excess > 0 else []

    def _written(
        self, every: Sequence[_Wordings], ask: Callable[[_Wordings], tuple[str, Fields]]
    ) -> list[str]:
        requests = [(*ask(each), self.corpus.chunks[each.drafted.home].titled) for each in every]
        return list(map(query_in, self.judge.prompter.ask(requests)))

    def _add(self, every: Sequence[_Wordings], texts: Sequence[str]) -> None:
        for wordings, text in zip(every, texts, strict=True):
            draft = wordings.drafted
            if any(each.text == text for each in wordings.sound):
                continue
            source = "\n".join(self.corpus.chunks[place].titled for place in draft.sources or [draft.home])
            query = replace(draft, text=text, overlap=word_overlap(text, source, draft.lang))
            if fault := self.rules.fault_of_query(query) or self._drift(query):
                wordings.fault = wordings.fault or fault
            else:
                # Among those that borrow few enough words, the first is the most natural.
                wordings.sound = sorted(
                    [*wordings.sound, query], key=lambda each: max(each.overlap, self.brief.overlap)
                )

    def _drift(self, query: Query) -> Rejection | None:
        """A complaint is no paraphrase of a question, so only its answer can tell."""
        if query.style == "symptom" or set(stems(query.text, query.lang)) <= set(
            stems(query.draft, query.lang)
        ):
            return None
        if self.judge.keeps_meaning([(query.draft, query.text)])[0] >= _SAME_MEANING:
            return None
        return query.rejected("other_answer", f"it no longer asks: {query.draft}")

    def _answered(self, every: Sequence[_Wordings]) -> list[Outcome]:
        """The best wording of each that its reference answers."""
        waiting = [each for each in every if each.sound and each.drafted.facts]
        while waiting:
            chances = self.judge.answers(
                [(self._reference(each.sound[0]), each.sound[0].text) for each in waiting]
            )
            pairs = zip(waiting, chances, strict=True)
            failed = [
                each for each, chance in pairs if chance < _ANSWERS.get(each.drafted.style, _USUALLY_ANSWERS)
            ]
            for each in failed:
                each.fault = each.sound.pop(0).rejected("other_answer", "its reference does not answer it")
            waiting = [each for each in failed if each.sound]
        return [each.sound[0] if each.sound else each.fault or each.drafted for each in every]

    def _reference(self, query: Query) -> str:
        topic = self.corpus.excerpt(query.home, ()).topic
        return f"{topic}: {query.reference}" if topic else query.reference


def _is_plain(word: str, lang: LanguageRules) -> bool:
    return lang.is_noun(word) if word.istitle() else lang.is_word(word) and not is_proper(word)
