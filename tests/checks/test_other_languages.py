import pytest
import spacy
from support import annotator, ask, generator_of, pipeline, reasons, texts

from spacy_qgen import Rejection
from spacy_qgen.checks.guard import Guard
from spacy_qgen.lang.catalog import rules_for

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
        (FRENCH, "1867", "Quand Marie Curie est-elle née ?"),
        (FRENCH, "Varsovie", "Où naquit Marie Curie en 1867 ?"),
        (FRENCH, "la physique", "Qu'a étudié Marie Curie à Paris ?"),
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


def verdict(code, passage, question):
    found = Guard(passage, lang=rules_for(code)).check(question)
    return found.reason if isinstance(found, Rejection) else [each.text for each in found]


@pytest.mark.parametrize(
    ("code", "passage", "question", "entities"),
    [
        ("de", GERMAN, "In welcher Stadt lag Mozarts Geburtshaus?", ["Mozart"]),
        ("de", GERMAN, "Wann verließ Mozart Salzburg?", ["Mozart", "Salzburg"]),
        ("de", GERMAN, "Welches Team lobte den Salzburger Komponisten?", ["Salzburg"]),
        ("de", "Es kamen 1.500 Gäste.", "Wo waren 1500 Gäste?", ["1.500"]),
        ("de", "Es kamen 3 Gäste.", "Wo waren drei Gäste?", ["3"]),
        ("es", "Mide 5 km y nació el 4 de julio de 1776.", "¿Qué mide 5 kilómetros?", ["5 km"]),
        (
            "es",
            "Nació el 4 de julio de 1776.",
            "¿Quién pudo casarse en julio de 1776?",
            ["4 de julio de 1776"],
        ),
        ("es", "Ganó el primer premio.", "¿Quién ganó la primera medalla?", ["primer"]),
        ("fr", "Il quitta l'Europe.", "Qui est parti d’Europe ?", ["Europe"]),
        ("it", "Roma è la capitale dell'Italia.", "Chi governa l'Italia?", ["Italia"]),
        ("pt", "Segundo Camões, o mar é largo.", "Como é o mar, segundo Camões?", ["Camões"]),
        ("ja", "ダムは1931年に完成した。", "１９３１年には何ができましたか？", ["1931年"]),
        ("ar", "اكتمل السد عام 1931.", "ماذا اكتمل عام ١٩٣١؟", ["1931"]),
        ("de", "Die Fotosynthese braucht Licht.", "Welchen Einfluss hat der Prozess auf welches Klima?", []),
        ("de", GERMAN, "Wo sah der Mann den Baum?", []),
        ("de", "Es stieg um 5 %.", "Was stieg um 5 Prozent?", ["5 %"]),
        ("de", GERMAN, "Was steht im Geba\u0308ude?", []),
        ("es", "Había 32 casas.", "¿Dónde había treinta y dos casas?", ["32"]),
        ("ar", "طوله 2.5 متر.", "ما الذي طوله ٢٫٥ متر؟", ["2.5"]),
        ("ru", "Пушкин родился в Москве.", "Чем известна Москва?", ["Москве"]),
    ],
)
def test_the_forms_of_a_name_or_number_are_one(code, passage, question, entities):
    assert verdict(code, passage, question) == entities


@pytest.mark.parametrize(
    ("code", "passage", "question", "kind"),
    [
        ("de", GERMAN, "Wer wurde in Hamburg geboren?", "name"),
        ("de", GERMAN, "Wien war 1756 wie groß?", "name"),
        ("de", GERMAN, "Wann wurde Marie Curie geboren?", "name"),
        ("de", GERMAN, "Wann kam Mozart in die Schweiz?", "name"),
        ("de", "Es kamen zweitausend.", "Woher kamen dreitausend?", "number"),
        ("fr", "Il avait quatre-vingts ans.", "Qui avait quatre ans ?", "number"),
        ("ja", "橋は5月3日に完成した。", "3月5日に何が完成しましたか？", "number"),
        ("de", GERMAN, "Frankreich ehrte wen?", "name"),
        ("de", "Martin Luther predigte.", "Wo predigte Martin Fischer?", "name"),
        ("de", "Er maß 3,5 Meter.", "Was maß 35 Meter?", "number"),
        ("de", "Er maß 1,500 Meter.", "Was maß 1500 Meter?", "number"),
        ("de", "Es kamen drei Gäste.", "Wo waren vier Gäste?", "number"),
        ("es", "Nació el 4 de julio de 1776.", "¿Quién nació en marzo?", "number"),
        ("es", "Mide 5 kilómetros.", "¿Qué mide 5 millas?", "number"),
        ("es", "Costó 5 millones.", "¿Qué costó 5 mil?", "number"),
        ("es", "El rey francés huyó.", "¿Cuándo huyó el rey alemán?", "name"),
        ("es", SPANISH, "¿Cuándo nació einstein?", "name"),
        ("fr", "Il quitta l'Europe.", "Qui quitta l'Asie ?", "name"),
        ("fr", "Il avait vingt-cinq ans.", "Qui avait vingt-six ans ?", "number"),
        ("ja", "ダムは1931年に完成した。", "ダムは1932年にどうなりましたか？", "number"),
        ("ar", "اكتمل السد عام 1931.", "ماذا اكتمل عام 1931 و١٩٣٢؟", "number"),
    ],
)
def test_a_swap_is_caught(code, passage, question, kind):
    assert verdict(code, passage, question) == f"unfaithful_{kind}"


def test_the_pipeline_catches_a_german_name_that_is_a_noun_too():
    text, draft = "Der Damm wurde 1931 von Mara Quill gebaut.", "Wann baute Bäcker den Damm?"
    nlp = spacy.blank("de")
    nlp.add_pipe("qgen_relex")
    assert texts(ask(nlp, text, drafts=[draft])) == [draft]
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "PER", "pattern": "Bäcker"}])
    assert reasons(ask(nlp, text, drafts=[draft])) == ["unfaithful_name"]
