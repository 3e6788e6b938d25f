"""How English marks captions, references and pointers, which state nothing to ask about."""

import regex

from .words import FUNCTION_WORDS, MONTHS

EXHIBIT = r"(?:Fig(?:ure)?s?\.?|Tables?|Plate|Photo(?:graph)?|Image|Illustration|Exhibit|Chart|Diagram|Map)"
NUMBER = r"[A-Z]?\d+(?:[.-]\d+)*[a-z]?"
CAPTION = regex.compile(
    rf"(?i:{EXHIBIT})\s*{NUMBER}(?:[:.]|\s[-–—|])?\s+[\p{{Lu}}(]|(?i:{EXHIBIT}|Source|Credit|Caption):"
)
BACK_MATTER = regex.compile(
    r"(?i)[#\d. ]*(?:references|bibliography|works cited|literature cited|further reading|external links"
    r"|see also|(?:foot|end)notes|acknowledge?ments|(?:image|photo) credits):?"
)
REFERENCE = regex.compile(
    r"\[\d+\]\s|(?:\d+\.\s+|[-*]\s+)?\p{Lu}[\w'’-]+,\s(?:\p{Lu}\.\s?)++(?:\(?\d{4}|&|,\s(?:&|\p{Lu}))"
)
NO_STATEMENT = regex.compile(
    rf"""(?x) :// | \bwww\. | \bdoi: | \bISBN\b | \bpp\.\s?\d | © | \b(?i:all\ rights\ reserved|CC\ BY)\b
    | ^{EXHIBIT}\s*(?:{NUMBER}|above|below) | \?[\s"”’'\])(]*$
    | \bthis\s(?:chapter|section|book|lesson|video|module|link|website|animation)\b"""
)
SEE_EXHIBIT = regex.compile(rf"\s?\((?:[Ss]ee\s)?{EXHIBIT}\s{NUMBER}\)")
POINTER = regex.compile(
    rf"""(?x) \s?\(\s*(?:[Ss]ee\s|{EXHIBIT}\s|[Cc]redit\b)[^()]*\)
    | \s?\[(?:[\d,\s–-]+|[a-z]|note\s\d+|citation\sneeded)\]
    | \s?\(\p{{Lu}}[^()]{{1,60}}(?:,|al\.)\s\d{{4}}[a-z]?\)
    | \b(?:{EXHIBIT}|Chapter|Section|Equation|Example|Appendix|[Pp]age)\s(?:{NUMBER}|above|below)\b"""
)
# What is left before a sentence when a line break is lost: a heading, or a section's or footnote's number.
RUN_IN_HEADING = regex.compile(
    r"(?:\d+(?:\.\d+)*\s)?(?:\p{Lu}[\w'’-]+:?\s(?:(?:of|and|the|in)\s)*){1,8}"
    r"(?=(?:The(?:re|se)?|This|In|When|If|It|An|As|At|Although|Most|Many|Some|All|Each|For|Because)\s\p{Ll})"
    rf"|\d+(?:\.\d+)*\s(?!(?i:{'|'.join(sorted(MONTHS))})\b)(?=\p{{Lu}}\p{{Ll}})"
)


def run_in_heading(sentence: str) -> str:
    """As in "Activation Energy There is a barrier"."""
    heading = RUN_IN_HEADING.match(sentence)
    return heading[0] if heading and sentence.split()[0].lower() not in FUNCTION_WORDS else ""
