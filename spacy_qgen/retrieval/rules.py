"""The checks on a query that need no model."""

from collections.abc import Sequence
from functools import partial

import regex

from ..checks.guard import Guard
from ..checks.language import is_in_english
from ..checks.wording import about_the_text
from ..lang.en import ENGLISH
from ..lang.en.questions import FIRST_PERSON
from ..lang.en.words import is_english, uncapitalized
from ..question import Rejection
from ..text.marks import CODE, FORMULA
from ..text.tokens import count_words
from .bm25 import plain_words, stems
from .brief import Brief
from .collection import Collection
from .queries import Query

_WORDS = {"keywords": range(2, 8), "multi_hop": range(5, 40)}
_USUAL_WORDS = range(3, 26)
_MARKUP = regex.compile(
    rf"`|¶|>>>|\]\(|(?<!\S)\[[\w ./-]+\](?![,)])|\s\|\s|^#|\bCode:|</\w+>"
    rf"|{regex.escape(CODE)}|{regex.escape(FORMULA)}"
)
_CITES = regex.compile(
    r"(?i)\b(?:(?:the|this) passages?|(?:passage|line) \d|as (?:shown|follows)"
    r"|(?:shown|see) (?:above|below))\b"
)
_REFERS = regex.compile(  # an answer that only says where to look
    r"(?i)\b(?:see|check|consult|refer to|visit|found in|listed (?:in|on))\b"
    r"[^.]{0,60}\b(?:page|section|documentation|docs|guide)\b"
)
_IDENTIFIER = regex.compile(r"\b(?:[^\W\d]\w+(?:\.[^\W\d]\w+)+|\w+_\w+|\w+(?=\())")
_SENTENCE_START = regex.compile(r"(?<=^|[.!?] )\p{Lu}\p{Ll}+\b")
_EMPHASIS = regex.compile(r"(?<!\w)(\*{1,2})(?=\w)([^*]+?)(?<=\S)\1(?!\w)")


def plain(text: str) -> str:
    """Without the quotes and the markup that a chat model likes to add."""
    text = " ".join(_EMPHASIS.sub(r"\2", text).replace("`", "").split())
    return found[1] if (found := regex.fullmatch(r'["“]([^"“”]*)["”]', text)) else text


class Rules:
    def __init__(self, corpus: Collection, brief: Brief) -> None:
        self._corpus = corpus
        self._given = [corpus.subject, brief.audience]

    def fault_of_query(self, query: Query) -> Rejection | None:
        text = query.text
        if not _has_its_form(query) or _MARKUP.search(text):
            return query.rejected("wrong_style", f"it is no plain query of the style {query.style}")
        if is_in_english(text, self._corpus.chunks[query.home].text, query.lang):
            return query.rejected("wrong_language", f"it is in English, and not in {query.lang.name}")
        if self.anchors(query) - set(stems(text, query.lang)):
            return query.rejected("other_answer", f"it is more general than: {query.draft}")
        if len(query.facts) > 1 and not _asks_both(query):
            return query.rejected("one_passage", "it asks about only one of the two")
        if generic := about_the_text(text, self._corpus.chunks[query.home].text, False, query.lang):
            return query.rejected("generic", generic.detail)
        if cited := _CITES.search(text):
            return query.rejected("generic", cited[0])
        # Who searches may speak of themselves, and of their own "it".
        if word := query.lang.outside_reference(FIRST_PERSON.sub("your", text).replace(" it ", " ")):
            return query.rejected("not_standalone", word)
        return self._unfaithful(query, text, query.sources or [query.home])

    def anchors(self, query: Query) -> set[str]:
        """The rarest word of each title that the draft has, such as "SOCKS" under "Proxies > SOCKS".

        A query that loses it asks something wider than its reference answers.
        """
        corpus = self._corpus
        shared = (
            set(stems(corpus.chunks[each.place].title, query.lang)) & set(stems(each.question, query.lang))
            for each in query.facts
        )
        return {min(sorted(own), key=corpus.index.spread) for own in shared if own}

    def fault_of_reference(self, query: Query) -> Rejection | None:
        for fact in query.facts:
            if found := _MARKUP.search(fact.text) or _CITES.search(fact.text) or _REFERS.search(fact.text):
                return query.rejected("generic", found[0])
            if is_in_english(fact.text, self._corpus.chunks[fact.place].text, query.lang):
                return query.rejected(
                    "wrong_language", f"its answer is in English, and not in {query.lang.name}"
                )
            known = self._corpus.chunks[fact.place].titled.casefold()
            if made_up := [name for name in _IDENTIFIER.findall(fact.text) if not _stands_in(known, name)]:
                return query.rejected("unfaithful_name", f"the passage lacks {made_up[0]!r}")
            if not set(plain_words(fact.text, query.lang)) - set(plain_words(query.text, query.lang)):
                return query.rejected("holds_answer", fact.text)
            if fault := self._unfaithful(query, fact.text, [fact.place]):
                return fault
        return None

    def _unfaithful(self, query: Query, text: str, places: Sequence[int]) -> Rejection | None:
        """A word in lower case, such as "async", is no name where the corpus has it."""
        corpus = self._corpus
        sentences = "\n\n".join(line.text for place in places for line in corpus.lines(place))
        vouching = [(each, 0) for each in (*self._given, *(corpus.chunks[place].titled for place in places))]
        knows = partial(corpus.index.knows, lang=query.lang)
        guard = Guard(sentences, lang=query.lang, headings=vouching, is_used_nearby=knows, is_lenient=True)
        # The capital of "Use" or "Pass" makes no name of it, as it might in a question.
        verdict = guard.check(
            _SENTENCE_START.sub(lambda word: _as_a_verb(word[0]), text) if query.lang is ENGLISH else text
        )
        return query.rejected(verdict.reason, verdict.detail) if isinstance(verdict, Rejection) else None


def _as_a_verb(word: str) -> str:
    """ "Set" may be a name too, and has a verb's forms, as "China" has not."""
    plain = word.lower()
    return plain if is_english(f"{plain}ing") or is_english(f"{plain}{plain[-1]}ing") else uncapitalized(word)


def _stands_in(text: str, name: str) -> bool:
    """The guard reads "client.get" as words. Its object may have another name in the text, as "r.get"."""
    return (name.partition(".")[2] or name).casefold() in text


def _asks_both(query: Query) -> bool:
    first, second = (set(stems(each.question, query.lang)) for each in query.facts)
    return all(own.intersection(stems(query.text, query.lang)) for own in (first - second, second - first))


def _has_its_form(query: Query) -> bool:
    text, lang = query.text, query.lang
    if count_words(text) not in _WORDS.get(query.style, _USUAL_WORDS) or "? " in text:
        return False
    asks = text.endswith(("?", "？", "؟")) or lang.question_word.match(text)
    if query.style in ("keywords", "symptom"):
        return not asks and (query.style == "keywords" or bool(lang.complains.search(text)))
    if query.style == "how_to":
        return bool(lang.asks_how.search(text))
    return bool(asks or lang.is_question(text) or (lang is not ENGLISH and lang.instructs.match(text)))
