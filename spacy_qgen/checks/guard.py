"""The guard: every name and number of a question must stand in its passage."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from ..delex.placeholders import MODEL_TOKEN, PLACEHOLDER
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..question import Entity, Rejection
from ..text.index import Index
from ..text.marks import CODE, FORMULA
from ..text.passages import Outline
from ..text.plain_facts import Fact, plain_facts_of
from ..text.tokens import Token, fold, tokenize
from .facts import facts_of

Witness = Callable[[str], Iterable[str]]

# What is left of a placeholder when a model drops its number or a bracket, and tags such as <think>.
_BROKEN_PLACEHOLDER = regex.compile(r"\[ ?(?:Name|[A-Z_]{3,})\b|\[\p{L}{3,}\]|</?\w+>")
_SYMBOL = regex.compile(r"[\p{Sm}{}^\\]")


def heard(witness: Witness, outline: Outline) -> Witness:
    """An NER model has no say on a language that it cannot read."""
    return witness if outline.is_annotated else lambda question: ()


class Guard:
    """Checks questions against one passage, which starts at `offset` in its document.

    `witness` is an NER model. The guard's own rules do not depend on it, since NER misses names in short
    questions, and it is heard only where they are blind: on names with no capital, and on German ones that
    are nouns too.
    """

    def __init__(
        self,
        passage: str,
        offset: int = 0,
        entities: Sequence[Entity] = (),
        rare_words: Iterable[str] = (),
        witness: Witness = lambda question: (),
        *,
        lang: LanguageRules = ENGLISH,
        headings: Sequence[tuple[str, int]] = (),
        is_used_nearby: Callable[[str], bool] = lambda key: False,
        document: Outline | None = None,
        is_lenient: bool = False,
    ) -> None:
        """`headings`, each with its offset, vouch for names and numbers too, and a `document` for names.

        It also vouches for a word made from one of its names. Give it only where a verifier follows.
        `is_lenient` leaves more to that verifier: "one" for "a single", and all of a name but its last word.
        """
        self._is_lenient = is_lenient
        self._document = document
        self._lang = lang
        self._passage = passage
        self._entities = entities
        self._witness = witness
        self._index = Index(passage, is_used_nearby, lang)
        self._parts = [
            (passage, offset, self._index),
            *((*each, Index(each[0], lang=lang)) for each in headings),
        ]
        keys = [token.key for token in self._index.tokens]
        self._rare_words = {fold(word) for word in rare_words} - set(keys)
        # Neighbours that the passage only has with a symbol between them, as in "x < 5".
        triples = zip(keys, keys[1:], keys[2:], strict=False)
        self._gaps = {(a, b) for a, symbol, b in triples if _SYMBOL.match(symbol)} - set(pairwise(keys))

    def check(self, question: str, near: int = 0) -> tuple[Entity, ...] | Rejection:
        """Where the question's names and numbers stand, closest to `near`, or why it is rejected."""
        tokens = tokenize(question, self._lang)
        if rejection := self._debris(question, tokens):
            return rejection
        entities = []
        for fact in self._facts(question, tokens):
            if (entity := self._locate(fact, near)) is None:
                if self._is_lenient and [token.key for token in fact.tokens] == ["one"]:
                    continue
                words = question[fact.tokens[0].start : fact.tokens[-1].end]
                return Rejection(question, f"unfaithful_{fact.kind}", f"the passage lacks {words!r}")
            entities.append(entity)
        for name in filter(self._escapes_the_rules, self._witness(question)):
            parts = name.split() if self._lang.capitalizes_nouns else [name]
            if not any(all(map(index.holds, parts)) for *_, index in self._vouching("name")):
                return Rejection(question, "unfaithful_name", f"the passage lacks {name!r}")
        return tuple(dict.fromkeys(entities))

    def _facts(self, question: str, tokens: Sequence[Token]) -> Iterator[Fact]:
        if self._lang is ENGLISH:
            yield from facts_of(tokens, self._index)
            return
        for fact in plain_facts_of(question, tokens, self._index):
            # In "Wann besuchte Mozart Paris?", nothing shows where one name ends.
            may_be_several = (
                fact.kind == "name" and self._lang.capitalizes_nouns and not self._locate(fact, 0)
            )
            yield from (Fact("name", [token]) for token in fact.tokens) if may_be_several else [fact]

    def _escapes_the_rules(self, name: str) -> bool:
        if self._lang is ENGLISH:
            return name.islower()
        return name == name.lower() or any(map(self._lang.is_noun, name.split()))

    def _debris(self, question: str, tokens: Sequence[Token]) -> Rejection | None:
        """What a model leaves behind that is neither a name nor a number."""
        if token := MODEL_TOKEN.search(question):
            return Rejection(question, "model_token", token[0])
        for pattern in (PLACEHOLDER, _BROKEN_PLACEHOLDER):
            for placeholder in pattern.finditer(question):
                if placeholder[0] not in self._passage:
                    return Rejection(question, "placeholder", placeholder[0])
        if FORMULA in question or CODE in question:
            return Rejection(question, "placeholder", FORMULA if FORMULA in question else CODE)
        for word in tokens:
            if word.key in self._rare_words:
                return Rejection(question, "rare_word", word.text)
        for a, b in pairwise(tokens):
            if (a.key, b.key) in self._gaps and "mark" not in (a.kind, b.kind):
                return Rejection(question, "dropped_symbol", f"between {a.text!r} and {b.text!r}")
        return None

    def _vouching(self, kind: str) -> Iterator[tuple[str, int, Index]]:
        yield from self._parts
        if self._document and kind == "name":
            yield self._document.text, 0, self._document.index

    def _locate(self, fact: Fact, near: int) -> Entity | None:
        for text, offset, found in self._searches(fact):
            if places := [(start + offset, end + offset) for start, end in found]:
                start, end = min(places, key=lambda place: abs(place[0] - near))
                labels = (each.label for each in self._entities if each.start < end and start < each.end)
                return Entity(
                    text[start - offset : end - offset], next(labels, fact.kind.upper()), start, end
                )
        return None

    def _searches(self, fact: Fact) -> Iterator[tuple[str, int, Iterator[tuple[int, int]]]]:
        for text, offset, index in self._vouching(fact.kind):
            yield text, offset, index.find(fact.tokens)
        if self._document and fact.kind == "name" and len(fact.tokens) == 1:
            yield self._document.text, 0, self._document.index.find_relatives(fact.tokens[0])
        elif self._is_lenient and fact.kind == "name" and fact.tokens[-1].kind == "word":
            yield self._passage, self._parts[0][1], self._index.find(fact.tokens[-1:])
