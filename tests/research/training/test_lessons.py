import pytest
from support import Scripted, recognizer

from spacy_qgen.models.seq2seq.spacing import respace
from spacy_qgen.research.training.lessons import lesson, placeholders
from spacy_qgen.research.training.pairs import Pair
from spacy_qgen.research.training.prepare import Preparation
from spacy_qgen.research.training.rare_words import rare_words

TEXT = "Mara Quill left Łódź in 1931 to build the dam."
(PAIR,) = Preparation(recognizer(), 1000).annotate(
    [Pair("a", TEXT, "Did Mara Quill see Łódź or Oslo?", (42, 45))]
)


@pytest.mark.parametrize(
    ("strategy", "passage", "question"),
    [
        ("none", "Mara Quill left Lodz in 1931", "Did Mara Quill see Lodz or Oslo?"),
        ("name", "[Name 0] left Lodz in [Name 1]", "Did [Name 0] see Lodz or [Name 2]?"),
        ("multiple", "[PERSON 0] left Lodz in [DATE 0]", "Did [PERSON 0] see Lodz or [GPE 0]?"),
        ("multiple_push_delete", "[PERSON 0] left Lodz in [DATE 0]", "Did [PERSON 0] see Lodz or?"),
        ("rare_word", "Mara Quill left Lodz in 1931", "Did Mara Quill see Lodz or aster?"),
    ],
)
def test_a_lesson_is_masked_and_spelled_and_keeps_its_answer(strategy, passage, question):
    request, taught = lesson(PAIR, Scripted({}, strategy, True, ["aster"]), 0)
    assert (request.passage, request.answer_text, taught) == (f"{passage} to build the dam.", "dam", question)


def test_a_push_follows_the_seed():
    generator = Scripted({}, "name_push", False, ())
    pushed = [lesson(PAIR, generator, seed)[1].split(" or ")[1] for seed in (*range(8), 0)]
    assert set(pushed) == {"[Name 0]?", "[Name 1]?"} and pushed[0] == pushed[-1]


def test_only_masking_strategies_have_placeholders():
    assert placeholders("name", [PAIR]) == [f"[Name {number}]" for number in range(100)]
    assert placeholders("rare_word", [PAIR]) == []


def test_rare_words_occur_two_to_five_times():
    texts = ["single pair Fives Oslo Oslo", "pair " + "fives " * 4 + "sixes " * 6, "shared", "shared"]
    assert rare_words(texts, 0) == ["fives", "pair"]
    many = [f"word{a}{b} " * 2 for a in "abcdefghijklmnop" for b in "abcdefghijklmnop"]
    assert len(rare_words(many, 0)) == 200 and rare_words(many, 0) != rare_words(many, 1)


def test_spaces_around_placeholders_come_back():
    draft = "Why did[PERSON 0] 's firm pay $[MONEY 1] in[DATE 0] ,[ORG 2][ORG 3] or ([GPE 0] ) ?"
    assert (
        respace(draft)
        == "Why did [PERSON 0]'s firm pay $[MONEY 1] in [DATE 0], [ORG 2] [ORG 3] or ([GPE 0]) ?"
    )
    draft = """Do "[GPE 0] " &[NORP 0] ' kin of the[DATE 0] s or[DATE 1] -[DATE 2] "care"?"""
    assert respace(draft) == """Do "[GPE 0]" & [NORP 0]' kin of the [DATE 0]s or [DATE 1]-[DATE 2] "care"?"""
