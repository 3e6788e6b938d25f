import pytest
from support import TEXT, annotator, ask, generator_of, pipeline, reasons, scripted, texts

from spacy_qgen import Draft, QGenError
from spacy_qgen.models.entailment import Entailment, Stance

WHY = ["Why did the ferry sink?", "What made the ferry go down?", "How was the old ferry lost?"]


def deep(drafts=WHY, **config):
    nlp = annotator()
    nlp.add_pipe("qgen", config={"model": scripted({"*": drafts}, kind="deep"), "kind": "deep", **config})
    return nlp


def requests_of(nlp):
    return [request for call in generator_of(nlp).calls for request in call]


def test_an_answer_need_not_be_in_the_text_and_no_reader_is_asked():
    text = f"{'The village slept. ' * 100}{TEXT}\n\nAll mourned."
    nlp = deep(per_answer=3, reader={"@misc": "test.Reader.v1"})
    questions = ask(nlp, text, ["The storm  was\ntoo strong"])._.questions
    assert sorted(question.text for question in questions) == sorted(WHY)
    first = questions[0]
    assert (first.kind, first.answer, first.answer_index) == ("deep", "The storm  was\ntoo strong", 0)
    assert (first.answer_start, first.answer_end) == (None, None)
    assert text[first.context_start : first.context_end].endswith(f"slept. {TEXT}\n\nAll mourned.")
    assert [(each.answer, each.answer_text) for each in requests_of(nlp)] == [
        (None, "The storm was too strong")
    ]
    assert nlp.get_pipe("qgen").settings.reader.asked == []


@pytest.mark.parametrize("answers", [["A storm"], None], ids=["supplied", "chosen"])
def test_an_answer_in_the_text_keeps_its_offsets(answers):
    (question,) = ask(deep(["Why was there a wreck?"], n=1), TEXT, answers)._.questions
    assert TEXT[question.answer_start : question.answer_end] == question.answer and question.kind == "deep"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Mara sold the old boat, because its hull was rotten.", "because its hull was rotten"),
        (
            "Mara sold the old boat because Mr. Lee paid $1,500.50 for it.",
            "because Mr. Lee paid $1,500.50 for it",
        ),
        ("The hull was rotten and so she sold the old boat.", "The hull was rotten"),
        ("Mara hid the old boat, for she feared the bailiff.", "she feared the bailiff"),
        ("The hull was rotten, so she sold the old boat to Ivo.", "The hull was rotten"),
    ],
)
def test_a_stated_reason_is_the_first_answer_that_is_chosen(text, reason):
    (question,) = ask(deep(["Why is the old boat gone?"], n=1), text)._.questions
    assert question.answer == reason


def test_a_named_entailment_model_brings_the_chat_writer_s_checks(monkeypatch):
    def judge(self, pairs):
        return [Stance(0.1 if "buy" in hypothesis else 0.9, 0.0) for _, hypothesis in pairs]

    monkeypatch.setattr(Entailment, "judge", judge)
    text = "Mara sold the old boat, because its hull was rotten."
    drafts = ["Why did Mara buy the old boat?", "What did Mara think of the old boat?"]
    doc = ask(deep(drafts, n=1, entailment="some/model"), text)
    assert not texts(doc) and {"unsupported", "shallow"} <= set(reasons(doc))
    assert texts(ask(deep(["Why did Mara sell the old boat?"], n=1, entailment="some/model"), text))
    assert texts(ask(deep(drafts, n=1), text))  # as a pipeline that was saved without one must, offline
    with pytest.raises(QGenError, match="goes only with the chat writer"):
        deep(entailment="chat")


def test_the_guard_takes_no_name_from_the_answer():
    doc = ask(deep(["Why did Ivo Brandt weep?"]), TEXT, ["Ivo Brandt lost his boat"])
    assert (texts(doc), reasons(doc)) == ([], ["unfaithful_name"])


def test_each_try_keeps_the_passage_and_says_which_it_is():
    nlp = deep(WHY[:1], per_answer=2)
    report = ask(nlp, TEXT, ["It was bad luck"])._.qgen_report
    assert (report.requested, report.returned) == (2, 1)
    assert [request.retry for request in requests_of(nlp)] == [0, 1, 2]
    assert len({request.passage for request in requests_of(nlp)}) == 1


def test_stand_ins_cover_the_answer_and_the_triples(monkeypatch):
    nlp, seen = deep(), []
    draft = Draft("Why did she leave Lodz?", 0.0, (("She left Lodz", "xWant", "to rest"),))
    monkeypatch.setattr(
        generator_of(nlp), "generate", lambda requests, device: seen.extend(requests) or [[draft]]
    )
    (question,) = ask(nlp, "She left Łódź in a hurry.", ["Łódź was flooded"])._.questions
    assert (seen[0].free_answer, question.text) == ("Lodz was flooded", "Why did she leave Łódź?")
    assert question.meta == {"triples": [["She left Łódź", "xWant", "to rest"]]}


@pytest.mark.parametrize(
    ("text", "draft", "rejected"),
    [
        ("I shut the door and ran.", "Why did the narrator run?", []),
        ("I shut the door and ran.", "Was the door open before?", []),
        ("She shut the door and ran.", "Why did the narrator run?", ["generic"]),
        ("I shut the door and ran.", "What happens in the story?", ["generic"]),
    ],
)
def test_the_wording_of_a_deep_question(text, draft, rejected):
    assert reasons(ask(deep([draft]), text, ["Yes, out of fear"])) == rejected


@pytest.mark.parametrize(("text", "answer"), [("", "fear"), (TEXT, " ")])
def test_an_empty_text_or_answer_is_reported(text, answer):
    assert reasons(ask(deep(), text, [answer])) == ["answer_not_in_text"]


def test_the_kind_must_be_the_generator_s():
    with pytest.raises(QGenError, match="or a trained commonsense pipeline"):
        pipeline(kind="deep")
    with pytest.raises(QGenError, match="only deep questions"):
        deep(kind=["short", "deep"])
