"""Table 3 of "Open-World Factually Consistent Question Generation", and the round trip."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_qgen import Entity
from spacy_qgen.delex.placeholders import Table
from spacy_qgen.delex.strategies import STRATEGIES, delexicalize_pair, mentions_of
from spacy_qgen.text.edits import Edited

# The table's passage, cut down to the clauses that hold its entities.
FRAME = "{} way ... buy $ {} in bonds in {}, ... for $ {} in {}, ... add that $ {} to your {} income"
PASSAGE = FRAME.format("One", "50,000", "2017", "55,000", "2018", "55,000", "2018")
QUESTION = "How can the U.S. tax system be reformed?"
LABELS = {
    "One": "CARDINAL",
    "50,000": "MONEY",
    "55,000": "MONEY",
    "2017": "DATE",
    "2018": "DATE",
    "U.S.": "GPE",
}
NAMED = FRAME.format(*(f"[Name {number}]" for number in (0, 1, 2, 3, 4, 3, 4)))
TYPED = FRAME.format(
    "[CARDINAL 0]", "[MONEY 0]", "[DATE 0]", "[MONEY 1]", "[DATE 1]", "[MONEY 1]", "[DATE 1]"
)


def entities(text, labels):
    found = re.finditer("|".join(map(re.escape, labels)), text)
    return [Entity(match[0], labels[match[0]], *match.span()) for match in found]


def pair(name, question=QUESTION, passage=PASSAGE, labels=LABELS, seed=0):
    both = (passage, entities(passage, labels), question, entities(question, labels))
    return delexicalize_pair(STRATEGIES[name], *both, random.Random(seed), ["aster"])


@pytest.mark.parametrize(
    ("name", "passage", "question"),
    [
        ("none", PASSAGE, QUESTION),
        ("name", NAMED, "How can the [Name 5] tax system be reformed?"),
        ("name_push", NAMED, "How can the [Name 3] tax system be reformed?"),
        ("multiple", TYPED, "How can the [GPE 0] tax system be reformed?"),
        ("multiple_push_delete", TYPED, "How can the tax system be reformed?"),
        ("rare_word", PASSAGE, "How can the aster tax system be reformed?"),
    ],
)
def test_table_3(name, passage, question):
    assert pair(name) == (passage, question)


def test_push_draws_from_all_of_the_passages_placeholders_and_no_other():
    drawn = {pair("name_push", "U.S.", seed=seed)[1] for seed in range(60)}
    assert drawn == {f"[Name {number}]" for number in range(5)}


def test_push_and_delete_pushes_within_the_type():
    labels = {"U.S.": "GPE", "Peru": "GPE", "2017": "DATE"}
    assert pair("multiple_push_delete", "Why the U.S.?", "In 2017, Peru.", labels)[1] == "Why the [GPE 0]?"


@pytest.mark.parametrize(
    ("name", "word"), [("name_push", "[Name 4]"), ("multiple", "[DATE 1]"), ("rare_word", "2018")]
)
def test_an_entity_of_the_passage_is_not_rewritten(name, word):
    assert pair(name, "Why 2018?")[1] == f"Why {word}?"


PIECES = st.sampled_from(
    ["[Name 0]", "[GPE 1]", "[name0]", "[", "]", " 0", "Name", " ", "Łódź", "\\1"]
) | st.text(max_size=4)
LABEL = st.sampled_from([None, "GPE", "WORK_OF_ART", "gpe", "Name", "type 2", "7"])


@given(st.sampled_from(list(STRATEGIES.values())), st.lists(st.tuples(PIECES, LABEL)))
def test_restore_undoes_delexicalize(strategy, pieces):
    text, found = "", []
    for piece, label in pieces:
        if label and piece:
            found.append(Entity(piece, label, len(text), len(text) + len(piece)))
        text += piece
    table = Table(text, mentions_of(found, strategy))
    assert table.restore(Edited(text, table.edits).text) == text
