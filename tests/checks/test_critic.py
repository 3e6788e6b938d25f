"""The trained critic, with made-up states in place of the entailment model's."""

import numpy as np
import pytest
from chatting import Script, chat
from support import TEXT, ask, texts

from spacy_qgen.checks.critic import WEIGHTS
from spacy_qgen.models.entailment import Entailment, Stance
from spacy_qgen.models.hub import ENTAILMENT

WHO, WHEN = "Who built the dam?", "When did the old ferry sink?"
REPLY = {WHO: f"Q: {WHO}\nA: Mara Quill", WHEN: f"Q: {WHEN}\nA: 1931"}


@pytest.fixture
def rated(monkeypatch):
    """Makes a pipeline in which each question gets the given score. `rated.read` is what the critic read."""
    bias, *slopes = np.load(str(WEIGHTS))
    slopes = np.array(slopes, float)

    def make(scores, *replies, **config):
        def read(self, triples):
            make.read += triples
            odds = (scores[question] / (1 - scores[question]) for _, question, _ in triples)
            return [slopes * (np.log(each) - bias) / (slopes @ slopes) for each in odds]

        monkeypatch.setattr(Entailment, "read", read)
        make.script = Script(*replies)
        return chat(make.script, entailment=ENTAILMENT, **config)

    make.read = []
    monkeypatch.setattr(Entailment, "judge", lambda self, pairs: [Stance(1.0, 0.0)] * len(pairs))
    return make


def test_it_reads_the_evidence_and_needs_no_prompt(rated):
    (question,) = rated({WHO: 0.9}, REPLY[WHO])(TEXT)._.questions
    assert (question.score, len(rated.script.sent)) == (0.9, 1)
    assert rated.read == [("Mara Quill built the dam at Port Alder.", WHO, "Mara Quill")]


@pytest.mark.parametrize(("second", "kept"), [(0.9, WHEN), (0.3, WHO)])
def test_a_weak_question_is_kept_only_for_want_of_a_better(rated, second, kept):
    assert texts(rated({WHO: 0.5, WHEN: second}, REPLY[WHO], REPLY[WHEN])(TEXT)) == [kept]


@pytest.mark.parametrize(("first", "prompts"), [(0.8, 2), (0.5, 3)])
def test_after_two_rounds_a_fair_question_will_do(rated, first, prompts):
    text = f"{TEXT}\n\n# Birds\n\nGulls nest on the cliffs of the north shore in every spring."
    rated({WHO: first, WHEN: 0.9}, *[f"{REPLY[WHO]}"] * 2)(text)
    assert min(len(rated.script.sent), 3) == prompts


def test_a_blank_scores_higher_on_a_defined_term(rated):
    text = "The grainy ice under the old snow is called firn. Heavy snow fell on the high valley in March."
    term, other = ask(rated({}, kind="cloze"), text, ["firn", "March"])._.questions
    assert term.score > 0.85 > 0.5 > other.score and not rated.read


def test_a_key_that_its_stem_hints_at_is_marked_down(rated):
    question = "What were the settlers who stayed loyal to the king called?"
    text = "The settlers who stayed loyal to the king were called Loyalists, or Tories."
    hinted, plain = (
        rated({question: 0.9}, f"Q: {question}\nA: {key}")(text)._.questions[0]
        for key in ("Loyalists", "Tories")
    )
    assert hinted.score < 0.7 < plain.score
