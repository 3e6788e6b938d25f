"""What to ask about: the default target ranker.

It proposes entities, amounts, capitalized runs and phrases, so that it works on any pipeline, and does
better the more that pipeline has annotated.
"""

from collections import Counter
from collections.abc import Iterator

import regex
from spacy.tokens import Doc, Span, Token

from ..delex.words import FUNCTION_WORDS, is_english
from ..protocols import Target
from ..question import Entity
from .amounts import find_amounts
from .passages import entities_of

_NAME_SCORE = 0.8
_LABEL_SCORES = {
    "PERSON": 0.85, "DATE": 0.85, "MONEY": 0.8, "PERCENT": 0.8, "QUANTITY": 0.8, "TIME": 0.7,
    "CARDINAL": 0.65, "NORP": 0.4, "MISC": 0.55, "ORDINAL": 0.2,
}  # fmt: skip
_VAGUE = regex.compile(
    r"(?i)one|first|today|now|daily|annual(?:ly)?|(?:the |this |that |last |next )?\w+ day"
)
_GLUE = r"(?:[-–/.(]|-[ \t]*[\r\n]\s*)?"
_GLUED_BEFORE = regex.compile(rf"\w{_GLUE}\Z")
_GLUED_AFTER = regex.compile(rf"{_GLUE}\w")
_LEADS_TO_TERM = frozenset({"called", "termed", "named", "as", "by", "is", "are", "from", "into"})
_PRONOUNS = frozenset(
    {"this", "that", "these", "those", "such", "its", "their", "his", "her", "my", "our", "your"}
)


def rank_targets(doc: Doc) -> list[Target]:
    """Every span worth asking about, with a score. Spans may overlap."""
    text = doc.text
    scores: dict[tuple[int, int], float] = {}
    for start, end, score in (*_facts(doc), *_phrases(doc)):
        span = doc.char_span(start, end, alignment_mode="expand")
        if span is not None and _is_whole(text, start, end):
            scores.setdefault((start, end), score * _context_weight(span))
    # A name on every line is the text's subject: it belongs in questions more than in answers.
    keys = {place: " ".join(text[slice(*place)].lower().split()) for place in scores}
    counts = Counter(keys.values())
    return [
        Target(*place, score * (1 if counts[keys[place]] < 3 else 0.8)) for place, score in scores.items()
    ]


def _facts(doc: Doc) -> Iterator[tuple[int, int, float]]:
    for entity in _outermost([*entities_of(doc), *find_amounts(doc.text)]):
        score = _LABEL_SCORES.get(entity.label, _NAME_SCORE)
        is_loose_date = entity.label in ("DATE", "TIME") and not regex.search(
            r"\d|\p{Lu}|^\w+ \w+s$", entity.text
        )
        if is_loose_date or _VAGUE.fullmatch(entity.text):
            score = 0.2
        yield entity.start, entity.end - len(regex.findall(r"(?:['’]s)?$", entity.text)[0]), score
    if not doc.ents:
        for run in _runs(doc, capitalized=True):
            if len(run) > 1 or not is_english(run.text.lower()):
                yield run.start_char, run.end_char, 0.75


def _outermost(entities: list[Entity]) -> Iterator[Entity]:
    """Of a model's "232" and the rules' "232 °C", the longer is the whole answer."""
    end = 0
    for entity in sorted(entities, key=lambda entity: (entity.start, -entity.end)):
        if entity.end > end:
            end = entity.end
            yield entity


def _phrases(doc: Doc) -> Iterator[tuple[int, int, float]]:
    has_chunks = doc.has_annotation("DEP") and doc.vocab.get_noun_chunks is not None
    for phrase in doc.noun_chunks if has_chunks else _runs(doc, capitalized=False):
        words = [token for token in phrase if not token.is_space and not token.is_punct]
        content = [token for token in words if token.lower_ not in FUNCTION_WORDS]
        if (
            not content
            or len(words) > 7
            or words[0].lower_ in _PRONOUNS
            or words[-1].lower_ in FUNCTION_WORDS
        ):
            continue
        score = 0.45 if has_chunks else 0.35
        score += 0.1 * (len(content) > 1) + 0.1 * any(
            len(word) > 8 or not is_english(word.lower_) for word in content
        )
        score += 0.1 * (words[0].i > 0 and words[0].nbor(-1).lower_ in _LEADS_TO_TERM)
        yield words[0].idx, words[-1].idx + len(words[-1]), score


def _runs(doc: Doc, capitalized: bool) -> Iterator[Span]:
    """Stretches of content words: the nearest thing to noun phrases without a parser."""

    def belongs(token: Token) -> bool:
        if not token.is_alpha or token.lower_ in FUNCTION_WORDS or token.like_num:
            return False
        return not token.is_lower if capitalized else not token.lower_.endswith(("ed", "ly"))

    start = 0
    for token in (*doc, None):
        if token is None or not belongs(token):
            end = len(doc) if token is None else token.i
            if 0 < end - start <= 4:
                yield doc[start:end]
            start = end + 1


def _is_whole(text: str, start: int, end: int) -> bool:
    """Whether a span is no piece of a compound, formula or address, and closes the brackets it opens."""
    words = text[start:end]
    glued = _GLUED_BEFORE.search(text[max(start - 12, 0) : start]) or _GLUED_AFTER.match(text, end)
    balanced = words.count("(") == words.count(")") and words.count('"') % 2 == 0 and "[" not in words
    return 0 < len(words) <= 100 and balanced and not glued and not regex.search(r"://|www\.|@", words)


def _context_weight(span: Span) -> float:
    """Lower for a span that is a poor answer where it stands."""
    doc = span.doc
    before = doc[span.start - 1].lower_ if span.start else ""
    after = doc[span.end] if span.end < len(doc) else None
    following = after.lower_ if after is not None else ""
    if before in ("(", "[") or before in ("figure", "fig", "table", "chapter", "section", "page"):
        return 0.4
    if span.text.isdigit() and span.start and doc[span.start - 1].is_title and before not in FUNCTION_WORDS:
        return 0.3  # the number of "Hall 112" counts nothing
    if before in ("and", "or") or following in ("and", "or") or span.root.dep_ == "conj":
        return 0.6  # one of several right answers
    if span.root.dep_ in ("compound", "amod", "poss") or following in ("of", "'s", "’s"):
        return 0.7  # a part of a longer phrase
    return 1.0
