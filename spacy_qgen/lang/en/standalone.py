"""Whether a question or statement can be understood by someone who does not have the text."""

import regex

from .words import FUNCTION_WORDS

_WORD = regex.compile(r"[\w-]+|,")
_POINTS_OUTSIDE = regex.compile(
    r"""(?x) \b(?i:this|these|here)\b
    | \b(?i:those)\b(?!\s(?:who|that|which|with|of|in)\b) | \b(?i:such)\b(?!\s(?:as|that)\b)
    | \b(?i:the)\s(?:latter|following|above|rest|others?|two|former)(?=\s?[,.?:]|\s(?:is|are|was|were)\b)
    | \b(?i:the\sabove|that\s(?:person|time|point|day|year)|the\ssame\s(?:day|year)(?!\s(?:as|that)\b))\b
    | (?<=^Wh(?:at|o)\s(?:is|are|was|were)\s)there(?=\?)
    | \b(?:is|was)\sanother\b(?!\s(?:name|term|word))
    | \b(?i:the|an)\s(?:example|figure|diagram|picture|video|graph)\b(?!\sof\b)
    | (?:^That|\b(?i:at|in|on|of|for|by|to|with|from|through|after|during)\sthat)\s(?!which\b|of\b)\w+
    | (?<!\p{Lu}\w*\s)\bI\b(?!\.\w|(?<!\b(?:am|was|d\w+|can|\w+ould)\sI)[?,.;]|\s(?:is|has|of|in|to)\b)
    | \b(?:me|[Mm]y|myself)\b"""
)
# Any text may have one of these, so a question must say which it means.
UNNAMED = regex.compile(
    r"\bthe (?:first |second |other )?(?:survey|study|report|experiment|trial|group|company|project|team"
    r"|incident)\b(?! (?:of|on|by|about|that|which|called|named)\b)(?!.*\p{Lu})(?<!.\p{Lu}.*)"
)
_SUBJECTS = frozenset({"he", "she", "it", "they"})
OWNERS = frozenset({"his", "her", "its", "their"})
_OBJECTS = frozenset({"him", "them"})
_CLAUSE_OPENER = regex.compile(
    r"when(?:ever)?|if|because|that|after|before|as|while|and|but|so|until|once|where|which|how|what|since"
    r"|(?:al)?though|unless|than"
)
_FRAME = frozenset({"type", "kind", "year", "term", "example", "reason", "purpose", "people", "time"})
# "It" stands for nothing in "How long does it take?" and "Why is it hard to stop?".
_EMPTY_IT = regex.compile(
    r"(?i)\bit (?:takes?|took|mean|called (?:when|if)"
    r"|(?:is |was )?(?:\w+ ){1,2}?(?:for (?:\w+ ){1,4}?)?(?:to|for) (?!the|an? ))"
)
# A later "he" or "its" is the question's own subject: "What did the prince do when he woke?"
_HAS_A_SUBJECT = regex.compile(r"(?:Wh\w+|How) d(?:o|oes|id) (?:the|an?|each|every) \w+ \w+")


def outside_reference(text: str) -> str | None:
    """A word such as "he" or "this" that points to nothing in `text`."""
    if found := _POINTS_OUTSIDE.search(text):
        return found[0]
    words = _WORD.findall(_EMPTY_IT.sub("", text))
    content = 0
    for place, word in enumerate(words):
        key = word if word.isupper() else word.lower()
        if key in _SUBJECTS | OWNERS | _OBJECTS and not _is_bound(words, place, content):
            return str(word)
        is_name = place and word[0].isupper()
        content += 2 if is_name else word.isalpha() and key not in FUNCTION_WORDS | _FRAME
    return None


def _is_bound(words: list[str], place: int, content: int) -> bool:
    """`content` counts the content words before it, and a name as two: a subject and its verb are two."""
    word, before = words[place].lower(), words[place - 1].lower()
    if word in _SUBJECTS | OWNERS and _HAS_A_SUBJECT.match(" ".join(words[:place])):
        return True
    if content < 2 or word == "him":
        return False
    if word in OWNERS:
        return True
    if _CLAUSE_OPENER.fullmatch(words[0].lower() if before == "," else before):
        return True
    return word in ("it", "them") and content > 3 and before != ","
