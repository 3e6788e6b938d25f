import random
import re

import pytest

from spacy_qgen.kinds.amounts import is_amount, other_amounts
from spacy_qgen.lang.catalog import rules_for
from spacy_qgen.text.asides import find_asides
from spacy_qgen.text.cleaning import tidied
from spacy_qgen.text.plain_facts import entities_in
from spacy_qgen.text.sentences import split


@pytest.mark.parametrize(
    ("code", "draft", "finished"),
    [
        ("es", "cuándo nació Cervantes", "¿Cuándo nació Cervantes?"),
        ("es", "En 1547, ¿quién nació?", "En 1547, ¿quién nació?"),
        ("es", "Un río se seca. Qué pasa?", "Un río se seca. ¿Qué pasa?"),
        ("fr", "Quand Curie est-elle née?", "Quand Curie est-elle née ?"),
        ("fr", "Qui part à 12:30  ?", "Qui part à 12:30 ?"),
        ("de", "Wann starb Mozart ?", "Wann starb Mozart?"),
        ("de", "Erkläre die Osmose", "Erkläre die Osmose."),
    ],
)
def test_a_question_is_typeset(code, draft, finished):
    assert rules_for(code).finish(draft) == finished


@pytest.mark.parametrize(
    ("code", "text", "word"),
    [
        ("de", "Wann starb er?", "er"),
        ("de", "Wann schrieb Mozart seine erste Oper?", None),
        ("de", "Wer gewann diese Schlacht?", "diese"),
        ("es", "¿Cuál era su nombre?", "su"),
        ("es", "¿Qué hizo la reina con su corona?", None),
        ("fr", "Quand est-il né ?", "il"),
        ("fr", "Combien y a-t-il de planètes ?", None),
        ("fr", "Qu'est-ce que l'osmose ?", None),
        ("fr", "Que s'est-il passé en 1789 ?", None),
        ("es", "¿Qué ciudad está al este de Madrid?", None),
        ("pt", "Quem derrotou Muhammad Ali?", None),
        ("de", "Was muss vorhanden sein, damit Feuer brennt?", None),
        ("it", "I Romani dove si fermarono?", None),
    ],
)
def test_a_word_that_points_outside(code, text, word):
    assert rules_for(code).outside_reference(text) == word


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("de", ["Er kam am 3. Oktober im 18. Jahrhundert.", "Er starb 1791.", "Es gab z. B. ca. 600 Werke."]),
        ("es", ["El Sr. Quill llegó.", "¿Quién lo sabía?", "«Nadie», dijo."]),
        ("fr", ["M. Quill arriva.", "« Personne ne savait », dit-il."]),
    ],
)
def test_sentences_end_where_the_language_ends_them(code, sentences):
    text = " ".join(sentences)
    assert [text[each.start : each.end] for each in split(text, rules_for(code))] == sentences


def test_sentences_end_without_spaces():
    text = "川は干上がった。谷にダムができた。"
    assert [text[a:b] for a, b, *_ in split(text, rules_for("ja"))] == [
        "川は干上がった。",
        "谷にダムができた。",
    ]


@pytest.mark.parametrize(
    ("code", "key", "form"),
    [
        ("de", "3,5 Meter", r"\d,\d Meter"),
        ("es", "15.500 litros", r"\d+\.\d00 litros"),
        ("de", "95 Prozent", r"(\d\d|100) Prozent"),
        ("es", "2.5 millones", r"\d\.\d millones"),
        ("fr", "15 500", r"\d+ \d00"),
    ],
)
def test_other_numbers_keep_the_notation(code, key, form):
    others = other_amounts(key, rules_for(code), random.Random(0))[:3]
    assert len(others) == 3 and key not in others
    assert all(map(re.compile(form).fullmatch, others))


@pytest.mark.parametrize(
    ("code", "key"), [("es", "el 28 de julio"), ("de", "im 19. Jahrhundert"), ("de", "23 Uhr")]
)
def test_a_day_or_an_ordinal_gets_no_computed_options(code, key):
    assert not is_amount(key, rules_for(code))


@pytest.mark.parametrize(
    ("code", "text", "names"),
    [
        (
            "de",
            "Wiesbaden liegt am Rhein. Dort traf Peter Quill den Gast.",
            ["Wiesbaden", "Rhein", "Peter Quill"],
        ),
        ("pt", "Lisboa é antiga. Camões escreveu muito. Morreu pobre.", ["Lisboa", "Camões"]),
        ("es", "Colón llegó tarde. Finalmente volvió.", ["Colón"]),
        ("ru", "Пушкин родился летом.", ["Пушкин"]),
    ],
)
def test_a_name_that_opens_a_sentence_is_hidden(code, text, names):
    assert [each.text for each in entities_in(text, rules_for(code), is_wary=True)] == names


def test_a_word_is_mended_across_lines_by_its_own_language():
    text = "Die Hand-\nlung spielt zur Zeit der freien Ein-\nund Ausfuhr, als es noch keine Zölle gab."
    assert tidied(text).startswith("Die Handlung spielt zur Zeit der freien Ein- und Ausfuhr")


@pytest.mark.parametrize(
    ("body", "is_left_out"), [("Die Leber baut Gifte ab.", False), ("Nenne drei Organe.", True)]
)
def test_a_heading_alone_makes_no_exercises(body, is_left_out):
    text, lang = f"## Aufgaben\n\n{body}", rules_for("de")
    assert any(each.name for each in find_asides(text, split(text, lang), lang)) == is_left_out


def test_a_question_may_end_in_another_mark():
    assert rules_for("el").is_question("Τι έχτισε το 1931;") and not rules_for("el").is_question("Έχτισε.")
