"""The tuned model's path, with scripted replies."""

import math

import pytest
import spacy
from support import TEXT, annotator, ask, assert_offsets, ranked, reader, reasons, texts
from tiny import subword_tokenizer

from spacy_qgen import QGenError
from spacy_qgen.models.hub import GENERATOR, TUNED
from spacy_qgen.models.seq2seq.ct2 import CTranslate2Engine
from spacy_qgen.models.seq2seq.generator import Traits
from spacy_qgen.models.seq2seq.tuned import Order, Tuned

DAM, FERRY = TEXT.split("\n\n")
WHO, LAKE = "Who built the dam at Port Alder?", "From which lake do three valleys draw their water?"
WHY = "Why did the old ferry sink?"
TOKENIZER = subword_tokenizer("t5", [TEXT, f"{WHO} | {LAKE} | {WHY} | x"])


class Model:
    """In place of CTranslate2. It lists `reply` on any passage, and asks `asked` for any answer."""

    def __init__(self):
        self.reply, self.asked, self.end = "", "", [TOKENIZER.eos_token_id]
        self.orders, self.answers = [], []

    def greedy(self, prompts, limit, device):
        self.orders += [TOKENIZER.decode(each, skip_special_tokens=True) for each in prompts]
        return [[(token, -0.1) for token in (*ids_of(self.reply), *self.end)] for _ in prompts]

    def search(self, prompts, prefix, beams, device):
        self.answers += [TOKENIZER.decode(each[:-1]).partition("Answer: ")[2] for each in prompts]
        return [[(ids_of(self.asked), -0.1)] for _ in prompts]


def ids_of(text):
    return TOKENIZER.encode(text, add_special_tokens=False)


@pytest.fixture
def model(monkeypatch):
    model = Model()
    monkeypatch.setattr(CTranslate2Engine, "describe", lambda _: (TOKENIZER, Traits("t5", 1024, None)))
    monkeypatch.setattr(CTranslate2Engine, "greedy", staticmethod(model.greedy))
    monkeypatch.setattr(CTranslate2Engine, "search", staticmethod(model.search))
    return model


def tuned(**settings):
    nlp = annotator()
    nlp.add_pipe("qgen", config={"model": TUNED, "verify": False, **settings})
    return nlp


def pairs_in(model, reply):
    model.reply = reply
    (pairs,) = Tuned().pairs([Order(DAM, 5)], "cpu")
    return [(question.text, answer.text) for question, answer in pairs]


def test_a_question_without_an_answer_costs_only_itself(model):
    assert pairs_in(model, f"{WHO} | stray | Lake Fenn | {LAKE} | {WHY}") == [(LAKE, "Lake Fenn")]


def test_a_question_that_was_cut_off_is_dropped(model):
    model.end = []
    assert pairs_in(model, f"Mara Quill | {WHO} | Lake Fenn | {LAKE}") == [(WHO, "Mara Quill")]


def test_each_phrase_has_its_own_likelihood(model, monkeypatch):
    steps = zip(("Mara Quill", "|", WHO, "</s>"), (-1, -5, -0.2, -5), strict=True)
    reply = [(token, score) for text, score in steps for token in ids_of(text)]
    monkeypatch.setattr(CTranslate2Engine, "greedy", lambda *_: [reply])
    ((pair,),) = Tuned().pairs([Order(DAM, 5)], "cpu")
    assert [each.likelihood for each in pair] == pytest.approx([math.exp(-0.2), math.exp(-1)])


def test_a_passage_is_read_once_for_several_questions(model):
    model.reply = f"Mara Quill | {WHO} | Lake Fenn | {LAKE}"
    doc = ask(tuned(n=2), DAM)
    assert texts(doc) == [WHO, LAKE]
    assert_offsets(DAM, doc._.questions)
    assert (model.orders, model.answers) == ([f"Write 4 questions. Passage: {DAM}"], [])


@pytest.mark.parametrize(
    ("answer", "reason"), [("Ivo Brandt", "unfaithful_name"), ("valleys of water", "unsupported")]
)
def test_a_key_must_be_copied_from_the_text(model, answer, reason):
    model.reply = f"{answer} | {WHO}"
    doc = ask(tuned(n=1), DAM)
    assert (texts(doc), reasons(doc)[0]) == ([], reason)


def test_answers_are_chosen_where_the_list_falls_short(model):
    model.reply, model.asked = f"Mara Quill | {WHO}", "What supplies three valleys with water?"
    doc = ask(tuned(n=2), DAM)
    assert texts(doc)[:1] == [WHO] and len(model.orders) == 1 and model.answers


@pytest.mark.parametrize(("read", "kept"), [("A storm had torn its mooring loose", [WHY]), ("1931", [])])
def test_a_deep_question_comes_with_its_reason_which_the_reader_confirms(model, read, kept):
    model.reply = f"A storm had torn its mooring loose | {WHY}"
    assert texts(ask(tuned(n=1, kind="deep", verify=True, reader=reader({WHY: read})), FERRY)) == kept
    assert model.orders == [f"Write 3 why questions. Passage: {FERRY}"]


def test_a_topic_goes_into_the_prompt(model):
    model.reply = f"Mara Quill | {WHO} | Lake Fenn | {LAKE}"
    assert texts(ask(tuned(n=1, topics=["Lake Fenn"]), DAM)) == [LAKE]
    assert model.orders[0].startswith("Write 3 questions about Lake Fenn. ")


def test_a_masked_topic_stays_out_of_the_prompt(model):
    ask(tuned(n=1, topics=["Mara Quill"], strategy="name"), DAM)
    assert model.orders and not [each for each in (*model.orders, *model.answers) if "Quill" in each]


def test_a_topic_that_the_text_only_mentions_gets_a_cloze(model):
    (stem,) = texts(ask(tuned(n=1, kind="cloze", topics=["Lake Fenn"]), DAM))
    assert "___" in stem


def test_an_unfaithful_draft_can_be_kept(model):
    model.asked = "Who built the dam at Oslo?"
    (question,) = ask(tuned(n=1, keep_unfaithful=True), DAM)._.questions
    assert question.meta["unfaithful"] == "unfaithful_name"


def test_the_chat_writer_says_whose_model_it_is():
    with pytest.raises(QGenError, match="--writer seq2seq"):
        tuned(writer="chat")


def test_supplied_answers_and_a_ranker_of_the_user_s_are_obeyed(model):
    model.asked = WHO
    assert texts(ask(tuned(), DAM, ["Mara Quill"])) == [WHO]
    assert texts(ask(tuned(n=1, target_ranker=ranked({"Mara Quill": 1.0})), DAM)) == [WHO]
    assert (model.orders, model.answers) == ([], ["Mara Quill"] * 2)


def test_a_template_is_refused_with_the_model_that_takes_one():
    with pytest.raises(QGenError, match=GENERATOR):
        tuned(template="{context} {answer}")


@pytest.mark.parametrize(
    ("settings", "is_saved"),
    [
        ({"kind": "short,deep"}, False),
        ({"kind": "choice"}, True),
        ({"kind": "deep", "keep_unfaithful": True}, True),
    ],
)
def test_the_untuned_model_is_saved_only_where_it_helps(tmp_path, monkeypatch, settings, is_saved):
    monkeypatch.setattr(CTranslate2Engine, "to_disk", lambda *_: None)
    tuned(**settings).to_disk(tmp_path / "saved")
    assert (tmp_path / "saved/qgen/untuned").is_dir() == is_saved
    assert isinstance(spacy.load(tmp_path / "saved").get_pipe("qgen").settings.generator, Tuned)
