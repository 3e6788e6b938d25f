from spacy_qgen import Draft, Request
from spacy_qgen.writers.ranking import rank_drafts

SENTENCE = "The old ferry sank in 1931."
REQUEST = Request(f"Mara Quill built the dam. {SENTENCE}", sentence=SENTENCE)


def ranks(*texts):
    return rank_drafts([Draft(text, -0.5) for text in texts], REQUEST)


def test_words_of_the_answer_s_sentence_count_for_a_draft_and_foreign_ones_against_it():
    own, passage, foreign = (ranks(f"When did the {word} go?")[0] for word in ("ferry", "dam", "whale"))
    assert own > passage > foreign


def test_a_draft_that_agrees_with_the_others_is_ahead():
    first, _, odd = ranks("When was the ferry?", "When was that ferry?", "Whose ferry?")
    assert first > odd


def test_the_generator_s_score_counts():
    likely, unlikely = rank_drafts([Draft("Who?", -0.1), Draft("Why?", -0.9)], REQUEST)
    assert likely > unlikely
