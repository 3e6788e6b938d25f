import pytest

from spacy_qgen.checks.fitted import OTHERS_ACCEPTED
from spacy_qgen.checks.plain_critic import plain_signals
from spacy_qgen.lang.catalog import rules_for

TEXT = "Cervantes nació en Alcalá en 1547. Fue soldado, recaudador y escritor, y vivió 68,5 años."


def score(question, key, support=0.9):
    return OTHERS_ACCEPTED.chance({"support": support, **plain_signals(question, key, TEXT, rules_for("es"))})


def test_the_signals_of_a_question():
    found = plain_signals("¿Cuándo nació en Alcalá?", "68,5", TEXT, rules_for("es"))
    assert found == pytest.approx({"copied": 3 / 5, "brevity": 10 / 14, "number": 0.75, "single": 0.5})


def test_a_list_a_long_question_and_a_doubted_key_each_score_less():
    question = "¿Qué oficio tuvo Cervantes?"
    usual = score(question, "soldado")
    assert score(question, "soldado, recaudador, escritor") < usual
    assert score("¿Qué oficio se dice que tuvo Cervantes en el curso de su vida?", "soldado") < usual
    assert score(question, "soldado", support=0.6) < usual
