import json
from collections import Counter

import pytest
from support import (
    TEXT,
    ask,
    assert_offsets,
    generator_of,
    instructed,
    pipeline,
    qgen,
    ranked,
    reasons,
    scripted,
    texts,
)

from spacy_qgen import QGenError

PLACES = ["mill", "barn", "forge", "quay", "tower", "chapel", "school", "bridge"]
EVENTS = ["lost its roof", "caught fire badly", "gained two wings", "sank into mud"] * 2
TOWN = " ".join(
    f"The {place} {event} in {1700 + 20 * at}."
    for at, (place, event) in enumerate(zip(PLACES, EVENTS, strict=True))
)
YEARS = ranked({str(1700 + 20 * at): 0.7 for at in range(8)})
SPINE = "In adult animals, the spine replaces the notochord."
WHAT = "What replaces the notochord in adult animals?"


def choices(guesses, text=SPINE, answer="spine", question=WHAT, verdicts=(), **config):
    replies = {**dict(verdicts), "Hypothesis": ["No"], "Answer the question": guesses}
    return ask(
        pipeline(model=instructed({"*": [question]}, replies), kind="choice", **config), text, [answer]
    )


@pytest.mark.parametrize(
    ("text", "answer", "stem"),
    [
        (SPINE, "spine", "In adult animals, the _____ replaces the notochord."),
        ("However, green plants\nstore starch (Figure 2.1).", "starch", "Green plants store _____."),
        (
            "Cell Parts The young plant cell has an envelope [3].",
            "envelope",
            "The young plant cell has a/an _____.",
        ),
        ("Vitamin A keeps the retina healthy.", "retina", "Vitamin A keeps the _____ healthy."),
        ("Influenza Type A viruses infect birds.", "birds", "Influenza Type A viruses infect _____."),
        ("However, pH follows [H+] in pure water.", "water", "pH follows [H+] in pure _____."),
        ("16 Green plants store starch.", "starch", "Green plants store _____."),
        ("Osmosis moves water across membranes.", "Osmosis", "_____ moves water across membranes."),
    ],
)
def test_a_cloze_is_its_sentence_and_needs_no_model(text, answer, stem):
    nlp = pipeline(kind="cloze", verify=True)
    (question,) = ask(nlp, text, [answer])._.questions
    assert (question.text, question.kind, question.answer) == (stem, "cloze", answer)
    assert_offsets(text, [question])
    assert generator_of(nlp).calls == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("This process turns sugar into starch quickly.", "not_standalone"),
        ("They turn sugar into starch quickly.", "not_standalone"),
        ("Plants store starch, and animals digest starch.", "holds_answer"),
        ("Plants store starch.", "not_a_statement"),
        ("green plants store sugar as starch and the", "not_a_statement"),
        ("Green ___ store sugar as starch at night.", "not_a_statement"),
    ],
)
def test_a_sentence_that_makes_no_cloze(text, reason):
    assert reasons(ask(pipeline(kind="cloze"), text, ["starch"])) == [reason]


def test_no_sentence_that_a_stem_shows_is_used_again():
    doc = pipeline(kind=["cloze", "short"], n=6)("Mara Quill built the great dam at Port Alder in 1931.")
    assert [question.kind for question in doc._.questions] == ["cloze"]


@pytest.mark.parametrize("seed", range(3))
def test_statements_are_balanced_and_a_false_one_has_one_swap(seed):
    questions = pipeline(kind="true_false", n=6, seed=seed, target_ranker=YEARS)(TOWN)._.questions
    assert Counter(question.answer for question in questions) == {"true": 3, "false": 3}
    for question in questions:
        source, swap = TOWN[question.context_start : question.context_end], question.meta.get("swapped")
        assert (question.text == source) == (question.answer == "true") == (swap is None)
        assert not swap or question.text == source.replace(swap["original"], swap["replacement"])
        assert (question.answer_start, question.choices) == (None, ())
        assert all(entity.text in question.text for entity in question.entities)


def test_a_single_statement_is_not_always_true():
    nlp = pipeline(kind="true_false", n=1, target_ranker=YEARS)
    assert {doc._.questions[0].answer for doc in nlp.pipe(TOWN.replace(".", ".\n").splitlines())} == {
        "true",
        "false",
    }


def test_swaps_that_fail_leave_the_balance():
    text = f"{TOWN} Green plants store starch. Young frogs grow lungs. Desert foxes hunt beetles."
    ranker = ranked({"starch": 1, "lungs": 1, "beetles": 1, "1700": 0.5, "1720": 0.5})
    questions = pipeline(kind="true_false", n=5, target_ranker=ranker)(text)._.questions
    assert sorted(question.answer for question in questions) == ["false", "true"]


def test_the_judge_sees_what_else_the_passage_says_of_a_distractor():
    text = "Green leaves produce sugar. Green leaves also produce oxygen."
    verdicts = {"also produce oxygen.": ["Yes"]}
    doc = choices(["oxygen", "salt", "iron", "wax"], text, "sugar", "What do leaves produce?", verdicts)
    assert sorted(doc._.questions[0].choices) == ["iron", "salt", "sugar", "wax"]


@pytest.mark.parametrize("verdict", ["No.", "no", "No, it does not."])
def test_the_judge_may_word_its_denial(verdict):
    doc = choices(["skull", "heart", "liver"], verdicts={"Premise": [verdict]})
    assert sorted(doc._.questions[0].choices) == ["heart", "liver", "skull", "spine"]


def test_a_swapped_term_gets_its_article():
    model = instructed({}, {"Hypothesis": ["No"], "Fill in": ["axe"]})
    docs = (
        ask(pipeline(model=model, kind="true_false", seed=s), "The old smith forged a sword.", ["sword"])
        for s in range(8)
    )
    assert {text for doc in docs for text in texts(doc)} == {
        "The old smith forged a sword.",
        "The old smith forged an axe.",
    }


@pytest.mark.parametrize(
    "text",
    [
        "Many towns had mills before 1931.",
        "The town had no mill in 1931.",
        "The mills burned in 1931 and 1940.",
        "By 1931, the town had a mill.",
        "In 1931, the town did not have a mill.",
        "Its mills always numbered well above 1931.",
        "Bad years for mills include 1931.",
    ],
)
def test_a_key_that_is_not_the_only_truth_gets_no_distractors(text):
    assert texts(choices([], text, "1931", "When was there trouble?")) == []


def test_distractors_have_the_key_s_form_and_are_not_also_right():
    guesses = [
        "spines",
        "the notochord",
        "gills",
        "slowly",
        "oss",
        "penis",
        "backbone",
        "a skull",
        "tail",
        "liver",
    ]
    doc = choices(guesses, verdicts={"the backbone replaces": ["Yes", "No"]})
    (question,) = doc._.questions
    assert (question.answer, sorted(question.choices)) == ("spine", ["liver", "skull", "spine", "tail"])


def test_too_few_distractors_are_reported():
    assert reasons(choices(["skull", "tail"])) == ["no_distractors"]


def test_a_word_of_the_question_is_in_every_option_or_none():
    text = "Wheels are slowed by rolling friction. Sleds meet sliding friction. Crates feel static friction."
    ranker = ranked({"sliding friction": 1, "static friction": 1})
    guesses = ["gravity", "air drag", "fluid friction"]
    doc = choices(guesses, text, "rolling friction", "Which friction slows wheels?", target_ranker=ranker)
    assert {each.split()[0] for each in doc._.questions[0].choices} == {
        "rolling",
        "sliding",
        "static",
        "fluid",
    }


def test_a_person_is_never_made_up():
    guesses = ["john smith", "mary jones", "james brown"]
    assert texts(choices(guesses, TEXT, "Mara Quill", "Who built the dam?")) == []


def test_the_seed_places_the_key():
    def place(seed):
        return choices(["skull", "tail", "liver"], seed=seed)._.questions[0].choices.index("spine")

    places = list(map(place, range(20)))
    assert set(places) == {0, 1, 2, 3} and places[:3] == list(map(place, range(3)))


@pytest.mark.parametrize(
    "kind", [["short", "choice", "cloze", "true_false"], "short, choice,cloze,true_false"]
)
def test_kinds_share_n_evenly(kind):
    questions = pipeline(kind=kind, n=8, target_ranker=YEARS)(TOWN)._.questions
    assert Counter(each.kind for each in questions) == dict.fromkeys(
        ["short", "choice", "cloze", "true_false"], 2
    )


def test_a_kind_that_the_text_cannot_give_leaves_its_share_to_the_others():
    doc = pipeline(kind=["cloze", "short"], n=2, target_ranker=YEARS)(
        "Mills burned in 1700. Barns sank in 1720."
    )
    assert [question.kind for question in doc._.questions] == ["short", "short"]


def test_kinds_take_turns_at_supplied_answers():
    questions = ask(pipeline(kind=["cloze", "short"]), TOWN, ["1700", "1720", "1740"])._.questions
    assert [question.kind for question in questions] == ["cloze", "short", "cloze"]


STORM = "The old ferry sank in the bay because a storm had torn its mooring loose."


@pytest.mark.parametrize(
    ("draft", "replies", "answer", "rejected"),
    [
        (
            "Why did the ferry sink?",
            ["a storm tore its mooring loose."],
            "A storm tore its mooring loose",
            [],
        ),
        (
            "Why did the ferry sink?",
            ["Storm Zorn had torn its mooring", "a storm, loose mooring"],
            "A storm, loose mooring",
            [],
        ),
        ("Why did the ferry sink?", ["the old ferry sank", "pirates drilled holes"], None, ["unanswerable"]),
        ("Why did Zorn sink?", ["a storm tore its mooring"], None, ["unfaithful_name"]),
        ("How old was the ferry?", ["a storm tore its mooring"], None, ["shallow"]),
    ],
)
def test_an_untuned_generator_answers_its_own_deep_question(draft, replies, answer, rejected):
    nlp = pipeline(model=instructed({"*": [draft]}, {"Answer the question": replies}), kind="deep", n=1)
    doc = nlp(STORM)
    assert [(each.answer, each.answer_start) for each in doc._.questions] == [(answer, None)] * bool(answer)
    assert reasons(doc) == rejected
    assert generator_of(nlp).calls[0][0].opening == "Why"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"kind": "essay"}, "choose from short, choice, true_false, cloze, deep"),
        ({"kind": []}, "Unknown kind"),
        ({"kind": "choice", "model": scripted(takes_answer=False)}, "takes an answer"),
    ],
)
def test_a_kind_that_cannot_be_had_is_an_error(config, message):
    with pytest.raises(QGenError, match=message):
        pipeline(**config)


def test_a_key_with_markup_does_not_stand_out(tmp_path):
    pipeline(kind="choice", n=1, target_ranker=ranked({"640 tons": 1})).to_disk(tmp_path / "nlp")
    (tmp_path / "a.md").write_text("The old ferry carried **640** tons of coal.")
    result = qgen("generate", tmp_path / "a.md", "--pipeline", tmp_path / "nlp", "--format", "jsonl")
    (question,) = json.loads(result.stdout)["questions"]
    assert question["answer"] == "640 tons" and question["answer"] in question["choices"]
