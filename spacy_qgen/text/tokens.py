"""The guard's tokens: a number with its sign is one token, and so is a formula such as Ca(OH)2."""

import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..lang.en.words import ABBREVIATIONS, CARDINALS, MULTIPLIERS, NUMBER_WORDS

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"  # scripts with no spaces
_LETTER = rf"(?![{UNSPACED}])[\p{{L}}\p{{M}}\u00ad\u200b-\u200d\u2060]"
_TOKEN = regex.compile(
    rf"""
      (?P<number>
        (?: (?<![\w)%°]|\d\s|[-–—]) (?: [-−+±] | –(?=\d) ) (?=\p{{Sc}}?\.?\p{{N}}) )?
        (?: \p{{Sc}}\s? )?
        (?: (?<![\w.)]) \. )?
        (?: \d{{1,3}} (?: [ \u00a0\u2009\u202f] \d{{3}} \b )+ | \p{{N}}+ )
        (?: (?: [.,:/⁄⁻٫٬] | \^[-−]? ) \p{{N}}+ )*
        (?: (?: st|nd|rd|th ) \b | (?<=\d0) ['’]?s \b | \s?% | \s+ per \s? cent \b )?
      )
    | (?P<skip>
        (?<=[\w.™®]) ['’][sS]\b | ['’‘"“”„«»™®©*_\p{{Cf}}]
      | (?<=\w) [-‐‑–] (?= (?: [ \t]* [\r\n] \s* )? \w )
      | (?<= (?: hundred|thousand ) \s+ ) and \b
      )
    | (?P<word>
        [\p{{Katakana}}ー]+ | \p{{Hiragana}}+ | (?=\p{{L}}) [{UNSPACED}] \p{{M}}*
      | \p{{L}} (?: \.\p{{L}}\b )+
      | \p{{L}} (?: {_LETTER} | (?<!\p{{Lo}}) \p{{N}} | \(\p{{Lu}}\w*\) | ['’](?![sS]\b)\p{{L}} )*
        (?: (?<=\p{{Lu}}) (?: \+\+ | \# ) )?
      )
    | (?P<mark> °\s?[CFKcf]\b | \S )
    """,
    regex.VERBOSE,
)
_LONGEST_NUMBER = 4  # words
_INVISIBLE = regex.compile(r"[\p{Cf}\s]")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_THOUSANDS = {False: regex.compile(r"[,٬](?=\d{3}(?!\d))|'"), True: regex.compile(r"\.(?=\d{3}(?!\d))|'")}
_SAME = str.maketrans({"−": "-", "–": "-", "’": "'", "⁄": "/", "℃": "°c", "℉": "°f"})
AS_TYPED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")  # only in a word: H2O is H₂O, but 1012 is not 101₂


class Token(NamedTuple):
    key: str  # what two spellings of one word share
    kind: Literal["word", "number", "mark"]
    text: str
    start: int
    end: int
    owns: bool = False  # it has a possessive ending


def fold(text: str) -> str:
    """Drop case, ligatures and invisible characters. Accents and superscripts stay: 10² is not 102."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", text.casefold()).translate(_SAME))


def count_words(text: str) -> int:
    """In a script with no spaces, two characters make about a word."""
    return max(len(text.split()), 0 if text.isascii() else len(_UNSPACED.findall(text)) // 2)


def tokenize(text: str, lang: LanguageRules = ENGLISH) -> list[Token]:
    """Words, numbers and marks, less quotes, possessives, inner hyphens and the dots of abbreviations."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        if match.lastgroup == "skip":
            if tokens and match[0][0] in "'’" and tokens[-1].end == start:
                tokens[-1] = tokens[-1]._replace(owns=True)
            continue
        if lang is not ENGLISH and (elided := lang.elision.match(text, start, end)):
            tokens.append(Token(fold(elided[0]), "word", elided[0], *elided.span()))
            start = elided.end()
        token = _token(text[start:end], str(match.lastgroup), start, lang)
        last = tokens[-1] if tokens else None
        if last and _is_abbreviation_dot(last, token):
            continue
        if last and _continues_number(last, token, text[last.end : token.start]):
            key = f"{last.key} {token.key}"
            tokens[-1] = Token(key, "number", text[last.start : token.end], last.start, token.end)
        else:
            tokens.append(token)
    return tokens if lang is ENGLISH else list(_with_whole_numbers(tokens, text, lang))


def _with_whole_numbers(tokens: list[Token], text: str, lang: LanguageRules) -> Iterator[Token]:
    """As one token each: "treinta y dos", "quatre-vingts" and "5 Prozent"."""
    end = 0
    for place, token in enumerate(tokens):
        if token.start < end:
            continue
        key, end = token.key, token.end
        for last in (
            range(place + 1, min(place + _LONGEST_NUMBER, len(tokens))) if token.kind == "number" else ()
        ):
            if whole := lang.number_words.get(" ".join(fold(each.text) for each in tokens[place : last + 1])):
                key, end = whole, tokens[last].end
        if token.kind == "number" and (percent := lang.percent.match(text, end)):
            key, end = f"{key}%", percent.end()
        yield token._replace(key=key, text=text[token.start : end], end=end)


def _token(text: str, group: str, start: int, lang: LanguageRules) -> Token:
    key, end = fold(text), start + len(text)
    if group == "mark":
        return Token(key, "mark", text, start, end)
    if group == "word" and key not in lang.number_words:
        return Token(key.replace(".", "").translate(AS_TYPED), "word", text, start, end)
    if not key.isascii():  # ١٧٥٦ and １７５６ are 1756
        key = regex.sub(r"\d", lambda digit: str(int(digit[0])), key).replace("٫", ".")
    key = _THOUSANDS[lang.has_decimal_comma].sub("", key).replace("percent", "%")
    return Token(lang.number_words.get(key, key), "number", text, start, end)


def _is_abbreviation_dot(last: Token, token: Token) -> bool:
    if token.key != "." or last.kind != "word" or last.end != token.start:
        return False
    return "." in last.text or (last.text[0].isupper() and (len(last.key) == 1 or last.key in ABBREVIATIONS))


def _continues_number(last: Token, token: Token, gap: str) -> bool:
    """Whether two tokens are one number, as in "twenty-five", "5 million" and "minus 4"."""
    if token.kind != "number":
        return False
    if last.key == "minus" or (last.kind == "number" and token.key in MULTIPLIERS):
        return True
    before = last.key.rpartition(" ")[2]
    opens = before in CARDINALS and (gap.startswith("-") or before in MULTIPLIERS or before.endswith("ty"))
    return opens and token.key in NUMBER_WORDS and token.key != "second"


def without_stop(text: str) -> str:
    """Less a final full stop, unless it belongs to an abbreviation such as "U.S." or "Inc."."""
    bare = text.rstrip(". 。")
    last = bare.rpartition(" ")[2]
    is_short = regex.fullmatch(r"(?:\p{L}{1,2}\.)+\p{L}", last) or (
        last.istitle() and last.lower() in ABBREVIATIONS
    )
    return f"{bare}." if is_short and bare != text else bare
