import math

import pytest
from pytest import approx
from tiny import save_base

from spacy_qgen.research.evaluation import overlap, qa, qae
from spacy_qgen.research.evaluation.measures import Item, Judges, measure, summarize
from spacy_qgen.research.evaluation.qa import QAModel, Quiz
from spacy_qgen.research.training.pairs import Pair


def summary_of(pairs, outputs=1):
    items = [Item("", reference, prediction) for reference, prediction in pairs]
    return summarize(measure(items, Judges(), outputs=outputs), outputs)


def test_bleu_is_of_the_corpus_and_ignores_case():
    summary = summary_of([("a b c d e", "A b c d"), ("f g h i j", "f g h i x")])
    precisions = 8 / 9 * 6 / 7 * 4 / 5 * 2 / 3
    assert summary["bleu4"]["value"] == approx(math.exp(1 - 10 / 9) * precisions**0.25)
    assert summary["bleu4"]["low"] < summary["bleu4"]["value"] < summary["bleu4"]["high"]


def test_meteor_matches_stems():
    name, score = overlap.meteor()
    recall = 3 / 4  # all three words match, in one chunk
    expected = recall / (0.9 + 0.1 * recall) * (1 - 0.5 * (1 / 3) ** 3)
    assert score("the Dogs barked", "the dog barks loudly") == approx(expected)
    assert (score("big", "large") > 0) == (name == "meteor")


def test_diversity():
    assert overlap.diversity(["a b c d"] * 3) == approx({"self_bleu": 1, "distinct2": 1 / 3})
    assert overlap.diversity(["a b c d", "e f g h"]) == {"self_bleu": 0, "distinct2": 1}
    assert overlap.diversity(["a b c d"]) == {}


def test_a_pair_s_outputs_are_averaged_and_count_once():
    summary = summary_of([("a b", None), ("a b", "a b"), ("c d", "c d"), ("c d", "e f")], outputs=2)
    assert (summary["rougeL"]["value"], summary["rougeL"]["total"]) == (0.75, 2)
    assert (summary["coverage"]["value"], summary["self_bleu"]["total"]) == (0.75, 1)


def test_repeating_a_pair_s_output_does_not_narrow_a_rate_s_interval():
    once = [("a b", "a b" if place % 2 else None) for place in range(100)]
    thrice = summary_of([pair for pair in once for _ in range(3)], outputs=3)["coverage"]
    assert (thrice["count"], thrice["low"]) == (150, approx(summary_of(once)["coverage"]["low"], abs=0.02))


def test_qae_tests_a_model_of_generated_questions_on_real_ones_and_r_qae_the_reverse(monkeypatch):
    class Parrot:
        def __init__(self, name, device):
            self.known = []

        def train(self, quizzes):
            self.known = [quiz.question for quiz in quizzes]
            return self

        def is_right(self, quiz):
            return quiz.question in self.known

    monkeypatch.setattr(qae, "QAModel", Parrot)
    lessons, exam = ([Pair("", "So.", text, free_answer="a") for text in own] for own in ("AB", "wzAC"))
    exams = qae.Exams(lessons, {"top": list("wxyz")}, "", "cpu")  # it learns the first w and the second z
    scores = exams.score(exam, "top", ["A", "B", "A", None, "q", "q", "w", "z"])
    assert {name: (each["count"], each["total"]) for name, each in scores.items()} == {
        "qae": (2, 4),
        "r_qae": (3, 7),
        "qa_real": (1, 4),
        "qa_untrained": (0, 4),
    }


@pytest.mark.parametrize(
    ("taught", "marks"), [(("red", "blue"), [True, True]), (("blue", "red"), [False, False])]
)
def test_the_qa_model_answers_as_its_questions_taught_it(taught, marks, tmp_path, monkeypatch):
    monkeypatch.setattr(qa, "_RATE", 0.01)
    folder = save_base("t5", ["Answer the question. Question: cat dog Context: pets red blue"] * 3, tmp_path)
    model = QAModel(str(folder), "cpu").train(
        [Quiz("pets", "cat", taught[0]), Quiz("pets", "dog", taught[1])] * 300
    )
    exam = [Quiz("pets", "cat", "red", ["blue"]), Quiz("pets", "dog", "blue", ["red"])]
    assert list(map(model.is_right, exam)) == marks
