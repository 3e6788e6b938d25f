"""Raised and lowered text. Set on the line, it would turn 10² into 102, and "Paris¹" into a new name."""

from collections.abc import Iterator, Sequence

import regex

from ..lang.en.words import MONTHS, UNITS, singular

_SIGNS = "0123456789+-−–"
_RAISED = str.maketrans(_SIGNS + "∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻°")
_LOWERED = str.maketrans(_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋")
_NUMBER = regex.compile(r"[\d+−–-]+")
_NOTE = regex.compile(r"\d+(?:[,–-] ?\d+)*|[a-z]")
_ALWAYS_A_NOTE = regex.compile(r"\[.*\]|[*†‡§]+")
_ORDINAL = regex.compile(r"(?i)st|nd|rd|th|er?|re|[eè]me|[oaºª]")
# A word, a year or the end of a clause. A power follows a number, a unit or a variable.
_TAKES_A_NOTE = regex.compile(
    rf"""(?ix) (?: (?P<word>\p{{L}}{{3,}}) | [.,;:!?”"’%]
    | (?: \b(?:in|since|by|until|from|to|year|{"|".join(sorted(MONTHS))})\s | ,\s | [–(] )
      (?:1\d|20)\d\d \)? )$"""
)
_BEFORE_A_POWER = UNITS | {
    "sin", "cos", "tan", "log", "mol", "radius", "diameter", "side", "width", "length", "height", "distance",
    "speed", "velocity",
}  # fmt: skip
_NEAR = 24  # characters


def superscript(text: str) -> str:
    """In Unicode's small figures, or else after a caret."""
    text = "".join(text.split())
    if _NUMBER.fullmatch(text) or regex.fullmatch(r"[∘°′″]*", text):
        return text.translate(_RAISED)
    return f"^{text}" if regex.fullmatch(r"[\d.]+|\w", text) else f"^({text})"


def subscript(text: str) -> str:
    text = "".join(text.split())
    if _NUMBER.fullmatch(text) or not text:
        return text.translate(_LOWERED)
    return f"_{text}" if text.isalnum() else f"_({text})"


def on_the_line(runs: Sequence[tuple[str, int]]) -> Iterator[str]:
    """The text of each run of a line, which is raised (1), lowered (-1) or neither. Footnote marks go."""
    before = ""
    for place, (text, level) in enumerate(runs):
        if level > 0 and (core := text.strip()):
            text = text.replace(
                core, _numerator(text, before, runs[place + 1 : place + 3]) or _raised(core, before)
            )
        elif level and (core := text.strip()):
            text = text.replace(core, _lowered(core, before))
        before = (before + text)[-_NEAR:]
        yield text


def _numerator(text: str, before: str, ahead: Sequence[tuple[str, int]]) -> str | None:
    """The 1 of 3¹/₂, but not the 3 of 10³/4."""
    after, last = "".join(each for each, _ in ahead), " " if text[0] == " " else before[-1:]
    if (
        not (text.strip().isdecimal() and regex.match(r"\s?[/⁄]\s?\d", after))
        or last.isalpha()
        or last == ")"
    ):
        return None
    if not last.isdecimal():
        return text.strip()
    return f" {text.strip()}" if "⁄" in after[:2] or any(level < 0 for _, level in ahead) else None


def _raised(text: str, before: str) -> str:
    if _ALWAYS_A_NOTE.fullmatch(text) or (_NOTE.fullmatch(text) and _takes_a_note(text, before)):
        return ""
    is_ending = _ORDINAL.fullmatch(text) if before[-1:].isdecimal() else regex.fullmatch(r"\p{L}{2,}", text)
    is_power = regex.search(r"(?:\be|\d|\))$", before) or not regex.search(r"\p{L}{2}", text)
    is_plain = (is_ending and not regex.search(r"\be$", before)) or not is_power
    return text if is_plain or not regex.search(r"[\w+−∘-]", text) else superscript(text)


def _takes_a_note(text: str, before: str) -> bool:
    if not before.strip():
        return text.isalpha()  # the note itself, where ¹⁴C is an isotope
    found = _TAKES_A_NOTE.search(before)
    word = ((found and found["word"]) or "").lower()
    is_squared = {word, singular(word)} & _BEFORE_A_POWER or (word and regex.search("[=×÷]", before))
    return bool(found) and not (text in ("2", "3") and is_squared)


def _lowered(text: str, before: str) -> str:
    is_denominator = regex.search(r"\d\s?[/⁄]\s?$", before)
    return text if is_denominator or not regex.search(r"\w", text) else subscript(text)
