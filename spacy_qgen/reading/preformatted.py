"""Telling preformatted prose, such as an old standard or paragraphs that start with a tab, from code."""

import regex

_PLAIN_WORD = regex.compile(
    r"[(\"“'‘*_\[]*(?:\p{L}[\p{L}'’/-]*|\p{Sc}?\d[\d,.%]*)[)\"”'’*_\]]*[,.;:!?]?[)\"”]?"
)
_SENTENCE = regex.compile(r"(?<!\S)(?:\S++\s){3}\S*[\w)\"”*][.!?][\"”)]?(?!\S)")
_CODE_START = regex.compile(r"\s*(?:[#$>]|//|/\*|\"\"\"|def |class |import )")
_PLAIN_SHARE = 0.85


def is_prose(text: str) -> bool:
    """Whether most of it stands in paragraphs of plain sentences."""
    paragraphs = [" ".join(each.split()) for each in regex.split(r"\n\s*\n", text) if is_a_paragraph(each)]
    return 2 * sum(map(len, paragraphs)) > len(" ".join(text.split()))


def is_a_paragraph(text: str) -> bool:
    words = [word for word in text.split() if word not in ("-", "–", "—", "*", "&")]
    is_plain = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) >= _PLAIN_SHARE * len(words)
    return is_plain and bool(_SENTENCE.search(" ".join(words))) and not _CODE_START.match(text)
