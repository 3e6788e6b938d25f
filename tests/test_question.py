import copy
import dataclasses
import json
import pickle

import pytest

from spacy_qgen import Entity, Question

QUESTION = Question("Who built Port Alder?", answer="Mara", entities=(Entity("Port Alder", "GPE", 3, 13),))


def test_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        QUESTION.text = "other"
    with pytest.raises(TypeError, match="frozen"):
        QUESTION["text"] = "other"
    assert dataclasses.replace(QUESTION, text="other")["text"] == "other"


def test_copies_are_equal():
    assert Question.from_dict(json.loads(json.dumps(QUESTION))) == QUESTION
    assert Question.from_dict(dataclasses.asdict(QUESTION)) == QUESTION
    assert {pickle.loads(pickle.dumps(QUESTION)), copy.deepcopy(QUESTION)} == {QUESTION}
