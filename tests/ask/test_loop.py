import itertools
from unittest import mock

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from support import (
    TEXT,
    ask,
    assert_offsets,
    generator_of,
    instructed,
    pipeline,
    ranked,
    reader,
    reasons,
    scripted,
    texts,
)

from spacy_qgen import Draft, Target

THINGS = ["mill", "barn", "forge", "quay", "tower", "chapel", "well", "school", "bridge", "inn"]
VERBS = ["opened", "burned", "flooded", "closed", "collapsed", "moved"]
CHRONICLE = "\n\n".join(
    f"The {thing} {verb} in {1700 + year}."
    for year, (thing, verb) in enumerate(itertools.product(THINGS, VERBS))
)


def test_the_best_faithful_draft_is_kept():
    drafts = [
        "Who built the dam at Lake Orrin?",
        "Who built the dam in 1932?",
        "Who built the dam?",
        "Who did it?",
    ]
    doc = ask(pipeline({"Mara Quill": drafts}), TEXT, ["Mara Quill"])
    assert texts(doc) == ["Who built the dam?"]
    assert reasons(doc) == ["unfaithful_name", "unfaithful_number"]
    assert doc._.qgen_report.reason is None


def test_drafts_behind_the_one_that_is_kept_are_not_checked():
    doc = ask(pipeline({"Mara Quill": ["Who built the dam?", "Who built Oslo?"]}), TEXT, ["Mara Quill"])
    assert (texts(doc), reasons(doc)) == (["Who built the dam?"], [])


def test_a_name_from_another_passage_is_unfaithful():
    text = "Copper\n- melts at 1085 °C\nTin\n- melts at 232 °C"
    doc = ask(pipeline({"Tin": ["What melts at 1085 °C?"]}), text, ["Tin"])
    assert (texts(doc), reasons(doc)) == ([], ["unfaithful_number"])
    assert "'Tin'" in doc._.qgen_report.reason


def test_a_failing_answer_is_tried_in_other_ways():
    nlp = pipeline({"1931": ["Was it 1931?"], "What:1931": ["What year did the ferry sink?"]})
    assert texts(ask(nlp, TEXT, ["1931"])) == ["What year did the ferry sink?"]
    assert generator_of(nlp).calls[1][0].passage == "The old ferry sank in 1931."


def test_supplied_answers_set_the_number_and_the_order():
    doc = ask(pipeline(n=1), TEXT, ["1931", "Lake Orrin", "Mara Quill"])
    assert [(question.answer, question.answer_index) for question in doc._.questions] == [
        ("1931", 0),
        ("Mara Quill", 2),
    ]
    report = doc._.qgen_report
    assert (report.requested, report.returned, reasons(doc)) == (3, 2, ["answer_not_in_text"])
    assert "'Lake Orrin' is not in the text" in report.reason


def test_per_answer_gives_different_questions():
    drafts = [
        "When did a boat sink?",
        "when did a boat sink",
        "When did the ferry sink?",
        "What year was the storm?",
    ]
    doc = ask(pipeline({"1931": drafts}, per_answer=2), TEXT, ["1931"])
    assert texts(doc) == ["When did a boat sink?", "When did the ferry sink?"]


def test_two_answers_never_share_a_question():
    doc = ask(pipeline({"*": ["What is there?"]}), TEXT, ["Port Alder", "Lake Fenn"])
    assert (len(texts(doc)), reasons(doc)) == (1, ["duplicate"])


def test_the_documents_before_one_do_not_change_its_questions():
    nlp = pipeline(
        {"Lake Fenn": ["What is there?", "What else is?"], "1931": ["What else is?"], "*": ["What is there?"]}
    )
    docs = [nlp.make_doc(TEXT) for _ in range(32)]
    for doc in docs:
        doc._.qgen_answers = ["Port Alder", "Lake Fenn", "1931"]
    assert len({tuple(texts(doc)) for doc in nlp.pipe(docs)}) == 1


def test_the_same_words_in_another_order_are_another_question():
    nlp = pipeline({"a book": ["What did Mara give Bob?"], "a pen": ["What did Bob give Mara?"]})
    assert len(texts(ask(nlp, "Mara gave Bob a book. Bob gave Mara a pen.", ["a book", "a pen"]))) == 2


def test_a_number_wrapped_at_its_hyphen_stays_whole():
    nlp = pipeline()
    answers = [question.answer for question in nlp("The bridge carried twenty-\nfive trains.")._.questions]
    assert answers == ["twenty-\nfive"]
    assert "twenty-five" in generator_of(nlp).calls[0][0].passage


def test_a_spent_budget_is_named_though_no_draft_was_rejected():
    languages = itertools.chain([None, None], itertools.repeat("fr"))  # the whole text comes first
    with mock.patch("spacy_qgen.plan.tasks.other_language", side_effect=languages):
        report = pipeline(n=2)(CHRONICLE)._.qgen_report
    assert (report.returned, report.rejected) == (1, ())
    assert "budget" in report.reason


def test_foreign_text_spends_the_budget_too():
    with mock.patch("spacy_qgen.plan.tasks.other_language", return_value="fr") as check:
        reason = pipeline(n=2)(CHRONICLE)._.qgen_report.reason
    assert check.call_count == 1 + 16 and "English-only" in reason


def test_the_reader_drops_what_it_answers_differently_and_reads_no_more_than_it_must():
    drafts = ["Who paid the bill?", "What stands there?", "Who was the builder?", "Who else was there?"]
    answers = {"What stands there?": "Port Alder", "Who was the builder?": "Quill"}
    nlp = pipeline({"Mara Quill": drafts}, verify=True, reader=reader(answers))
    doc = ask(nlp, TEXT, ["Mara Quill"])
    assert (texts(doc), reasons(doc)) == (["Who was the builder?"], ["unanswerable", "other_answer"])
    assert nlp.get_pipe("qgen").settings.reader.asked == drafts[:3]


def test_a_chosen_target_needs_a_confident_reader():
    nlp = pipeline(
        {"*": ["When was that?"]}, n=1, verify=True, reader=reader({"When was that?": "1931"}, score=0.1)
    )
    assert "ambiguous" in reasons(nlp(TEXT))
    assert texts(ask(nlp, TEXT, ["1931"])) == ["When was that?"]


def test_weak_drafts_wait_for_other_targets_and_are_not_written_twice():
    weak, good = "Who did some work?", "When did the old ferry sink?"
    config = {
        "verify": True,
        "reader": reader({weak: "Mara Quill", good: "1931"}),
        "target_ranker": ranked({"Mara Quill": 0.7, "1931": 0.65}),
    }
    drafts = {"Mara Quill": ["Who is Zorn?", weak], "1931": [good]}  # a second draft is less likely
    nlp = pipeline(drafts, n=1, **config)
    assert texts(nlp(TEXT)) == nlp.get_pipe("qgen").settings.reader.asked == [good]
    nlp = pipeline(drafts, n=2, **config)
    worse, better = nlp(TEXT)._.questions
    assert (worse.text, better.text) == (weak, good) and worse.score < better.score
    assert sum(map(len, generator_of(nlp).calls)) == 2


def test_a_draft_that_needs_the_text_is_only_a_supplied_answer_s_last_resort():
    leaning, whole = "What did she build?", "What did Mara Quill build?"
    assert texts(ask(pipeline({"*": [leaning, whole]}), TEXT, ["dam"])) == [whole]
    assert texts(ask(pipeline({"*": [leaning]}), TEXT, ["dam"])) == [leaning]
    assert set(reasons(pipeline({"*": [leaning]})(TEXT))) == {"not_standalone"}


def test_chosen_questions_spread_over_the_document():
    doc = pipeline(n=4)(CHRONICLE)
    assert [4 * question.answer_start // len(CHRONICLE) for question in doc._.questions] == [0, 1, 2, 3]


def test_numbers_do_not_fill_the_quiz():
    text = "In 1701 a mill opened at Lake Fenn.\n\nIn 1702 a barn burned at Port Alder." + " " * 2500
    ranker = ranked({"1701": 0.8, "1702": 0.8, "Lake Fenn": 0.6, "Port Alder": 0.6})
    questions = pipeline(n=2, target_ranker=ranker)(text)._.questions
    assert sorted(question.answer.isdigit() for question in questions) == [False, True]


def test_the_seed_decides_ties_repeatably():
    first, again, other = (texts(pipeline(n=4, seed=seed)(CHRONICLE)) for seed in (1, 1, 2))
    assert first == again != other


def test_cost_follows_n_and_the_shortfall_has_a_reason():
    nlp = pipeline({"*": ["Who is Zorn?"]}, n=2)
    report = nlp(CHRONICLE)._.qgen_report
    assert sum(map(len, generator_of(nlp).calls)) == 16
    assert report.returned == 0 and "budget" in report.reason and "16 unfaithful_name" in report.reason


def test_a_question_and_its_inverse_are_not_both_asked():
    drafts = {"Mara Quill": ["Who was seen toiling in 1931?"], "1931": ["When did Mara Quill dig it?"]}
    doc = pipeline({**drafts, "*": []})("Mara Quill dug it in 1931.")
    assert len(texts(doc)) == 1 and "duplicate" in reasons(doc)


def test_a_question_that_states_another_and_its_answer_is_not_asked_beside_it():
    drafts = {
        "Long Wall": ["What is the dam called?"],
        "great northern curve": ["Why is the dam called the Long Wall?"],
    }
    nlp = pipeline(drafts, n=2, target_ranker=ranked(dict.fromkeys(drafts, 0.5)))
    doc = nlp("The dam is called the Long Wall because of its great northern curve.")
    assert len(texts(doc)) == 1 and "duplicate" in reasons(doc)


def test_min_score_exchanges_a_weak_question_for_another_target_s():
    weak, good = "Who did some work?", "When did the old ferry sink?"
    drafts = {"Mara Quill": ["Who is Zorn?", weak], "1931": [good]}
    config = {"n": 1, "target_ranker": ranked({"Mara Quill": 0.9, "1931": 0.1})}
    assert texts(pipeline(drafts, **config)(TEXT)) == [weak]
    doc = pipeline(drafts, min_score=0.6, **config)(TEXT)
    assert texts(doc) == [good] and "low_score" in reasons(doc)
    doc = pipeline(drafts, min_score=1, **config)(TEXT)
    assert not texts(doc) and "2 low_score" in doc._.qgen_report.reason


def test_a_repeated_fact_is_asked_once():
    doc = pipeline()("The pump runs at dawn. The pump runs at dawn. At dawn, the pump runs.")
    assert len(texts(doc)) == 1 and "nothing more" in doc._.qgen_report.reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        (" \n ", "empty"),
        ("Osmosis", "nothing to ask"),
        ("Why did Mara Quill leave Port Alder?", "nothing to ask"),
        ("Die Fähre nach Möwenau legt um sieben Uhr ab.", "English-only"),
    ],
)
def test_nothing_to_ask_needs_no_model(text, reason):
    nlp = pipeline()
    doc = nlp(text)
    assert (texts(doc), generator_of(nlp).calls) == ([], [])
    assert reason in doc._.qgen_report.reason


def test_a_generator_that_takes_no_answer_gets_passages_and_skips_the_reader():
    model = scripted({"*": ["Why did the ferry sink in 1931?"]}, takes_answer=False)
    nlp = pipeline(model=model, verify=True, reader=reader({}))
    (question,) = nlp(TEXT)._.questions
    assert question.answer is question.answer_start is None
    assert TEXT[question.context_start : question.context_end].endswith("its mooring loose.")
    assert "takes no answers" in ask(nlp, TEXT, ["1931"])._.qgen_report.reason


def test_a_config_swaps_the_rankers():
    spacy.registry.misc.register(
        "test.Last.v1", func=lambda: lambda doc: [Target(len(doc.text) - 6, len(doc.text) - 1, 1)]
    )
    spacy.registry.misc.register(
        "test.Worst.v1", func=lambda: lambda drafts, request: [-d.score for d in drafts]
    )
    rankers = {"target_ranker": {"@misc": "test.Last.v1"}, "draft_ranker": {"@misc": "test.Worst.v1"}}
    (question,) = pipeline({"*": ["How was a rope torn?", "How did all end?"]}, **rankers)(TEXT)._.questions
    assert (question.text, question.answer) == ("How did all end?", "loose")


NLP = pipeline(n=4)
WORDS = [
    "Mara Quill",
    "Łódź",
    "1931",
    "−4 °C",
    "ferry",
    "sank",
    "the",
    "in",
    "e\u0301te\u0301",
    "👨‍🔧",
    "</s>",
    '"',
    "(",
    "#",
]
GAPS = [" ", " ", " ", "  ", ". ", ", ", "\n", "\r\n", "\n\n", "\n- ", "\u00a0", "\t", ""]


@given(
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), max_size=30),
    st.lists(st.sampled_from(WORDS), max_size=2),
)
def test_offsets_always_slice_to_the_answer(pieces, answers):
    text = "".join(word + gap for word, gap in pieces)
    doc = ask(NLP, text, answers)
    assert_offsets(text, doc._.questions)
    report = doc._.qgen_report
    assert report.returned == len(doc._.questions)
    assert bool(report.reason) == (report.returned < report.requested)


@pytest.mark.parametrize(
    ("drafts", "kept", "meta"),
    [
        (["Who built Oslo?", "Who built [Name 7]?"], "Who built Oslo?", {"unfaithful": "unfaithful_name"}),
        (["Who built Oslo?", "Who built it?"], "Who built it?", {}),
    ],
)
def test_keep_unfaithful_marks_the_best_draft_where_the_guard_passes_none(drafts, kept, meta):
    (question,) = ask(pipeline({"*": drafts}, keep_unfaithful=True), TEXT, ["Mara Quill"])._.questions
    assert (question.text, question.meta) == (kept, meta)


def test_an_untuned_generator_reads_less_of_the_passage_than_the_reader():
    filler = "The valley was dry for many a year. " * 12
    text = f"{filler}Mara Quill built the dam. {filler}".strip()
    nlp = pipeline(
        model=instructed({}, {}), verify=True, reader=reader({"What built the dam?": "Mara Quill"})
    )
    (question,) = ask(nlp, text, ["Mara Quill"])._.questions
    (request,) = generator_of(nlp).calls[0]
    assert request.answer_text == "Mara Quill" and 350 < len(request.passage) <= 450
    assert (question.context_start, question.context_end) == (0, len(text))


def test_the_score_follows_the_reader():
    def score(found, confidence):
        own = reader({"What draws water?": found}, score=confidence)
        doc = ask(pipeline({"*": ["What draws water?"]}, verify=True, reader=own), TEXT, ["Three valleys"])
        return doc._.questions[0].score

    assert score("Three valleys", 0.9) > score("Three valleys", 0.4) > score("valleys", 0.9)


def test_one_of_two_is_not_the_reader_s_answer():
    nlp = pipeline({"*": ["Who played today?"]}, verify=True, reader=reader({"Who played today?": "Denver"}))
    assert reasons(ask(nlp, "Denver and Carolina played.", ["Denver and Carolina"])) == ["other_answer"]


def test_a_target_without_distractors_spends_no_second_draft():
    nlp = pipeline({"*": ["Who built the dam?", "Who raised the dam?"]}, kind="choice")
    assert reasons(ask(nlp, TEXT, ["Mara Quill"])) == ["no_distractors"]


def test_a_draft_without_a_log_probability_does_not_score_as_certain(monkeypatch):
    def score(*given):
        nlp = pipeline()
        draft = Draft("When did the old ferry sink?", *given)
        monkeypatch.setattr(generator_of(nlp), "generate", lambda requests, device: [[draft]])
        return ask(nlp, TEXT, ["1931"])._.questions[0].score

    assert score(-2.0) < score() < score(-0.3)


def test_the_answer_s_sentence_is_whole_though_it_has_abbreviations():
    sentence = "The dam in Fig. 3 was designed in 1931 by Dr. Quill of St. Louis for approx. five towns."
    seen = []
    spacy.registry.misc.register(
        "test.Seen.v1", func=lambda: lambda drafts, request: seen.append(request.sentence) or [0]
    )
    nlp = pipeline({"*": ["Who designed the dam?"]}, draft_ranker={"@misc": "test.Seen.v1"})
    doc = ask(nlp, f"It rained. {sentence} It held.", ["Quill"])
    assert seen == [span.text for span in doc._.questions[0].evidence_spans(doc)] == [sentence]
