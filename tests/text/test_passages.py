import spacy

from spacy_qgen.text.passages import PASSAGE_CHARS, Outline

NLP = spacy.blank("en")


def around(text, word, **options):
    return Outline(NLP(text)).around(text.index(word), text.index(word) + len(word), **options)


def test_a_heading_stays_with_its_own_bullets():
    text = "Copper\n- melts at 1085 °C\n- is red\nTin\n- melts at 232 °C"
    assert around(text, "1085").line.text == "Copper: melts at 1085 °C. is red"
    assert around(text, "232").line.text == "Tin: melts at 232 °C"


def test_a_late_answer_gets_a_bounded_passage_of_its_own():
    text = "Shed 1 holds crates of pears. " * 200 + "The ferry leaves from Gull\r\n  Pier."
    passage = around(text, "Pier")
    assert PASSAGE_CHARS - 40 < len(passage.source) <= PASSAGE_CHARS
    assert passage.line.text[slice(*passage.on_line(text.index("Gull"), len(text) - 1))] == "Gull Pier"


def test_a_sentence_keeps_its_opening_quote():
    assert (
        around('It sank. "Nobody knew," said Dr. Roth. So it goes.', "Roth", limit=0).source
        == '"Nobody knew," said Dr. Roth.'
    )


def test_passages_cover_text_without_full_stops_or_spaces():
    for text in ("Shed 1 holds crates of pears " * 300, "x" * 5000):
        parts = [text[start:end] for start, end in Outline(NLP(text)).passages()]
        assert max(map(len, parts)) <= PASSAGE_CHARS
        assert "".join(parts).replace(" ", "") == text.replace(" ", "")
