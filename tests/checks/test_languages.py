import pytest
from support import annotator, ask, generator_of, pipeline, reasons, texts

FRENCH = "Marie Curie est née à Varsovie en 1867 et elle a ensuite étudié la physique à Paris."
GERMAN = "Mozart wurde 1756 in Salzburg geboren und schrieb dort schon als Kind seine ersten Werke."
SPANISH = "Cervantes nació en 1547 en Alcalá y escribió después una novela que todos conocen."


def asked(text, answer, draft):
    nlp = pipeline({"*": [draft]})
    generator_of(nlp).language = None
    return ask(nlp, text, [answer])


@pytest.mark.parametrize(
    ("text", "answer", "draft"),
    [
        (FRENCH, "1867", "Quand Marie Curie est-elle née?"),
        (FRENCH, "Varsovie", "Où naquit Marie Curie en 1867?"),
        (FRENCH, "la physique", "Qu'a étudié Marie Curie à Paris?"),
        (GERMAN, "1756", "Wann wurde Mozart geboren?"),
        (GERMAN, "Mozart", "Wer wurde 1756 in Salzburg geboren?"),
        (SPANISH, "Alcalá", "¿Dónde nació Cervantes en 1547?"),
        (SPANISH, "1547", "¿En qué año nació Cervantes?"),
    ],
)
def test_a_right_question_in_another_language_passes(text, answer, draft):
    assert texts(asked(text, answer, draft)) == [draft]
    nlp = annotator()
    nlp.add_pipe("qgen_relex")
    assert texts(ask(nlp, text, drafts=[draft])) == [draft]


@pytest.mark.parametrize(
    ("text", "answer", "draft", "reason"),
    [
        (FRENCH, "1867", "Quand Pierre Curie est-il né?", "unfaithful_name"),
        (FRENCH, "1867", "Einstein est né quand?", "unfaithful_name"),
        (GERMAN, "Mozart", "Wer wurde 1757 geboren?", "unfaithful_number"),
        (SPANISH, "1547", "¿Cuándo nació Lorca?", "unfaithful_name"),
    ],
)
def test_its_names_and_numbers_are_still_guarded(text, answer, draft, reason):
    assert reasons(asked(text, answer, draft)) == [reason]


@pytest.mark.parametrize(
    ("word", "rejected"), [("solutes", []), ("bilayer", []), ("zorblax", ["unfaithful_name"])]
)
def test_a_term_of_the_document_or_a_derived_word_is_no_name(word, rejected):
    text = "# Solutions\n\nA solute dissolves.\n\n# Membranes\n\nWater crosses the membrane by osmosis."
    assert reasons(ask(pipeline({"*": [f"How does water pass the {word}?"]}), text, ["osmosis"])) == rejected
