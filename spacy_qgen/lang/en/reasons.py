"""How English sentences give a reason, a consequence or a means, and how questions ask for one."""

import regex

_CUES = {
    "Why": r"because|since|so that|, (?:and )?so|therefore|thus|as a result|due to|in order to|why"
    r"|, for (?:s?he|they|it)",
    "What happens": r"when|if|once|as soon as|after",
    "How": r"by \w+ing|allows?|enables?|helps?|through",
}
_PAST = regex.compile(r"\b(?:was|were|had|did|said|went|came|took|saw|could|would)\b")
_ENDS_IN_ED = regex.compile(r"\b\p{Ll}{3,}ed\b")
_PRESENT = regex.compile(r"\b(?:is|are|has|have|does|can|will|may)\b")
_CONTRAST = regex.compile(r"(?i)\b(?:whereas|unlike|in contrast|on the other hand|differs? from)\b|, while\b")
_RULE = regex.compile(
    r"(?i)^(?:when|as the)\b|, the (?:\w+er|more|less) (?:\w+ )?the\b|\b(?:if|causes?|prevents?)\b"
)
_REASON = regex.compile(
    r"(?i)\b(?:because|so that|so as to|therefore|thus|as a result|due to|in order to|motives?|purpose"
    r"|reason for|fear(?:ed|ing)|hop(?:ed|ing) to|allows?|enables?)\b|^(?:\w+, )?to \w+ [^,]+,"
)
# Of one sentence, so a stop that is not its last belongs to a number or an abbreviation.
_IN_CLAUSE = r"(?:[^,;:.!?\"“”()—]|(?<=\d)[,:](?=\d)|\.(?=\s?\w))"
_STATED = regex.compile(
    rf"""(?ix) \b(?:because|so\sthat|in\sorder\sto|so\sas\sto|due\sto|for\sfear)\s{_IN_CLAUSE}+(?<!\s)
    | (?<=[,;]\s(?:for|as|since)\s)(?:I|s?he|they|it|we|there)\s{_IN_CLAUSE}+(?<!\s)
    | \w{_IN_CLAUSE}+?(?=(?:[,;]|,?\sand)\s(?:therefore|so\s(?:I|s?he|they|we|the))\b)"""
)
ASKS_TO_EXPLAIN = regex.compile(
    r"""(?x) (?i:\b(?:why|how(?!\s(?:many|much|long|old|far|often))|would|happen(?:s|ed)?|differ\w*|effects?
      |impacts?|results?|consequences?|purpose|reasons?|causes?|relationship)\b)
    | ^(?:Explain|Compare|Contrast|Distinguish)\b | \.\s\p{Lu}  # a case that is described first"""
)
SHALLOW = regex.compile(r"How (?:many|much|long|old|far|often|big|large|tall)\b")


def openings_for(sentence: str) -> list[str]:
    """The forced starts of the drafts, the most promising first."""
    openings = dict.fromkeys([cue_of(sentence) or "Why", *_CUES])
    next_step = "What happened after" if _PAST.search(sentence) else "What happens when"
    return [next_step if opening == "What happens" else opening for opening in openings]


def cue_of(sentence: str) -> str:
    return next((name for name, cue in _CUES.items() if regex.search(rf"(?i)\b(?:{cue})\b", sentence)), "")


def stated_reasons(sentence: str) -> list[tuple[int, int]]:
    """The clauses that answer "why"."""
    return [match.span() for match in _STATED.finditer(sentence) if len(match[0].split()) > 2]


def is_past(text: str) -> bool:
    """Whether it tells of events, and not of how things are."""
    return len(_PAST.findall(text)) + len(_ENDS_IN_ED.findall(text)) / 2 > len(_PRESENT.findall(text))


def styles_for(sentence: str) -> list[str]:
    """The deep questions that it can carry. A rule can be applied to a new case, and an event cannot."""
    fits = {
        "apply": _RULE.search(sentence) and not is_past(sentence),
        "compare": _CONTRAST.search(sentence),
        "why": _REASON.search(sentence),
    }
    return [style for style, is_fit in fits.items() if is_fit]
