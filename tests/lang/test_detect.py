import pytest
from lessons import LESSONS

from spacy_qgen import QGenError
from spacy_qgen.lang.catalog import code_of
from spacy_qgen.lang.detect import language_of


@pytest.mark.parametrize(
    ("text", "code"),
    [
        *((lesson.text, code) for code, lesson in LESSONS.items()),
        ("Mozart war Komponist in Wien. Er starb 1791.", "de"),
        ("Madrid es la capital de España.", "es"),
        ("Lisboa é a capital de Portugal.", "pt"),
        ("Roma è la capitale.", "it"),
        ("北京是中国的首都。", "zh"),
        ("Lions die in Africa.", "en"),
        ("Mitochondria produce ATP.", "en"),
        ("Rio de Janeiro is in Brazil.", "en"),
        ("1931 1952", "en"),
        ("", "en"),
    ],
)
def test_the_language_of_a_text(text, code):
    assert language_of(text).code == code


def test_a_long_text_is_not_judged_by_its_abstract():
    abstract = "The valley needed a dam, because the river ran dry in each of the summers. " * 8
    assert language_of(abstract + LESSONS["de"].text * 60).code == "de"


@pytest.mark.parametrize("typed", ["de", "DE", " de ", "de-AT", "de_CH", "German", "deutsch"])
def test_a_language_as_people_type_it(typed):
    assert code_of(typed) == "de"


@pytest.mark.parametrize("typed", ["Klingonisch", "qq", "../de", "base"])
def test_an_unknown_language_is_refused(typed):
    with pytest.raises(QGenError, match="Unknown language"):
        code_of(typed)
