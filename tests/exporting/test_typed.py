"""What a student may type for a right answer, and what stays wrong."""

from xml.etree import ElementTree

import pytest
from quizzes import doc_with

from spacy_qgen import Evidence, Question, export


@pytest.fixture
def accepted(tmp_path):
    def accepted(text, key, *others, stem="What is it?", has_offsets=True):
        start = text.find(key)
        offsets = (start, start + len(key)) if has_offsets and start >= 0 else (None, None)
        evidence = (Evidence(0, len(text)),) * bool(text)
        question = Question(stem, "short", key, *offsets, 0, evidence=evidence, also_right=others)
        export(doc_with(text, [question]), tmp_path / "quiz.xml")
        forms = [each.text for each in ElementTree.parse(tmp_path / "quiz.xml").iterfind("*/answer/text")]
        assert forms[0] == key  # Moodle shows the first as the right one
        return forms[1:]

    return accepted


@pytest.mark.parametrize("has_offsets", [True, False])
@pytest.mark.parametrize(
    ("text", "key", "more"),
    [
        ("He saw the Pharos there.", "Pharos", ["the Pharos"]),
        ("It rained. A storm came.", "storm", ["a storm"]),
        ("It was an\nice age.", "ice age", ["an ice age"]),
        ("They call it the “Moor” now.", "Moor", ["the Moor"]),
        ("A storm came.", "A storm", ["storm"]),
        ("The Nile floods.", "The Nile", ["Nile"]),
        ("She moved to The Hague.", "Hague", ["the Hague"]),
        ("It is Newton’s law.", "Newton’s law", ["Newton's law"]),
        ("It lasted 1914–1918.", "1914–1918", ["1914-1918"]),
        ("It is −1,500 m.", "−1,500 m", ["-1,500 m", "−1500 m", "-1500 m"]),
        ("It cost $1,250,000.50 then.", "$1,250,000.50", ["$1250000.50"]),
        ("Some 10\xa0000 came.", "10 000", ["10000"]),
        ("He led the 2,000 men.", "2,000 men", ["2000 men", "the 2,000 men", "the 2000 men"]),
    ],
)
def test_another_way_to_type_it_is_right(accepted, text, key, more, has_offsets):
    assert accepted(text, key, has_offsets=has_offsets) == more


@pytest.mark.parametrize("has_offsets", [True, False])
@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("It comes of vitamin A deficiency.", "deficiency"),
        ("Vitamin A helps.", "Vitamin A"),
        ("A is its blood group.", "A"),
        ("A major is its key.", "A major"),
        ("A major is its key.", "major"),
        ("It is a priori.", "a priori"),
        ("It is a + b.", "a + b"),
        ("A and B agree.", "A and B"),
        ("The Hague is a city.", "The Hague"),
        ("She read The Times daily.", "The Times"),
        ("An Lushan rebelled.", "An Lushan"),
        ("They bathe daily.", "daily"),
        ("Count 1,2,3 aloud.", "1,2,3"),
        ("Take 5,100,20 of them.", "5,100,20"),
        ("It is 3,14 or so.", "3,14"),
        ("It is 0,125 g.", "0,125 g"),
        ("It grew from 2,5 to 3,125 kg.", "3,125 kg"),
        ("It is 1.500 m.", "1.500 m"),
        ("It is (1,200) on the graph.", "(1,200)"),
        ("Ping 192.168.100.200 first.", "192.168.100.200"),
    ],
)
def test_no_wrong_answer_becomes_right(accepted, text, key, has_offsets):
    assert accepted(text, key, has_offsets=has_offsets) == []


def test_a_separator_is_read_by_the_language(accepted):
    assert accepted("Es wiegt 1,500 kg.", "1,500 kg", stem="Was wiegt es?") == []
    assert accepted("Es wiegt 1.500 kg, also 1,5 t.", "1.500 kg", stem="Was wiegt es?") == ["1500 kg"]


def test_the_other_right_answers_are_widened_too(accepted):
    assert accepted("A storm hit the cape.", "storm", "ill wind", "cape", "the devil’s gale") == [
        *("a storm", "ill wind", "an ill wind", "cape", "the cape"),
        *("the devil’s gale", "the devil's gale", "devil’s gale", "devil's gale"),
    ]


def test_offsets_that_lead_elsewhere_give_no_article(tmp_path):
    edited = Question("Who?", "short", "Quill", 4, 7, context_end=20)
    export(doc_with("The dam is by Quill.", [edited]), tmp_path / "quiz.gift")
    assert (tmp_path / "quiz.gift").read_text(encoding="utf-8").count("\t=") == 1
