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
from spacy_qgen.models.seq2seq.tuned import Brief, Tuned

DAM, FERRY = TEXT.split("\n\n")
BUILT, DRAW = DAM.replace(". ", ".\n").splitlines()
WHO, LAKE = "Who built the dam at Port Alder?", "From which lake do three valleys draw their water?"
WHY = "Why did the old ferry sink?"
BOTH = {BUILT: f"Mara Quill | {WHO}", DRAW: f"Lake Fenn | {LAKE}"}
READER = reader({WHO: "Mara Quill", LAKE: "Lake Fenn"})
TOKENIZER = subword_tokenizer("t5", [TEXT, f"{WHO} | {LAKE} | {WHY} | x"])


class Model:
    """In place of CTranslate2. It has a reply for some sentences, and asks `asked` for any answer."""

    def __init__(self):
        self.replies, self.asked, self.opinions = {}, "", {}
        self.briefs, self.answers, self.trials = [], [], []

    def search(self, prompts, prefix, beams, device):
        return [[(ids_of(self._reply(text_of(each))), -0.1)] for each in prompts]

    def _reply(self, prompt):
        if "Answer: " in prompt:
            self.answers.append(prompt.partition("Answer: ")[2])
            return self.asked
        self.briefs.append(prompt)
        return self.replies.get(prompt.partition("sentence: ")[2], "")

    def score(self, prompts, reply, device):
        self.trials += map(text_of, prompts)
        questions = (text_of(each).partition("Question: ")[2].partition(" Answer")[0] for each in prompts)
        return [list(map(math.log, self.opinions.get(each, (0.9, 0.9)))) for each in questions]


def ids_of(text):
    return TOKENIZER.encode(text, add_special_tokens=False)


def text_of(ids):
    return TOKENIZER.decode(ids, skip_special_tokens=True)


@pytest.fixture
def model(monkeypatch):
    model = Model()
    monkeypatch.setattr(CTranslate2Engine, "describe", lambda _: (TOKENIZER, Traits("t5", 1024, None)))
    monkeypatch.setattr(CTranslate2Engine, "score", staticmethod(model.score))
    monkeypatch.setattr(CTranslate2Engine, "search", staticmethod(model.search))
    return model


def tuned(**settings):
    nlp = annotator()
    nlp.add_pipe("qgen", config={"verify": "reader" in settings, **settings})
    return nlp


@pytest.mark.parametrize("reply", [WHO, f"| {WHO}", "Mara Quill |"])
def test_half_a_reply_is_dropped(model, reply):
    model.replies = {BUILT: reply}
    assert Tuned().pairs([Brief("", BUILT)], "cpu") == [[]]


def test_each_sentence_is_shown_once(model):
    model.replies = BOTH
    doc = ask(tuned(n=2), DAM)
    assert texts(doc) == [WHO, LAKE]
    assert_offsets(DAM, doc._.questions)
    assert sorted(model.briefs) == [Brief("", each).prompt for each in sorted(BOTH)]
    assert model.answers == model.trials == []


def test_the_cost_follows_n_and_not_the_text(model):
    model.replies = BOTH
    ask(tuned(n=1), f"{BUILT} " + " ".join(f"Shed {place} holds pears." for place in range(30)))
    assert len(model.briefs) == 3


@pytest.mark.parametrize(("weak", "kept"), [(WHO, LAKE), (LAKE, WHO)])
def test_the_draft_that_the_critic_prefers_is_kept_and_none_is_judged_twice(model, weak, kept):
    model.replies, model.opinions = BOTH, {weak: (0.9, 0.2)}
    assert texts(ask(tuned(n=1, reader=READER), DAM)) == [kept]
    assert len(model.trials) == 2


def test_the_score_follows_the_critic(model):
    model.replies, model.opinions = BOTH, {WHO: (0.9, 0.6)}
    weak, strong = ask(tuned(n=2, reader=READER), DAM)._.questions
    assert 0 < weak.score < strong.score < 1


def test_what_the_critic_takes_for_wrong_is_rejected_unless_its_answer_was_supplied(model):
    model.replies, model.asked, model.opinions = BOTH, WHO, {WHO: (0.1, 0.9)}
    doc = ask(tuned(n=2, reader=READER), DAM)
    assert texts(doc) == [LAKE] and reasons(doc)[0] == "unsupported"
    (question,) = ask(tuned(reader=READER), DAM, ["Mara Quill"])._.questions
    assert question.text == WHO and question.score < doc._.questions[0].score


@pytest.mark.parametrize(
    ("answer", "reason"), [("Ivo Brandt", "unfaithful_name"), ("valleys of water", "unsupported")]
)
def test_a_key_must_be_copied_from_the_text(model, answer, reason):
    model.replies = {BUILT: f"{answer} | {WHO}"}
    doc = ask(tuned(n=1), DAM)
    assert (texts(doc), reasons(doc)[0]) == ([], reason)


def test_answers_are_chosen_where_the_drafts_fall_short(model):
    model.replies, model.asked = {BUILT: BOTH[BUILT]}, "What supplies three valleys with water?"
    doc = ask(tuned(n=2), DAM)
    assert texts(doc)[:1] == [WHO] and len(model.briefs) == 2 and model.answers


@pytest.mark.parametrize(("read", "kept"), [("A storm had torn its mooring loose", [WHY]), ("1931", [])])
def test_a_deep_question_comes_with_its_reason_which_the_reader_confirms(model, read, kept):
    model.replies = {"A storm had torn its mooring loose.": f"A storm had torn its mooring loose | {WHY}"}
    assert texts(ask(tuned(n=1, kind="deep", reader=reader({WHY: read})), FERRY)) == kept
    assert all("Write a why question" in each for each in model.briefs)


def test_a_topic_goes_into_the_prompt_of_the_sentence_that_names_it(model):
    model.replies = BOTH
    assert texts(ask(tuned(n=1, topics=["Lake Fenn"]), DAM)) == [LAKE]
    assert model.briefs == [Brief("", DRAW, topic="Lake Fenn").prompt]


def test_a_masked_topic_stays_out_of_the_prompt(model):
    ask(tuned(n=1, topics=["Mara Quill"], strategy="name"), DAM)
    assert model.briefs and not [each for each in (*model.briefs, *model.answers) if "Quill" in each]


def test_a_topic_that_the_text_only_mentions_gets_a_cloze(model):
    (stem,) = texts(ask(tuned(n=1, kind="cloze", topics=["Lake Fenn"]), DAM))
    assert "___" in stem


def test_an_unfaithful_draft_can_be_kept(model):
    model.asked = "Who built the dam at Oslo?"
    (question,) = ask(tuned(n=1, keep_unfaithful=True), DAM)._.questions
    assert question.meta["unfaithful"] == "unfaithful_name"


def test_supplied_answers_and_a_ranker_of_the_user_s_are_obeyed(model):
    model.asked = WHO
    assert texts(ask(tuned(), DAM, ["Mara Quill"])) == [WHO]
    assert texts(ask(tuned(n=1, target_ranker=ranked({"Mara Quill": 1.0})), DAM)) == [WHO]
    assert (model.briefs, model.answers) == ([], ["Mara Quill"] * 2)


@pytest.mark.parametrize("settings", [{"template": "{context} {answer}"}, {"model": GENERATOR}])
def test_a_template_or_its_name_gets_the_untuned_model(settings):
    own = tuned(**settings).get_pipe("qgen").settings
    assert (own.generator.name, own.writes_pairs, own.critic) == (GENERATOR, False, None)


def test_the_tuned_model_s_own_block_takes_no_template():
    with pytest.raises(QGenError, match=GENERATOR):
        tuned(model={"@misc": "spacy-qgen.Seq2Seq.v1", "name": TUNED, "template": "{context} {answer}"})


@pytest.mark.parametrize(
    ("settings", "folders"),
    [({"kind": "choice"}, ["generator", "untuned"]), ({"template": "{context} {answer}"}, ["untuned"])],
)
def test_a_saved_pipeline_holds_the_untuned_model_too(tmp_path, monkeypatch, settings, folders):
    read = []
    monkeypatch.setattr(CTranslate2Engine, "to_disk", lambda *_: None)
    monkeypatch.setattr(CTranslate2Engine, "from_disk", lambda _, path: read.append(path.name))
    tuned().to_disk(tmp_path)
    spacy.load(tmp_path, config={"components": {"qgen": settings}})
    assert read == folders


def test_the_critic_is_shown_no_masked_name(model):
    model.replies, model.asked = BOTH, WHO
    ask(tuned(reader=READER, strategy="name"), DAM, ["Mara Quill"])
    assert model.trials and not [each for each in model.trials if "Quill" in each or "Alder" in each]


def test_a_name_from_the_heading_that_the_model_was_shown_is_faithful(model):
    model.replies = {"She built the dam in 1931.": "1931 | When did Mara Quill build the dam?"}
    doc = ask(tuned(n=1), "# Mara Quill\n\nShe built the dam in 1931.")
    assert texts(doc) == ["When did Mara Quill build the dam?"]


def test_a_spare_draft_makes_up_for_a_passage_that_gave_none(model):
    model.replies = BOTH
    assert texts(ask(tuned(n=2), f"# Dam\n\n{DAM}\n\n# Ferry\n\n{FERRY}")) == [WHO, LAKE]


@pytest.mark.parametrize(("start", "is_kept"), [(26, True), (60, False)])
def test_a_question_on_another_mention_of_its_answer_is_rejected(model, start, is_kept):
    model.asked, text = (
        "When was the school founded?",
        "The school was founded in 1905. A flood hit the old town in 1905.",
    )
    doc = ask(tuned(), text, [{"text": "1905", "start": start}])
    assert texts(doc) == [model.asked] * is_kept


def test_a_draft_that_is_right_but_of_no_use_is_rejected(model):
    model.replies, model.opinions = BOTH, {WHO: (0.9, 0.01)}
    doc = ask(tuned(n=2, reader=READER), DAM)
    assert texts(doc) == [LAKE] and reasons(doc)[0] == "low_score"


def test_a_choice_item_that_fails_is_tried_with_another_answer_of_its_sentence(model):
    ask(tuned(n=1, kind="choice"), "The dam rose in 1931 and fell in 1964.")
    assert len(set(model.answers)) == len(model.answers) > 1


@pytest.mark.parametrize(("sheds", "kept"), [(1, [WHO]), (5, [LAKE])])
def test_a_weak_draft_gives_way_only_where_sentences_are_to_spare(model, sheds, kept):
    model.replies, model.opinions = BOTH, {WHO: (0.9, 0.5), LAKE: (0.9, 0.99)}
    richer = "Grey herons, wild otters and brown trout hunt small frogs along muddy banks. " * 2
    text = f"{BUILT} {richer}{DRAW}" + " Sheds stand by it." * sheds
    assert texts(ask(tuned(n=1, reader=READER), text)) == kept
