"""How an English manual speaks to its users, and how they search it."""

import regex

_FAILS = r"(?:raise[sd]?|throws?|fail(?:s|ed)?|error|crash\w*|leak\w*|cannot|unable)"
_IF = r"(?:if|when|unless|otherwise|without)"
TROUBLE = regex.compile(  # a sentence that says when something goes wrong, or what will not work
    rf"(?i)\b(?:{_IF}\b[^\n]{{0,150}}\b{_FAILS}|{_FAILS}\b[^\n]{{0,150}}\b{_IF}|won['’]t|(?:will|does) not)\b"
)
ADDRESSES_THE_USER = regex.compile(
    r"\b(?:[Yy]our?|To \w+ [^.,\n]{1,80},|Use|Set|Run|Press|Click|Select|Install)\s"
)
OPENS_A_QUESTION = regex.compile(r"(?i)(?:wh(?:at|ich|o|en|ere|y)|how|can|does|do|is|are)\b")
ASKS_HOW = regex.compile(r"(?i)\b(?:(?:how|way) to|how \w+ (?:i|you|we|one))\b")
COMPLAINS = regex.compile(
    r"(?i)n['’]t\b|(?:error|exception)|\b(?:not?|cannot|too|keeps?|still|stuck|wrong|missing|slow|empty)\b"
    r"|\b(?:fail|crash|hang|break|throw|raise|leak|stop|ignor|times? out|timing out)"
)
