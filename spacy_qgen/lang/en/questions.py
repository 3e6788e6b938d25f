"""How English questions are worded."""

import regex

QUESTION_WORD = regex.compile(r"(?i)\b(?:wh(?:at|ich|om?|ose|en|ere|y)|how)\b")
_ASKS = regex.compile(
    r"(?i)(?:\w+ )?(?:wh(?:at|ich|om?|ose|en|ere|y)|how)\b|(?:is|are|was|were|do|does|did|can|has|have)\b"
)
COUNTS_OR_DATES = regex.compile(r"(?i)\b(?:how m(?:any|uch)|when|wh\w+ year)\b")
WANTED = regex.compile(r"(?i)^(?:what|which|how many) (?!year\b)(\w+)")  # the sort of thing that is asked for
INSTRUCTS = regex.compile(r"(?:Explain|Describe|Compare|Contrast|Define|Distinguish)\b")
ASKS_FOR_A_REASON = regex.compile(rf"Why\b|{INSTRUCTS.pattern}")
TRUE_OR_FALSE = regex.compile(r"(?i)^(?:true or false|t/f)\s?[?:.]\s*|\s*\(?true or false[?.]?\)?$")
_TEXT = r"(?:passage|paragraph|text|article|excerpt|context|story|sentence|document)"
ALWAYS_GENERIC = regex.compile(
    rf"""(?ix) \b(?:
        (?:which|what|one|all|none)\s(?:one\s)?of\s(?:(?:the\s)?following|these|the\sabove)
      | the\sfollowing\s(?:is|are)
      | (?:main|central)\s(?:idea|topic|point|theme|purpose|subject)\s?(?:\?|(?:of|in)\s(?:the|this)\s{_TEXT})
      | (?:best|good|suitable)\stitle
      | (?:according\sto|from|in|of)\s(?:the|this)\s(?:above\s)?passage(?!\s(?:of|to))
      | what\s(?:is|was)\s(?:this|it|(?:the|this)\s{_TEXT})\s(?:\w+ly\s)?about
      | (?:figure|table|diagram|picture)\s(?:above|below)
      | what\sis\sthe\s(?:question|answer)\s?\?
      | (?:last|first|full)\sname\sof\sthe\sperson
    )"""
)
# A pupil needs no such words, and the question is whole without them.
CITES_THE_TEXT = regex.compile(
    r"(?i)^(?:according to|based on) the (?:passage|text), "
    r"|,? (?:according to|as \w+ed in|mentioned in) the (?:passage|text)(?=\?)"
)
SPEAKERS = ("author", "narrator", "writer")
FIRST_PERSON = regex.compile(r"(?i)\b(?:i|me|my|we|our)\b")
# These are fine where the passage is itself about an article or an author.
ABOUT_THE_TEXT = regex.compile(
    rf"(?i)\b(?:the|this) ({_TEXT}|{'|'.join(SPEAKERS)})\b(?! of (?!th(?:e|is) {_TEXT}))"
)
HAS_MANY_ANSWERS = regex.compile(
    r"(?i)\b(?:an example|one (?:of|\w+ of)|another|an? (?:type|kind|form) of)\b"
)
OF_THE_ABOVE = regex.compile(r"(?i)(?:all|none|both|neither) of (?:the (?:above|options|answers)|these)\b")
# It asks which option does not hold.
NEGATIVE_STEM = regex.compile(
    r"""(?ix) (?<= \bwhich\s(?:one\s)?of\b (?:(?!\b(?:why|how|when|if|that|because)\b).)*
      \b(?:is|are|was|were|do|does|did|can|would) ) \snot\b
    | (?-i:\sNOT)\b | ,?\sexcept\b(?=\W*$)"""
)


def yes_or_no(reply: str) -> bool | None:
    """What a reply starts with, however it is marked up. It may be in the language of the text."""
    word = regex.match(
        r"(?i)\W*(?:(?:answer|verdict)\W+)?(?:(yes|s[íì]|sim|ja|oui)|no|non|nein|não)\b", reply
    )
    return None if word is None else bool(word[1])


def finish(draft: str) -> str:
    """Mend what is only typography: spacing, the first capital and a missing question mark."""
    text = regex.sub(r" (?=[?,](?: |$))", "", " ".join(draft.split()))
    if INSTRUCTS.match(text):
        return text if text.endswith((".", "?")) else f"{text}."
    if _ASKS.match(text):
        text = text[0].upper() + text[1:]
        if "?" not in text:
            text = text.rstrip(".") + "?"
    return text
