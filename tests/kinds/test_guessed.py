"""Choice, true or false, and deep items from a chat model."""

import re

import pytest
from chatting import Script, chat
from support import TEXT, ask, reasons, texts

from spacy_qgen.checks.verifiers import ByChat
from spacy_qgen.models.entailment import Entailment, Stance

STORM = "Q: What tore the mooring loose?\nA: A storm"
WRONG = ["a flood", "an earthquake", "a whale", "a barge"]


def options(*distractors, reply=STORM, **script):
    doc = chat(Script(reply, distractors=distractors, **script), kind="choice")(TEXT)
    return [set(each.choices) - {each.answer} for each in doc._.questions] or reasons(doc)[0]


def test_distractors_are_written_like_the_key():
    script = Script(STORM, distractors=["flood", "an earthquake", "A whale"])
    (question,) = chat(script, kind="choice", verify=False)(TEXT)._.questions
    assert set(question.choices) == {"A storm", "A flood", "An earthquake", "A whale"}


@pytest.mark.parametrize(
    "unfit",
    [
        "storms",
        "a great storm",
        "the mooring",
        "none of the above",
        "a stromm",
        "[PERSON 3]",
        "a flood",
        "the keeper of the old light, who cut it in the night",
    ],
)
def test_an_unfit_distractor_gives_way(unfit):
    assert options(WRONG[0], unfit, *WRONG[1:]) == [{"A flood", "An earthquake", "A whale"}]


def test_an_option_that_holds_too_is_replaced_or_else_the_item_is_dropped():
    wrong = ["A flood", "An earthquake", "A whale", "A barge"]
    assert options(*wrong, also_right=["A flood"]) == [set(wrong[1:])]
    assert options(*wrong, also_right=wrong[:2]) == "no_distractors"


def test_a_key_much_longer_than_its_options_is_a_flaw():
    reply = "Q: Why did the ferry sink?\nA: Because thunderstorms unexpectedly destroyed everything"
    assert options("It hit a big log", "It was too old", "It had a leak", reply=reply) == "flawed_options"


def test_an_amounts_distractors_need_no_model():
    script = Script(
        "Q: When did the old ferry sink?\nA: 1931", verdict=lambda sent: "Yes" if "r: 1931" in sent else "No"
    )
    (question,) = chat(script, kind="choice")(TEXT)._.questions
    assert len({int(each) for each in question.choices}) == 4 and not script.last_messages("distractors")


def statements(text, **script):
    docs = (chat(Script(**script), kind="true_false", seed=seed)(text) for seed in range(4))
    return {(each.text, each.answer) for doc in docs for each in doc._.questions}


def test_a_general_statement_is_made_false_by_denial_since_a_swap_may_be_true_too():
    assert statements("Goats are kept on hill farms for their milk.", distractors=["Cows"]) == {
        ("Goats are kept on hill farms for their milk.", "true"),
        ("Goats are not kept on hill farms for their milk.", "false"),
    }


def test_a_definition_is_made_false_only_with_another_term_that_the_text_rules_out():
    text = "The grainy ice under the old snow is called firn. The rubble by a wide glacier is called moraine."
    guesses = dict.fromkeys(["distractors", "also_right"], ("sleet", "firn", "moraine"))
    found = statements(text, **guesses)
    assert {each.split()[-1] for each, answer in found if answer == "false"} <= {"firn.", "moraine."}
    assert {answer for _, answer in found} == {"true", "false"}
    assert not statements(text, **guesses, verdict=lambda sent: "No" if "r: false" in sent else "Yes")


@pytest.mark.parametrize(
    "text",
    [
        "Gum stays in the stomach for seven years. Shaved hair grows back thicker. None of this is true.",
        "Swallowed gum stays in the stomach for seven years. But that is a myth.",
        "There are several myths about the body:\n- Swallowed gum stays in the stomach for seven years.",
    ],
)
@pytest.mark.parametrize("kind", ["true_false", "cloze", "short"])
def test_nothing_is_asked_of_a_claim_that_the_text_calls_false(text, kind):
    script = Script()
    assert not texts(chat(script, kind=kind)(text)) and not script.sent


WHY = "E: 4\nQ: Why did the old ferry sink?\nA: A storm tore the mooring loose."


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("X: Nothing held the boat any more.", "Nothing held the boat any more."),
        ("X: The captain was asleep.", "A storm had torn its mooring loose."),
        ("X: Nothing held it after 1930.", "A storm had torn its mooring loose."),
        ("", "A storm had torn its mooring loose."),
    ],
)
def test_an_explanation_that_fails_a_check_gives_way_to_the_evidence(written, kept):
    script = Script(f"{WHY}\n{written}", verdict=lambda sent: "No" if "captain" in sent else "Yes")
    assert [each.explanation for each in chat(script, kind="deep")(TEXT)._.questions] == [kept]


def test_a_deep_question_must_ask_for_more_than_a_fact():
    assert reasons(chat(Script(STORM), kind="deep")(TEXT))[0] == "shallow"


def test_no_stem_gives_away_another_items_key():
    script = Script(
        "Q: Who built the dam?\nA: Mara Quill\nQ: Where did Mara Quill build the dam?\nA: Port Alder"
    )
    doc = chat(script, n=2)(TEXT)
    assert (texts(doc), reasons(doc)[0]) == (["Who built the dam?"], "gives_away")


@pytest.mark.parametrize(("tries", "kept"), [(1, "Where is the dam?"), (3, "Where is Mara Quill's dam?")])
def test_a_supplied_answer_is_kept_out_of_its_neighbours_question_while_there_are_tries(tries, kept):
    script = Script(
        "Q: Who built the dam?", *["Q: Where is Mara Quill's dam?"] * tries, "Q: Where is the dam?"
    )
    assert texts(ask(chat(script), TEXT, ["Mara Quill", "Port Alder"])) == ["Who built the dam?", kept]
    assert "Do not mention: Mara Quill." in script.last_messages()[1]


@pytest.mark.parametrize(
    ("text", "key", "others"),
    [
        ("An atom's neutral particle is the neutron.", "neutron", ["proton", "protein", "electron"]),
        ("The sailors of the fleet lacked vitamin C.", "vitamin C", ["vitamin A", "vitamin D", "vitamin K"]),
    ],
)
def test_words_that_only_look_alike_are_different_options(text, key, others):
    script = Script(f"Q: Which one has no charge, or was lacking?\nA: {key}", distractors=others)
    assert [set(each.choices) for each in chat(script, kind="choice")(text)._.questions] == [{key, *others}]


@pytest.mark.parametrize("kind", ["cloze", "true_false", "choice"])
def test_no_part_of_a_masked_date_is_sent_nor_a_year_near_it(kind):
    script = Script("Q: When was the old ferry lost?")
    nlp = chat(script, names={"4 May 1931": "DATE"}, kind=kind, strategy="multiple")
    assert texts(ask(nlp, "The old ferry was lost in a storm on 4 May 1931.", ["1931"]))
    assert not re.search(r"May|19\d\d", str([each[-1] for each in script.sent]))


@pytest.mark.parametrize(
    "sentence", ["This is called false consciousness.", "It is a false fruit.", "This is not a myth."]
)
def test_a_sentence_that_only_has_the_word_false_takes_nothing_back(sentence):
    script = Script()
    chat(script)(f"An apple grows from the base of its flower. {sentence}")
    assert "An apple grows" in script.last_messages()[0]


def judged(monkeypatch, sounds_right, arguable=(), twins=(), kind="choice", verdict=1.0, **config):
    """With an entailment model that rules out every option but the arguable ones."""

    def stance(premise, claim):
        if "storm" in claim or (twins and all(each in (premise + claim).lower() for each in twins)):
            return Stance(verdict, 0.0)
        return Stance(0.0, 0.01 if any(each in claim.lower() for each in arguable) else 1.0)

    monkeypatch.setattr(Entailment, "judge", lambda self, pairs: [stance(*pair) for pair in pairs])
    appeal = {"a storm": 0.995} | dict.fromkeys(sounds_right, 0.5)
    monkeypatch.setattr(
        ByChat, "__call__", lambda _, cases: [appeal.get(c.answer.lower(), 0.002) for c in cases]
    )
    script = Script(STORM, distractors=WRONG)
    return chat(script, kind=kind, entailment="some/model", **config)(TEXT), script


def test_the_options_that_tempt_a_pupil_go_first(monkeypatch):
    (question,) = judged(monkeypatch, ["a whale", "a barge"])[0]._.questions
    assert {"A whale", "A barge"} < set(question.choices)


def test_an_option_that_sounds_right_must_be_ruled_out(monkeypatch):
    (question,) = judged(monkeypatch, ["a whale", "a barge"], arguable=["a whale"])[0]._.questions
    assert "A whale" not in question.choices and "A barge" in question.choices


def test_two_options_that_mean_the_same_are_not_both_taken(monkeypatch):
    (question,) = judged(monkeypatch, WRONG[:3], twins=WRONG[:2])[0]._.questions
    assert len({"A flood", "An earthquake"} & set(question.choices)) == 1


def test_a_glossary_entry_is_no_statement():
    text = "# Glossary\n\nFirn: the grainy ice under old snow.\n\nMoraine: the rubble by a wide glacier."
    assert not statements(text, distractors=["firn", "moraine"])


def test_weak_options_lower_the_score(monkeypatch):
    good, weak = (judged(monkeypatch, own)[0]._.questions[0] for own in (["a whale", "a barge"], []))
    assert weak.score < 0.75 * good.score


def test_a_question_with_weak_options_becomes_a_short_one_where_the_quiz_has_those(monkeypatch):
    (question,) = judged(monkeypatch, [], kind="choice,short")[0]._.questions
    assert (question.kind, question.answer, question.choices) == ("short", "A storm", ())


@pytest.mark.parametrize(("least", "kind"), [(0, "choice"), (0.8, "short")])
def test_options_that_take_a_question_under_min_score_are_left_off(monkeypatch, least, kind):
    (question,) = judged(monkeypatch, WRONG, kind="choice,short", min_score=least)[0]._.questions
    assert question.kind == kind


def test_a_clause_inside_another_is_not_denied():
    assert not statements("To learn how goats are kept on hill farms takes many years.")


def test_a_weak_question_gets_no_distractors(monkeypatch):
    doc, script = judged(monkeypatch, WRONG, verdict=0.55)
    assert reasons(doc)[0] == "low_score" and not script.last_messages("distractors")


def test_the_key_does_not_stand_out_as_the_one_without_a_shared_word():
    assert options("a big wave", "a big whale", "a big barge") == "flawed_options"
    assert options("a big wave", "a big whale", "a big barge", "a log") == [
        {"A big wave", "A big whale", "A log"}
    ]
