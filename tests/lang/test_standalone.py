import pytest

from spacy_qgen.lang.en.standalone import outside_reference


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Where did he go?", "he"),
        ("In what year did she win the prize?", "she"),
        ("How many soldiers did they lose?", "they"),
        ("What is the name of his father?", "his"),
        ("What did the king give him?", "him"),
        ("What does this process release?", "this"),
        ("What is the latter?", "the latter"),
        ("What muscle does the diagram show?", "the diagram"),
        ("What did I buy?", "I"),
        ("After the long war he moved to Rome.", "he"),
        ("It melts at 232 °C.", "It"),
        ("What was built in that year?", "in that year"),
        ("What are there?", "there"),
    ],
)
def test_a_word_that_points_outside_is_found(text, word):
    assert outside_reference(text) == word


@pytest.mark.parametrize(
    "text",
    [
        "What did Tesla build after he left Paris?",
        "What did the king promise his daughter?",
        "Why does each lighthouse have its own pattern of flashes?",
        "Why is it important for a captain to tell lights apart?",
        "When a gas is heated, it expands.",
        "How long does it take light to reach Earth?",
        "When did World War I end?",
        "How many kinds of crust are there?",
        "What is another name for table salt?",
        "What do metals such as tin conduct?",
        "What does an IT department run?",
        "What is the layer that holds ozone called?",
    ],
)
def test_what_stands_alone_passes(text):
    assert outside_reference(text) is None
