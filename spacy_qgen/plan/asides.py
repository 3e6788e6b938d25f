"""The parts of a document that state nothing to ask about, whatever a target ranker makes of them."""

from collections.abc import Iterator

import regex

from ..lang.en.words import FUNCTION_WORDS, MONTHS
from ..text.blocks import find_blocks
from ..text.passages import Outline

_EXHIBIT = r"(?:Fig(?:ure)?s?\.?|Tables?|Plate|Photo(?:graph)?|Image|Illustration|Exhibit|Chart|Diagram|Map)"
_NUMBER = r"[A-Z]?\d+(?:[.-]\d+)*[a-z]?"
_CAPTION = regex.compile(
    rf"(?i:{_EXHIBIT})\s*{_NUMBER}(?:[:.]|\s[-–—|])?\s+[\p{{Lu}}(]|(?i:{_EXHIBIT}|Source|Credit|Caption):"
)
_CAPTION_CHARS = 400  # a longer block has run on into the text
_BACK_MATTER = regex.compile(
    r"(?i)[#\d. ]*(?:references|bibliography|works cited|literature cited|further reading|external links"
    r"|see also|(?:foot|end)notes|acknowledge?ments|(?:image|photo) credits):?"
)
_REFERENCE = regex.compile(
    r"\[\d+\]\s|(?:\d+\.\s+|[-*]\s+)?\p{Lu}[\w'’-]+,\s(?:\p{Lu}\.\s?)++(?:\(?\d{4}|&|,\s(?:&|\p{Lu}))"
)
_NO_STATEMENT = regex.compile(
    rf"""(?x) :// | \bwww\. | \bdoi: | \bISBN\b | \bpp\.\s?\d | © | \b(?i:all\ rights\ reserved|CC\ BY)\b
    | ^{_EXHIBIT}\s*(?:{_NUMBER}|above|below) | \?[\s"”’'\])(]*$
    | \bthis\s(?:chapter|section|book|lesson|video|module|link|website|animation)\b"""
)
POINTER = regex.compile(
    rf"""(?x) \s?\(\s*(?:[Ss]ee\s|{_EXHIBIT}\s|[Cc]redit\b)[^()]*\)
    | \s?\[(?:[\d,\s–-]+|[a-z]|note\s\d+|citation\sneeded)\]
    | \s?\(\p{{Lu}}[^()]{{1,60}}(?:,|al\.)\s\d{{4}}[a-z]?\)
    | \b(?:{_EXHIBIT}|Chapter|Section|Equation|Example|Appendix|[Pp]age)\s(?:{_NUMBER}|above|below)\b"""
)
# What is left before a sentence when a line break is lost: a heading, or a section's or footnote's number.
_RUN_IN_HEADING = regex.compile(
    r"(?:\d+(?:\.\d+)*\s)?(?:\p{Lu}[\w'’-]+:?\s(?:(?:of|and|the|in)\s)*){1,8}"
    r"(?=(?:The(?:re|se)?|This|In|When|If|It|An|As|At|Although|Most|Many|Some|All|Each|For|Because)\s\p{Ll})"
    rf"|\d+(?:\.\d+)*\s(?!(?i:{'|'.join(sorted(MONTHS))})\b)(?=\p{{Lu}}\p{{Ll}})"
)


def find_asides(outline: Outline) -> Iterator[tuple[int, int]]:
    """Headings, captions, references, links, pointers such as "Figure 3", and the text's own questions."""
    text, is_back_matter = outline.text, False
    for start, end, kind in find_blocks(text):
        if kind == "heading":
            is_back_matter = bool(_BACK_MATTER.fullmatch(text, start, end))
        is_short = end - start <= _CAPTION_CHARS
        is_labelled = is_short and (_CAPTION.match(text, start, end) or _REFERENCE.match(text, start, end))
        if kind == "heading" or is_back_matter or is_labelled:
            yield start, end
    for start, end, *_ in outline.sentences:
        if _NO_STATEMENT.search(text[start:end]):
            yield start, end
        yield start, start + len(run_in_heading(text[start:end]))
    yield from (pointer.span() for pointer in POINTER.finditer(text))


def run_in_heading(sentence: str) -> str:
    """As in "Activation Energy There is a barrier"."""
    heading = _RUN_IN_HEADING.match(sentence)
    return heading[0] if heading and sentence.split()[0].lower() not in FUNCTION_WORDS else ""
