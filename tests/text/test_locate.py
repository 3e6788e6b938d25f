import numpy
import pytest
import spacy

from spacy_qgen import QGenError
from spacy_qgen.text.locate import find_within, locate_all


@pytest.mark.parametrize(
    ("text", "answer", "start", "found"),
    [
        ("near Port\nAlder.", "port alder", 5, "Port\nAlder"),
        ("Hall 112 seats 12 pupils.", "12", 15, "12"),
        ("3.12 or 12,000 or 12.", 12, 18, "12"),
        ("Tin, or tin.", "tin", 8, "tin"),
        ("heats ﬁltered water", "filtered", 6, "ﬁltered"),
        ("the cafe\u0301 shut", "café", 4, "cafe\u0301"),
        ("in Mara’s boat", "Mara's boat", 3, "Mara’s boat"),
        ("of twenty-\nfive", "twenty-five", 3, "twenty-\nfive"),
        ("Fenn and Fenn", {"text": "Fenn", "start": numpy.int64(9)}, 9, "Fenn"),
        ("Fenn and Fenn ", {"text": " Fenn ", "start": 8}, 9, "Fenn"),
        ("Fenn and Fenn", {"text": "Fenn", "answer_start": 9}, 9, "Fenn"),
    ],
)
def test_found(text, answer, start, found):
    assert locate_all(text, [answer]) == [{"text": found, "start": start, "end": start + len(found)}]


def test_a_span_keeps_its_place():
    doc = spacy.blank("en")("Fenn and Fenn")
    assert locate_all(doc.text, doc[2:])[0]["start"] == 9


@pytest.mark.parametrize("answer", ["Orrin", "Fen", " ", {"text": "Orrin", "start": None}])
def test_absent(answer):
    assert locate_all("Lake Fenn", [answer])[0]["start"] is None


@pytest.mark.parametrize(
    "answer", [None, True, ["x"], {"start": 0}, {"text": "Fenn", "start": 1}, {"text": "Fenn", "start": -4}]
)
def test_malformed(answer):
    with pytest.raises(QGenError, match="answer"):
        locate_all("Lake Fenn", [answer])


def test_within_spans_only_a_whole_word_or_number_in_its_own_case_counts():
    text = "12 Tins, 112 or 3.12 or 12,000 tins, 12 tin."
    assert find_within(text, [(3, 8), (8, len(text))], "12") == (text.rindex("12"), text.rindex("12") + 2)
    assert find_within(text, [(0, len(text))], "tin") == (len(text) - 4, len(text) - 1)
    assert find_within(text, [(0, 8)], "tins") is find_within(text, [(0, 8)], "") is None
