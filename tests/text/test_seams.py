"""How far a question strays from its sentence."""

import pytest

from spacy_qgen.text.compare import seams


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("Who pulled the sausages across the river?", 0),
        ("What did the fox pull across the river?", 1),
        ("Which river did the dog cross?", 2),
    ],
)
def test_a_seam_is_where_words_meet_that_the_sentence_has_apart(question, count):
    assert seams(question, "The fox pulled the sausages across the river.") == count
