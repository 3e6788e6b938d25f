import pytest
import torch

from spacy_qgen.checks.wording import flaw_of
from spacy_qgen.lang.detect import other_language
from spacy_qgen.lang.en.amounts import find_amounts
from spacy_qgen.lang.en.questions import finish
from spacy_qgen.models.reader_torch import best_span
from spacy_qgen.text.compare import answer_match


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("What is the main idea of the passage?", "generic"),
        ("Which of the following is true?", "generic"),
        ("What is the passage mainly about?", "generic"),
        ("Who tells the story?", "generic"),
        ("What is the best title for it?", "generic"),
        ("What does the author think?", "generic"),
        ("What is shown in Figure above?", "generic"),
        ("Where is the Orla River's mouth?", "holds_answer"),
        ("Which river is the orla?", "holds_answer"),
        ("The river is long.", "not_a_question"),
        ("Is the river long?", "not_a_question"),
        ("", "not_a_question"),
        ("Which river joins the lake?", None),
        ("What flooded after the passage of the bill?", None),
        ("What did the author of the map draw?", None),
    ],
)
def test_wording(question, reason):
    rejection = flaw_of(question, "the Orla River", "In history, it flooded after the passage of the bill.")
    assert (rejection and rejection.reason) == reason


def test_finish():
    assert finish(" what  is it , then") == "What is it, then?"
    assert finish("pH is what ?") == "pH is what?"
    assert finish("The river is long.") == "The river is long."


def test_answer_match():
    assert answer_match("the Orla River.", "Orla river") == 1
    assert answer_match("Tesla", "Nikola Tesla") == pytest.approx(2 / 3)
    assert answer_match("Lake Fenn", "Lake Orrin") == answer_match("12", "112") == answer_match("", "x") == 0


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Die Fähre legt um sieben Uhr ab.", "de"),
        ("Le pont a été construit par les ouvriers en 1931.", "fr"),
        ("Плотина открылась в 1931 году.", "ru"),
        ("Lech Wałęsa founded Solidarność in Gdańsk in 1980.", None),
        ("Gabriel García Márquez wrote Cien años de soledad in 1967.", None),
        ("Escherichia coli ferments lactose.", None),
        ("Johann Sebastian Bach visited Köthen, Weimar, Leipzig.", None),
    ],
)
def test_language(text, language):
    assert other_language(text, "en") == language
    assert other_language(text, None) is None


def test_amounts_stay_whole():
    text = "On 3 May 1931 Ca(OH)2 cost $4.5 million, 12% more. "
    text += "It is 3.75 m at −4 °C for ninety seconds, in 1998."
    assert [(amount.text, amount.label) for amount in find_amounts(text)] == [
        ("3 May 1931", "DATE"),
        ("$4.5 million", "MONEY"),
        ("12%", "PERCENT"),
        ("3.75 m", "QUANTITY"),
        ("−4 °C", "QUANTITY"),
        ("ninety seconds", "TIME"),
        ("1998", "DATE"),
    ]


def test_best_span_lies_in_the_passage_and_runs_forward():
    in_passage = torch.tensor([False, False, True, True, True])
    starts = torch.tensor([0.1, 9.0, 0.2, 0.6, 0.1]).log()
    ends = torch.tensor([0.1, 9.0, 0.5, 0.1, 0.3]).log()
    assert best_span(starts, ends, in_passage) == (3, 4, pytest.approx(0.18))
    starts[0] = ends[0] = 5
    assert best_span(starts, ends, in_passage) is None
