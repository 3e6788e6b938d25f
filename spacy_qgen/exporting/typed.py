"""The ways to type a right answer. Moodle and Canvas compare whole strings, and ignore only case."""

from collections.abc import Iterator, Sequence

import regex

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH

_KEYBOARD = str.maketrans(
    {**dict.fromkeys("‘’‚‛ʼʻ′", "'"), **dict.fromkeys("“”„‟«»″", '"'), **dict.fromkeys("‐‑‒–—―−", "-")}
)
_OPENING = regex.compile(r"(?P<article>[Tt]he|[Aa]n?) (?P<rest>[\"“‘'$£€]?\w.*)")
_CLOSING = regex.compile(r"(?r)(?<![\w'’/.=+−-])(?P<article>[Tt]he|[Aa]n?) [\"“‘']?$")
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?:…#•\n]|^[-*] )[\s\"“”‘’'()\[\]]*$")
# What only looks like an article: the letter A as a label or a note, a loan, or the start of a name.
_FIXED = regex.compile(
    r"""(?x)
    (?: [Aa]\ (?: major|minor|flat|sharp|natural|positive|negative|levels?|bands?|horizons?|sites?|alleles?
                 |antigens?|and|or|nor|to|is|plus|minus|times|over|squared|cubed|\p{L}
                 |priori|posteriori|fortiori|cappella|la|few|little )
      | The\ (?:Hague|Who|The|Pas|Dalles|Edge|Cure|Doors|Police) )
    (?![\w'’-])"""
)
_ENGLISH = regex.compile(r"(?i)\b(?:the|and|what|which|how|who|when|where|were|with|that|does|did|about)\b")
_DECIMAL_COMMA = regex.compile(r"(?<![\d,])\d+,\d{1,2}(?!,?\d)")
_GROUPED = regex.compile(r"(?<!\d[,. ]|[\w.(\[{])[1-9]\d{0,2}(?P<mark>[,. ])\d{3}(?:(?P=mark)\d{3})*+(?!\d)")


def typed_forms(
    rights: Sequence[str], stem: str, evidence: str, before: str | None, lang: LanguageRules = ENGLISH
) -> list[str]:
    """Of the key and then the other right answers. `before` is the text up to the key, if that is known."""
    forms: dict[str, str] = {}
    if lang is not ENGLISH:
        return _in_another_language(rights, before or "", lang)
    separator = _thousands_separator(f"{stem} {evidence} {' '.join(rights)}")
    key_articles: list[str] = []
    for place, right in enumerate(rights):
        bare = _bare(right, evidence)
        if not place and before is not None and bare == right:
            articles = _article_after(before, right)
        else:
            articles = [each for start in _before(bare, evidence) for each in _article_after(start, bare)]
        if bare != right:
            articles.append(right.split()[0].lower())
        if not place:
            key_articles = articles
        elif not articles and not _OPENING.match(right):  # it takes the key's place in the sentence
            articles = [each for each in _fitted(key_articles, bare) if not _FIXED.match(f"{each} {bare}")]
        for text in (right, bare, *(f"{article} {bare}" for article in articles)):
            for form in (text, _without_separators(text, separator)):
                for each in (form, form.translate(_KEYBOARD)):
                    forms.setdefault(each.lower(), each)
    return list(forms.values())


def _in_another_language(rights: Sequence[str], before: str, lang: LanguageRules) -> list[str]:
    """Each with and without its article. That of a name, as in "La Paz", stays."""
    article = lang.article.match(last[0]) if (last := regex.search(r"(?r)\p{L}+[ '’]$", before)) else None
    texts = [*rights, *(article[0].lower() + each for each in rights[:1] if article)]
    for right, bare in ((each, lang.article.sub("", each)) for each in rights):
        if bare and (right[0].islower() or bare[0].islower() or lang.is_noun(bare)):
            texts.append(bare)
    forms = (
        form for each in texts for form in (each, _without_separators(each, ".,"[not lang.has_decimal_comma]))
    )
    return list({each.lower(): each for form in forms for each in (form, form.translate(_KEYBOARD))}.values())


def _bare(answer: str, evidence: str) -> str:
    """Without its article, unless that belongs to a name or is a letter."""
    match = _OPENING.fullmatch(answer)
    if not match or _FIXED.match(answer):
        return answer
    article, rest = match["article"], match["rest"]
    if article.islower() or f"{article.lower()} {rest}" in evidence:
        return rest
    if any(not _SENTENCE_START.search(start) for start in _before(answer, evidence, is_exact=True)):
        return answer  # as in "moved to The Gambia"
    return rest if article == "The" or rest[0].islower() else answer  # "An Lushan"


def _before(answer: str, text: str, is_exact: bool = False) -> Iterator[str]:
    pattern = rf"(?<!\w){regex.escape(answer)}(?!\w)"
    return (text[: each.start()] for each in regex.finditer(pattern, text, 0 if is_exact else regex.I))


def _article_after(start: str, answer: str) -> list[str]:
    """The one that ends `start`, if any. The A of "vitamin A deficiency" is none."""
    match = _CLOSING.search(regex.sub(r"[^\S\n]+|(?<=\b(?i:the|an?))\s+$", " ", start))
    if not match:
        return []
    article = match["article"]
    is_letter = not _SENTENCE_START.search(match.string, 0, match.start()) or _FIXED.match(f"A {answer}")
    return [] if article == "A" and is_letter else [article.lower()]


def _fitted(articles: Sequence[str], answer: str) -> list[str]:
    indefinite = "an" if answer[0].lower() in "aeiou" else "a"
    return [each if each == "the" else indefinite for each in articles]


def _thousands_separator(text: str) -> str:
    """The one that cannot be a decimal mark here: "1,500" is one and a half in most of Europe."""
    is_english, has_decimal_comma = bool(_ENGLISH.search(text)), bool(_DECIMAL_COMMA.search(text))
    return "" if is_english == has_decimal_comma else "," if is_english else "."


def _without_separators(text: str, separator: str) -> str:
    def joined(number: regex.Match[str]) -> str:
        mark, groups = number["mark"], number[0].split(number["mark"])
        is_list = regex.match(rf"{regex.escape(mark)}\d", text, pos=number.end())
        # Twice, it is no decimal mark. Four numbers between dots are an address.
        is_sure = mark in (" ", separator) or len(groups) > 2
        return "".join(groups) if is_sure and not is_list and (mark, len(groups)) != (".", 4) else number[0]

    return _GROUPED.sub(joined, text)
