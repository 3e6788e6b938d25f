"""From a data set's items to pairs as a generator reads them, with a count of what is lost on the way."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import regex
from spacy.language import Language

from ...text.edits import Edit, Edited
from ...text.passages import Outline, entities_of
from .pairs import Dropped, Pair
from .splits import keys_of


class Preparation:
    def __init__(self, nlp: Language, max_chars: int) -> None:
        self._nlp = nlp
        self._max_chars = max_chars
        self.read = 0
        self.shortened = 0
        self.dropped: Counter[str] = Counter()
        self.examples: dict[str, str] = {}  # the first item that was dropped for each reason

    def usable(self, items: Iterable[Pair | Dropped], held_out: Iterable[Pair]) -> Iterator[Pair]:
        """The pairs that are whole, new, and share neither question nor passage with a held-out one."""
        # A held-out passage may have been shortened, so it is known by its start.
        barred = {key[:200] for pair in held_out for key in keys_of(pair)}
        seen = set()
        for item in items:
            self.read += 1
            if isinstance(item, Dropped):
                self._drop(*item)
            elif not item.text.strip() or not item.question.strip():
                self._drop("empty passage or question", item.id)
            elif (keys := keys_of(item)) in seen:
                self._drop("duplicate", item.id)
            elif any(key[:200] in barred for key in keys):
                self._drop("in an excluded file", item.id)
            else:
                seen.add(keys)
                yield item

    def sample(self, pairs: Sequence[Pair], limit: int | None, seed: int) -> list[Pair]:
        if limit is None or len(pairs) <= limit:
            return list(pairs)
        self.dropped["over the limit"] += len(pairs) - limit
        return random.Random(seed).sample(pairs, limit)

    def annotate(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        """Put each passage on one line, shorten it, and mark the entities of both sides."""
        ready = [self._shorten(_on_one_line(pair)) for pair in pairs]
        passages = list(dict.fromkeys(pair.text for pair in ready))
        found = dict(zip(passages, map(entities_of, self._nlp.pipe(passages, batch_size=64)), strict=True))
        for pair, question in zip(ready, self._nlp.pipe(pair.question for pair in ready), strict=True):
            yield replace(
                pair, entities=tuple(found[pair.text]), question_entities=tuple(entities_of(question))
            )

    def _shorten(self, pair: Pair) -> Pair:
        """To whole sentences: those around the answer or closest to it, or else the first."""
        if len(pair.text) <= self._max_chars:
            return pair
        self.shortened += 1
        outline = Outline(self._nlp.tokenizer(pair.text))
        centre = pair.answer or (outline.closest(pair.free_answer) if pair.free_answer else (0, 1))
        passage = outline.around(*centre, self._max_chars)
        return replace(pair, text=passage.line.text, answer=pair.answer and passage.on_line(*pair.answer))

    def _drop(self, reason: str, where: str) -> None:
        self.dropped[reason] += 1
        self.examples.setdefault(reason, where)


def _on_one_line(pair: Pair) -> Pair:
    text = pair.text
    gaps = regex.finditer(r"^\s+|\s+$|\s{2,}|[^\S ]", text)
    line = Edited(
        text, (Edit(*gap.span(), " " * (gap.start() > 0 and gap.end() < len(text))) for gap in gaps)
    )
    answer = pair.answer and line.forward(*pair.answer)
    question, free_answer = (" ".join(each.split()) for each in (pair.question, pair.free_answer or ""))
    return replace(pair, text=line.text, question=question, answer=answer, free_answer=free_answer or None)
