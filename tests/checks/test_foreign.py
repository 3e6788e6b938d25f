"""Items that someone else wrote, through `qgen_relex` and `spacy_qgen.check`."""

import pytest
import spacy
from chatting import Script
from support import NAMES, TEXT, annotator, assert_offsets, needs_sm, reasons

import spacy_qgen
from spacy_qgen import QGenError
from spacy_qgen.models.entailment import Entailment, Stance

WHO = {"text": "Who built the dam?", "answer": "Mara Quill"}
WHAT = {"text": "What tore the mooring loose?", "answer": "a storm", "choices": ["a whale", "a storm", "ice"]}


def checker(script=None, **config):
    nlp = annotator(NAMES)
    if script:
        spacy.registry.misc.register("test.Function.v1", func=lambda: script)
        config |= {"verify": True, "model": {"@misc": "test.Function.v1"}}
    nlp.add_pipe("qgen_relex", config=config)
    return nlp


def checked(*drafts, script=None, **config):
    nlp = checker(script, **config)
    doc = nlp.make_doc(TEXT)
    doc._.qgen_drafts = list(drafts)
    return nlp(doc)


def test_an_item_is_kept_with_its_evidence_and_its_own_fields():
    own = {"id": "q7", "explanation": "She planned it.", "meta": {"week": 3}}
    doc = checked({**WHO, **own, "text": "1. Who built the dam?", "score": 9})
    (question,) = doc._.questions
    assert {name: question[name] for name in (*WHO, *own)} == WHO | own and 0 < question.score <= 1
    assert [each.text for each in question.evidence_spans(doc)] == ["Mara Quill built the dam at Port Alder."]
    assert_offsets(TEXT, [question])


@pytest.mark.parametrize(
    ("draft", "kind", "answer"),
    [
        (WHAT, "choice", "a storm"),
        ({"text": "The ferry sank in _____.", "answer": 1931}, "cloze", "1931"),
        ({"text": "True or false: The ferry sank in 1950.", "answer": False}, "true_false", "false"),
        ({"text": "The ferry sank.", "answer": "True", "choices": ["True", "False"]}, "true_false", "true"),
        (
            {"text": "Why did the ferry sink?", "answer": "A storm tore it loose."},
            "deep",
            "A storm tore it loose.",
        ),
        ({"text": "Did a storm or a whale sink the ferry?", "answer": "a storm"}, "short", "a storm"),
    ],
)
def test_the_kind_is_told_from_the_item(draft, kind, answer):
    assert [(each.kind, each.answer) for each in checked(draft)._.questions] == [(kind, answer)]


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        ({**WHO, "answer": "Ivo Brandt"}, "unfaithful_name"),
        ({"text": "The ferry sank in 1950.", "answer": "true"}, "unfaithful_number"),
        ({"text": "What did she build?", "answer": "the dam"}, "not_standalone"),
        ({"text": "Which dam was built?", "answer": "the dam"}, "holds_answer"),
        ({"text": "Which gas do leaves take in?", "answer": "carbon dioxide"}, "unsupported"),
        ({**WHAT, "answer": "a flood"}, "key_not_an_option"),
        ({**WHAT, "choices": ["a storm", "ice", "Ice."]}, "flawed_options"),
        ({**WHAT, "choices": ["a storm", "ice", "All of the above"]}, "flawed_options"),
        ({"text": "The ferry sank.", "answer": "maybe", "kind": "true_false"}, "key_not_an_option"),
    ],
)
def test_the_plain_rules_need_no_model_and_say_why(draft, reason):
    (rejection,) = checked(draft)._.qgen_report.rejected
    assert rejection.reason == reason and len(rejection.detail.split()) > 3


def test_a_key_that_the_text_does_not_bear_out_is_rejected_with_what_the_text_says():
    script = Script(verdict=lambda sent: "No" if "Answer: Port Alder" in sent else "Yes")
    doc = checked({**WHO, "answer": "Port Alder"}, WHO, WHO, "Who built it all?", script=script)
    assert [each.answer for each in doc._.questions] == ["Mara Quill"]
    assert reasons(doc)[:2] == ["unsupported", "duplicate"]
    assert "It says: Mara Quill built the dam" in doc._.qgen_report.rejected[0].detail


def test_a_bare_question_has_no_key_to_verify():
    assert reasons(checked("Who built the dam?", script=Script())) == ["unanswerable"]


@pytest.mark.parametrize(
    ("stem", "holding", "rejected"),
    [
        ("What tore the mooring loose?", ["a storm"], []),
        ("What tore the mooring loose?", ["a storm", "ice"], ["ambiguous"]),
        ("What tore the mooring loose?", ["ice"], ["other_answer"]),
        ("What tore the mooring loose?", [], ["unsupported"]),
        ("Which of these did not tear the mooring?", ["ice", "a whale"], []),
        ("Which of these did not tear the mooring?", ["ice", "a storm"], ["other_answer"]),
    ],
)
def test_exactly_one_option_must_hold(stem, holding, rejected):
    script = Script(distractors=WHAT["choices"], also_right=holding)
    assert reasons(checked({**WHAT, "text": stem}, script=script)) == rejected


def test_an_entailment_model_reads_each_kind_as_a_claim(monkeypatch):
    sent = []

    def judge(self, pairs):
        sent.extend(hypothesis for _, hypothesis in pairs)
        return [Stance(0.01, 0.98) if "1950" in each else Stance(0.99, 0.0) for _, each in pairs]

    monkeypatch.setattr(Entailment, "judge", judge)
    drafts = [WHO, {"text": "The ferry sank in ___.", "answer": "1931"}]
    drafts += [{"text": f"The ferry sank in {year}.", "answer": "false"} for year in (1950, 1931)]
    doc = checked(*drafts, script=Script(), entailment="some/model")
    assert sent[:3] == [
        "Who built the dam? Mara Quill.",
        "The ferry sank in 1931.",
        "The ferry sank in 1950.",
    ]
    assert (len(doc._.questions), reasons(doc)) == (3, ["unsupported"])


def test_min_score_and_masking_hold_here_too():
    script = Script()
    assert reasons(checked(WHO, script=script, min_score=0.99, strategy="multiple")) == ["low_score"]
    assert script.sent and "Quill" not in str(script.sent)


def test_a_rerun_takes_only_new_items():
    doc = checked(WHAT)
    doc._.qgen_drafts = [WHAT, WHO]
    assert checker()(doc)._.qgen_report.requested == len(doc._.questions) == 2


@pytest.mark.parametrize(
    "draft", [{"answer": "x"}, {**WHO, "choices": "ab"}, {**WHO, "choices": 5}, {**WHO, "meta": "x"}, 7]
)
def test_a_malformed_item_is_named(draft):
    with pytest.raises(QGenError, match="must be"):
        checked(draft)


def test_a_model_without_verify_is_an_error():
    with pytest.raises(QGenError, match="only with verify"):
        checker(endpoint="http://localhost:1/v1")


def test_a_saved_checker_announces_its_transcript(tmp_path, caplog):
    checker(Script(), transcript=str(tmp_path / "theirs.log")).to_disk(tmp_path / "saved")
    spacy.load(tmp_path / "saved")
    assert "theirs.log" in caplog.text


@needs_sm
def test_check_does_it_all_in_one_call():
    doc = spacy_qgen.check(TEXT, iter([WHO, {**WHO, "answer": "Ivo Brandt"}]), model=Script())
    assert (len(doc._.questions), reasons(doc)) == (1, ["unfaithful_name"])


@pytest.mark.parametrize(
    ("stem", "holding", "rejected"),
    [
        ("Which of these explains why the mooring did not hold?", ["a storm"], []),
        ("What did NOT tear the mooring?", ["ice", "a whale"], []),
        ("Which of these did not tear the mooring?", [], ["unsupported"]),
    ],
)
def test_only_a_stem_that_asks_for_the_odd_one_out_is_read_so(stem, holding, rejected):
    script = Script(distractors=WHAT["choices"], also_right=holding)
    assert reasons(checked({**WHAT, "text": stem}, script=script)) == rejected


def test_an_option_that_gets_neither_yes_nor_no_leaves_its_item_unverified():
    script = Script(verdict=lambda sent: "Maybe" if "Answer: ice" in sent else "Yes", distractors=["a whale"])
    assert reasons(checked(WHAT, script=script)) == ["unverified"]


@needs_sm
def test_a_doc_brings_its_own_masking_to_check():
    nlp, script = annotator(NAMES), Script()
    nlp.add_pipe("qgen_delex", config={"strategy": "multiple"})
    doc = spacy_qgen.check(nlp(TEXT), [{**WHO, "answer": "[PERSON 0]"}], model=script)
    assert doc._.questions[0].answer == "Mara Quill" and script.sent and "Quill" not in str(script.sent)


@pytest.mark.parametrize(
    ("question", "by_rules", "with_a_model"),
    [
        ("What do cells make from vitamin B5?", True, True),
        ("What do cells make from vitamin B6?", False, False),
        ("What do cells make between fertilizations?", True, True),
        ("What did Calvinists teach?", False, True),
        ("What did Calvados teach?", False, False),
        ("What did Pastor Calvin teach?", False, True),
        ("What did John Knox teach?", False, False),
        ("Why do cells make only one?", False, True),
        ("Why do cells make only two?", False, False),
        ("What in Calvin's past made him teach?", True, True),
    ],
)
def test_another_form_of_a_word_is_no_invented_name(question, by_rules, with_a_model):
    def is_kept(script):
        nlp = checker(script)
        doc = nlp.make_doc("Cells make a coenzyme from vitamin B₅. John Calvin would teach predestination.")
        doc._.qgen_drafts = [{"text": question, "answer": "a coenzyme"}]
        return bool(nlp(doc)._.questions)

    assert (is_kept(None), is_kept(Script())) == (by_rules, with_a_model)


def test_another_form_of_a_masked_name_is_not_sent():
    script = Script()
    doc = checked(
        {"text": "What did the Quillists build?", "answer": "the dam"}, script=script, strategy="multiple"
    )
    assert reasons(doc) == ["unfaithful_name"] and not script.sent
