"""Readers for the data of the commonsense model: Cosmos QA, MCScript, ATOMIC and ConceptNet's tuples."""

import json
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import regex

from ...errors import QGenError, first_line
from ...protocols import Triple
from ..commonsense.atomic import RELATIONS, prompt
from .pairs import Dropped, Items, Pair
from .records import DAMAGE, read_records

_NO_OPTION = regex.compile(r"(?i)\W*none of the above")
_PEOPLE = {"x": "John", "y": "Tom", "z": "Ann"}  # as in the split of ATOMIC by Malaviya et al.


def cosmos_qa(record: Any, where: str, needs_question_mark: bool) -> Items:
    if "label" in record:
        wrong = [record[f"answer{place}"] for place in range(4)]
        label = int(record["label"])
        right = [wrong.pop(label)] if label >= 0 else []  # the test split hides its labels as -1
    else:  # from Natural Instructions, which has right answers only
        right, wrong = record["answers"], []
    if not right:
        yield Dropped("no answer", where)
    elif _NO_OPTION.match(right[0]):
        yield Dropped("none of the above", where)
    else:
        text, question, answer = map(_detokenize, (record["context"], record["question"], right[0]))
        others = tuple(_detokenize(each) for each in wrong if not _NO_OPTION.match(each))
        yield Pair(where, text, question, free_answer=answer, wrong_answers=others)


def _detokenize(text: str) -> str:
    """Cosmos QA says "I did n't ( yet ) .", which a model would learn to write."""
    text = regex.sub(r"(?i) (?=n't\b|'(?:s|m|d|re|ve|ll)\b)|(?<=\b(?:ca|wo|do|did|does)) (?=nt\b)", "", text)
    text = regex.sub(r"(?i) ' (?=(?:s|m|d|re|ve|ll)\b)", "'", text)
    quotes = cycle((' "', '" '))
    text = regex.sub(r' ?" ?', lambda _: next(quotes), text)
    return regex.sub(r" (?=[.,;:!?%)\]]+(?!\w))|(?<=[(\[$]) ", "", text).strip()


def mcscript(record: Any, where: str, needs_question_mark: bool) -> Items:
    text = record.find("text").text or ""
    for number, question in enumerate(record.iter("question"), 1):
        right, wrong = (
            tuple(answer.attrib["text"] for answer in question if answer.attrib["correct"] == label)
            for label in ("True", "False")
        )
        yield Pair(
            f"{where}.{number}", text, question.attrib["text"], free_answer=right[0], wrong_answers=wrong
        )


def atomic(record: Any, where: str, needs_question_mark: bool) -> Items:
    """For training COMET: the passage is an event with a relation, and the question is the inference."""
    if isinstance(record, dict):
        triples = [(record["event"], each, tail) for each in RELATIONS for tail in json.loads(record[each])]
    else:
        triples = [(record[0], record[1], record[2])]
    for number, (event, relation, tail) in enumerate(triples, 1):
        if relation not in RELATIONS:
            raise LookupError(relation)
        if tail.strip().lower() == "none":
            yield Dropped("no inference", where)
        else:
            yield Pair(f"{where}.{number}", prompt(_named(event), relation), _named(tail))


def _named(text: str) -> str:
    return regex.sub(
        r"(?i)\bperson ?([xyz])\b", lambda match: _PEOPLE[match[1].lower()], text.replace("___", "")
    )


def conceptnet(path: Path) -> Iterator[tuple[Triple, float]]:
    """Li et al.'s tuples with their scores, less the false ones of their dev and test files."""
    try:
        for relation, head, tail, score in read_records(path, has_tabs=True):
            if float(score) > 0:
                yield (head, relation, tail), float(score)
    except DAMAGE as error:
        raise QGenError(
            f"Cannot read {path} as lines of relation, head, tail and score between tabs: {first_line(error)}"
        ) from error
