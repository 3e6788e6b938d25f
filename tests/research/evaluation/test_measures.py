"""The expected values are worked out in the comments."""

import pytest
from pytest import approx

from spacy_qgen.research.evaluation.entities import count_entities, leaks
from spacy_qgen.research.evaluation.estimates import mean, rate, ratio
from spacy_qgen.research.evaluation.measures import Item, Judges, measure, summarize

NAMES = ["Oslo", "Bergen", "Mara", "1931"]
PASSAGE = "Mara left Oslo in 1931."
ITEMS = [
    Item(PASSAGE, "When did Mara leave Oslo?", "Why did Mara leave Bergen?"),
    Item(PASSAGE, "Who left Oslo in 1931?", "Who left Oslo?"),
    Item(PASSAGE, "Who left Oslo?", "Who left aster?"),
    Item(PASSAGE, "Who left?", "Who left?"),
    Item(PASSAGE, "Who left Oslo?", None),
]


def find(texts):
    return [[name for name in NAMES if name in text] for text in texts]


def test_rouge():
    # 3 of 4 and 6 words; 1 of 3 and 5 bigrams ("the dam"); the longest common subsequence has 2.
    (scores,) = measure([Item("", "Who built the dam in 1931?", "The dam, who knows?")], Judges())
    rouges = [scores[name] for name in ("rouge1", "rouge2", "rougeL")]
    assert rouges == approx([2 * 3 / (4 + 6), 2 * 1 / (3 + 5), 2 * 2 / (4 + 6)])


def test_each_rate_has_its_own_denominator():
    summary = summarize(measure(ITEMS, Judges({"": find}), ["aster", "left"]))
    assert {name: (each["count"], each["total"]) for name, each in summary.items() if "count" in each} == {
        "coverage": (4, 5),
        "p_ne": (2, 4),
        "p_wne": (1, 2),  # Bergen
        "p_wne_all": (1, 4),
        "entity_precision": (2, 3),  # Mara and Oslo, of Mara, Bergen and Oslo
        "entity_recall": (2, 5),
        "entity_f1": (4, 8),
        "rare_words": (1, 4),  # the passage has "left"
    }
    assert summary["entity_f1"]["value"] == approx(2 * (2 / 3) * (2 / 5) / (2 / 3 + 2 / 5))
    assert summary["rougeL"]["value"] == approx((3 / 5 + 3 / 4 + 2 / 3 + 1) / 4)


def test_what_cannot_be_measured_is_not_zero():
    assert list(summarize(measure(ITEMS[4:], Judges({"": find})))) == ["coverage"]
    summary = summarize(measure(ITEMS[3:4], Judges({"": find})))
    assert summary["p_wne"]["value"] is None and "rare_words" not in summary


@pytest.mark.parametrize(
    ("entity", "wrong"),
    [
        ("the Port  Alder's", 0),
        ("PORT ALDER", 0),
        ("3.5", 0),
        ("Port Fenn", 1),
        ("Ald", 1),
        ("3", 1),
        ("5", 1),
    ],
)
def test_an_entity_must_stand_in_the_passage_as_whole_words(entity, wrong):
    assert count_entities("Port Alder lies 3.5 km from Lake Fenn.", entity, [entity], [])["wrong"] == wrong


@pytest.mark.parametrize("seen", [[], ["3"], ["Name 3"]])
def test_a_left_over_placeholder_is_one_wrong_entity(seen):
    counts = count_entities("There were 3.", "Who is [Name 3]?", seen, [])
    assert (counts["predicted"], counts["wrong"]) == (1, 1)


@pytest.mark.parametrize(
    ("passage", "entity", "predicted", "wrong"),
    [
        ("It helps us.", "the US", 1, 1),
        ("The U.S. has it.", "US", 1, 0),
        ("The US has it.", "the us", 1, 0),
        ("It had 1,000 of them.", "1000", 1, 0),
        ("It was then.", "what year", 0, 0),
        ("It was then.", "How many days", 0, 0),
        ("It was then.", "which Olympics", 1, 1),
    ],
)
def test_spellings_and_question_phrases(passage, entity, predicted, wrong):
    counts = count_entities(passage, entity, [entity], [])
    assert (counts["predicted"], counts["wrong"]) == (predicted, wrong)


def test_a_leak_is_a_whole_word():
    assert leaks("Sky.", "Why Aster's sky?", ["aster"]) and not leaks("Sky.", "Why the disaster?", ["aster"])


def test_intervals():
    # Wilson: (p + z²/2n ± z √(p(1-p)/n + z²/4n²)) / (1 + z²/n), whose upper end for 0 is z² / (n + z²).
    assert (rate(81, 263)["low"], rate(81, 263)["high"]) == approx((0.2553, 0.3662), abs=1e-4)
    assert (rate(0, 20)["low"], rate(0, 20)["high"]) == approx((0, 3.8415 / 23.8415), abs=1e-4)
    # 3 ± 2.776 √(2.5 / 5)
    assert mean([1, 2, 3, 4, 5]) == approx({"value": 3, "low": 1.037, "high": 4.963, "total": 5}, abs=1e-3)
    assert (mean([0, 1], 0, 1)["low"], mean([0, 1], 0, 1)["high"]) == (0, 1)
    # 400 items whose two entities go together: 0.25 ± 1.96 √(0.25 × 0.75 / 400), not / 800.
    pooled = ratio([2] * 100 + [0] * 300, [2] * 400)
    assert (pooled["low"], pooled["high"]) == approx((0.2076, 0.2924), abs=0.005)
    assert ratio([0] * 10, [2] * 10) == rate(0, 20)
