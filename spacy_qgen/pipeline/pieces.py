"""Annotating long text in bounded pieces, while the question components see the whole document."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, takewhile
from typing import Any

from spacy.lang.en import English
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import registry

from ..limits import check_length
from .positions import ORDER, factory_of

PIECE_TOKENS = 2000
_STOPS = (".", "!", "?")
_LONGEST_WORD = 300  # spaCy's tokenizer and its test for URLs take time by the square of a word's length
_ENDLESS = re.compile(rf"(?<!\S)(\S{{{_LONGEST_WORD},}} ?)")


def pipe_in_pieces(
    nlp: Language,
    texts: Iterable[str | Doc],
    on_tokens: Callable[[int], object] | None = None,
    **options: Any,
) -> Iterator[Doc]:
    """`nlp.pipe`, but the components before the first question component get a bounded piece at a time."""
    disabled = list(options.pop("disable", ()))
    head = list(takewhile(lambda name: factory_of(nlp, name) not in ORDER, nlp.pipe_names))
    others = [*disabled, *nlp.pipe_names[len(head) :]]

    def annotate(docs: Iterable[Doc]) -> Iterator[Doc]:
        for batch in _batches(docs):
            yield from Language.pipe(nlp, batch, disable=others, component_cfg=options.get("component_cfg"))
            if on_tokens:
                on_tokens(sum(map(len, batch)))

    def annotated() -> Iterator[Doc]:
        docs = (tokenized(nlp, text) if isinstance(text, str) else nlp._ensure_doc(text) for text in texts)
        for batch in _batches(docs):
            if len(batch[0]) <= PIECE_TOKENS or not head:
                yield from annotate(batch)
            else:
                yield _join(batch[0], annotate(_split(batch[0])))

    return Language.pipe(nlp, annotated(), disable=[*disabled, *head], **options)


def tokenized(nlp: Language, text: str) -> Doc:
    """By the tokenizer alone, since `make_doc` would enforce a limit that is meant for the parser."""
    check_length(len(text))
    parts = _ENDLESS.split(text) if isinstance(nlp.tokenizer, Tokenizer) else [text]
    if len(parts) == 1:
        return nlp.tokenizer(text)
    docs = [_cut(nlp, part) if place % 2 else nlp.tokenizer(part) for place, part in enumerate(parts) if part]
    whole = Doc.from_docs(docs, ensure_whitespace=False)
    for start in accumulate(map(len, docs[:-1])):
        whole[start].is_sent_start = None
    return whole


def _cut(nlp: Language, endless: str) -> Doc:
    word = endless.rstrip(" ")
    words = [word[start : start + _LONGEST_WORD] for start in range(0, len(word), _LONGEST_WORD)]
    return Doc(nlp.vocab, words, [False] * (len(words) - 1) + [word != endless])


def _batches(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    """In order, at most a piece's worth of tokens at a time. A longer document comes alone."""
    batch: list[Doc] = []
    size = 0
    for doc in docs:
        if batch and size + len(doc) >= PIECE_TOKENS:
            yield batch
            batch, size = [], 0
        batch.append(doc)
        size += len(doc) + 1
    if batch:
        yield batch


def _split(doc: Doc) -> Iterator[Doc]:
    """Cut after a paragraph if one ends in a piece's second half, or else after a sentence."""
    names: Any = list(doc._get_array_attrs())
    array = doc.to_array(names)  # `as_doc` would compute this again for every piece
    start = 0
    while start < len(doc):
        end = min(start + PIECE_TOKENS, len(doc))
        if end < len(doc):
            tail = doc[end - PIECE_TOKENS // 2 : end]
            last = max(tail, key=lambda token: (token.text.count("\n") > 1, token.text in _STOPS, token.i))
            end = last.i + 1
        yield doc[start:end].as_doc(array_head=names, array=array)  # type: ignore[call-arg]
        start = end


def _join(doc: Doc, pieces: Iterable[Doc]) -> Doc:
    def slim(piece: Doc) -> Doc:
        piece.tensor = doc.tensor[:0]  # by far a piece's largest part, and of no use later
        return piece

    whole = Doc.from_docs(list(map(slim, pieces)), ensure_whitespace=False)
    # One dict for both, so that the Doc that the caller passed in gets its questions too.
    doc.user_data.update(whole.user_data)
    whole.user_data, whole.cats, whole._context = doc.user_data, doc.cats, doc._context
    for key, group in doc.spans.items():
        spans = (
            whole.char_span(span.start_char, span.end_char, span.label, alignment_mode="expand")
            for span in group
        )
        whole.spans.setdefault(key, [span for span in spans if span is not None])
    return whole


class LongTextEnglish(English):
    """English whose memory for annotation does not grow with the length of a text."""

    def __call__(self, text: str | Doc, **options: Any) -> Doc:
        (doc,) = pipe_in_pieces(self, [text], **options)
        return doc

    def pipe(self, texts: Iterable[Any], *, as_tuples: bool = False, **options: Any) -> Iterator[Any]:
        if as_tuples:  # spaCy unpacks them, and calls this method again
            return super().pipe(texts, as_tuples=True, **options)
        return pipe_in_pieces(self, texts, **options)


@registry.callbacks("spacy-qgen.LongTexts.v1")
def make_long_texts() -> Callable[[Language], Language]:
    """For `[nlp.after_creation]`, so that a saved pipeline still handles long texts when it is loaded."""

    def with_long_texts(nlp: Language) -> Language:
        return LongTextEnglish(
            nlp.vocab, max_length=sys.maxsize, meta=nlp.meta, create_tokenizer=lambda _: nlp.tokenizer
        )

    return with_long_texts
