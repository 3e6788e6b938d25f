from dataclasses import replace

import pytest
import spacy
from chatting import Script, chat
from support import TEXT, reasons, texts

from spacy_qgen import QGenError, Rejection

WHO = "Q: Who built the dam?\nA: Mara Quill"


def checked(check, **config):
    spacy.registry.misc.register("test.Check.v1", func=lambda: check)
    return chat(Script(WHO), checks=["test.Check.v1"], **config)(TEXT)


@pytest.mark.parametrize(
    ("changes", "kept"),
    [
        ({"text": "Who built the dam at Port Alder?"}, ["Who built the dam at Port Alder?"]),
        ({"text": "Who built the dam at Oslo?"}, []),
        ({"also_right": ("Ivo Brandt",)}, []),
    ],
)
def test_what_a_check_rewrites_is_guarded(changes, kept):
    assert texts(checked(lambda items: [replace(item, **changes) for item in items])) == kept


def test_a_changed_answer_loses_the_old_offsets():
    (question,) = checked(lambda items: [replace(item, answer="Quill") for item in items])._.questions
    assert (question.answer, question.answer_start) == ("Quill", None)


def test_a_check_sees_and_changes_both_forms_of_a_statement():
    def explain(items):
        return [replace(item, explanation=f"It is {item.answer}.") for item in items]

    (question,) = checked(explain, kind="true_false")._.questions
    assert question.explanation == f"It is {question.answer}."

    def no_lies(items):
        return [Rejection(item.text, "lie") if item.answer == "false" else item for item in items]

    doc = checked(no_lies, kind="true_false")
    assert not texts(doc) and "lie" in reasons(doc)


def test_a_check_that_drops_an_item_silently_is_an_error():
    with pytest.raises(QGenError, match="for each item"):
        checked(lambda items: [])
