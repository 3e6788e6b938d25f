"""Names and numbers as two NER models see them. It shares no code with the guard, which it grades."""

import re
from typing import Any, NamedTuple

import spacy
from transformers import pipeline

NAME_MODEL = "dslim/bert-base-NER"
NUMBER_LABELS = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}


class Found(NamedTuple):
    text: str
    label: str
    start: int
    end: int


class Judge:
    def __init__(self) -> None:
        self._names = pipeline("token-classification", NAME_MODEL, aggregation_strategy="first")
        self._numbers = spacy.load("en_core_web_sm", enable=["ner"])

    def find(self, question: str) -> list[Found]:
        found: list[Any] = [
            (each["entity_group"], each["start"], each["end"]) for each in self._names(question)
        ]
        for span in self._numbers(question).ents:
            # spaCy also calls "what year" and "the day" dates, which hold no number.
            if span.label_ in NUMBER_LABELS and any(
                token.like_num or re.search(r"\d", token.text) for token in span
            ):
                found.append((span.label_, span.start_char, span.end_char))
        return [Found(question[start:end], label, start, end) for label, start, end in found]

    def lacking(self, question: str, passage: str) -> list[str]:
        return [each.text for each in self.find(question) if not stands_in(each.text, passage)]


def stands_in(phrase: str, passage: str) -> bool:
    return re.sub(r"^ (?:the|an?) ", " ", _plain(phrase)) in _plain(passage)


def _plain(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", re.sub(r"['’]s\b", "", text.lower()))) + " "
