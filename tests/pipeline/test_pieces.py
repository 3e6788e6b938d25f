import pytest
import spacy
from spacy.language import Language
from support import ask, assert_offsets, needs_sm, scripted

import spacy_qgen
from spacy_qgen.pipeline.pieces import PIECE_TOKENS

LONG_TEXTS = {"nlp": {"after_creation": {"@callbacks": "spacy-qgen.LongTexts.v1"}}}
ENDING = "The last ferry leaves from Gull Pier."
SIZES = []


@Language.component("test_sizes")
def record_size(doc):
    SIZES.append(len(doc))
    return doc


@pytest.fixture
def nlp():
    SIZES.clear()
    nlp = spacy.blank("en", config=LONG_TEXTS)
    nlp.add_pipe("test_sizes")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "FAC", "pattern": "Gull Pier"}])
    nlp.add_pipe("qgen", config={"model": scripted(), "verify": False, "n": 1})
    return nlp


def test_text_over_spacys_limit_is_annotated_in_pieces_also_after_saving(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    text = "Everything thereafter remained extraordinarily unremarkable.\n\n" * 17_000 + ENDING
    nlp = spacy.load(tmp_path)
    SIZES.clear()
    doc = ask(nlp, text, ["Gull Pier"])
    assert len(text) > 1_000_000 and doc.text == text
    assert max(SIZES) <= PIECE_TOKENS and sum(SIZES) == len(doc)
    assert doc.ents[0].start_char == doc._.questions[0].answer_start == text.index("Gull Pier")


def test_pipe_keeps_order_and_context_across_long_and_short_texts(nlp):
    inputs = [("", 0), ("word " * 5000 + ENDING, 1), (ENDING, 2), ("word " * 1990, 3), (ENDING, 4)]
    assert [(doc.text, context) for doc, context in nlp.pipe(inputs, as_tuples=True)] == inputs


def test_the_doc_passed_in_gets_its_questions_and_keeps_its_data(nlp):
    doc = nlp.make_doc("word " * 5000 + ENDING)
    doc.spans["mine"], doc.user_data["mine"] = [doc[3:5]], 1
    result = nlp(doc)
    assert doc._.questions == result._.questions != []
    assert (result.spans["mine"][0].start, result.user_data["mine"]) == (3, 1)


def test_disable_reaches_both_halves(nlp):
    doc = nlp(ENDING, disable=["entity_ruler", "qgen"])
    assert not doc.ents and not doc.user_data and SIZES


@needs_sm
def test_load_parses_a_long_text():
    text = "Shed 1 holds crates of pears. " * 700 + "Marie Curie moved to Paris in 1891."
    doc = spacy_qgen.load(model=scripted(), verify=False)(text)
    assert [entity.text for entity in doc.ents[-3:]] == ["Marie Curie", "Paris", "1891"]
    assert doc[-2].head.text == "in" and "1891" in [question.answer for question in doc._.questions]
    assert_offsets(text, doc._.questions)


@pytest.mark.parametrize("unit", ["!", "(", "a:"])
def test_an_endless_word_is_cut_into_tokens_and_the_text_is_kept(nlp, unit):
    text = f"{unit * 100_000} See  {unit * 400}\n\n{ENDING} {unit * 400}"
    doc = nlp(text)
    assert doc.text == text and doc[0].text == text[:300]
    assert "Gull Pier" in [question.answer for question in doc._.questions]


def test_an_endless_word_ends_no_sentence(nlp):
    assert not any(token.is_sent_start for token in nlp(f"See {'a/' * 200} for more.")[1:])


def test_a_text_past_the_limit_is_refused_before_it_is_annotated(nlp):
    SIZES.clear()
    with pytest.raises(spacy_qgen.QGenError, match="over 10,000,000 characters"):
        nlp("word " * 2_000_001)
    assert not SIZES
