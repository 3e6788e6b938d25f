import json

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from support import TEXT, annotator, ask, scripted

from spacy_qgen import QGenError, Question, Rejection


@pytest.fixture
def doc():
    nlp = annotator()
    nlp.add_pipe("qgen_delex", config={"strategy": "multiple"})
    nlp.add_pipe("qgen", config={"model": scripted(), "verify": False})
    doc = ask(nlp, TEXT, ["Mara Quill", "Lake Orrin"])
    assert doc._.questions[0].entities and doc._.qgen_report.rejected
    return doc


def through_bytes(doc):
    return Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes())


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.blank("en").vocab))


def through_json(doc):
    data = json.dumps(doc.to_json(underscore=["questions", "qgen_report", "qgen_answers"]))
    return Doc(spacy.blank("en").vocab).from_json(json.loads(data))


@pytest.mark.parametrize("trip", [through_bytes, through_docbin, through_json])
def test_questions_survive(doc, trip):
    back = trip(doc)
    assert back._.questions == doc._.questions
    assert back._.qgen_report == doc._.qgen_report
    assert back._.qgen_answers == doc._.qgen_answers


@pytest.mark.parametrize("trip", [through_bytes, through_docbin])
def test_placeholders_survive(doc, trip):
    assert trip(doc)._.delex.restore("[GPE 0]") == "Port Alder"


def test_format_1_is_read():
    doc = spacy.blank("en")("Mara left.")
    question = {"text": "Who left?", "kind": "short", "answer": "Mara", "answer_start": 0, "answer_end": 4}
    report = {"requested": 2, "returned": 1, "reason": "r", "rejected": [{"draft": "d", "reason": "generic"}]}
    doc.user_data["spacy_qgen.questions"] = {"format": 1, "length": 10, "value": [question]}
    doc.user_data["spacy_qgen.qgen_report"] = {"format": 1, "length": 10, "value": report}
    assert doc._.questions == [Question("Who left?", answer="Mara", answer_start=0, answer_end=4)]
    assert doc._.qgen_report.rejected == (Rejection("d", "generic"),)


def test_a_part_of_the_doc_does_not_inherit_its_offsets(doc):
    with pytest.raises(QGenError, match="not set"):
        _ = doc[3:].as_doc(copy_user_data=True)._.questions


def test_a_later_format_is_refused(doc):
    doc.user_data["spacy_qgen.questions"]["format"] += 1
    with pytest.raises(QGenError, match="upgrade"):
        _ = doc._.questions


@pytest.mark.parametrize(
    ("name", "pipe"), [("questions", "qgen"), ("qgen_report", "qgen"), ("delex", "qgen_delex")]
)
def test_reading_too_early_prints_the_line_to_add(name, pipe):
    with pytest.raises(QGenError, match=rf'nlp.add_pipe\("{pipe}"\)'):
        spacy.blank("en")("Some text.")._.get(name)
