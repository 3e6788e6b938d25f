import random
import re

import pytest

from spacy_qgen.lang.en.numbers import is_amount, other_amounts


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("1931", r"1[89]\d\d"),
        ("the 1890s", r"the 1[89]\d0s"),
        ("12 March 1931", r"12 March 1[89]\d\d"),
        ("March 27", r"March (1\d|2[0-8]|\d)"),
        ("$1,250", r"\$(\d,\d{3}|\d\d\d?)"),
        ("3.5 kg", r"\d\.\d kg"),
        ("95%", r"\d\d?%|100%"),
        ("21st century", r"(1\d|20)th century"),
        ("2 hours", r"[3-9] hours"),
        ("Three valleys", r"(Two|Four|Five|Six|Seven|Eight) valleys"),
        ("1000 km", r"\d+00 km"),
        ("100%", r"\d[05]%"),
        ("280 BC", r"\d+0 BC"),
    ],
)
def test_other_amounts_keep_the_form(text, form):
    for seed in range(10):
        others = other_amounts(text, random.Random(seed))
        assert len(set(others)) == len(others) >= 3 and text not in others
        assert [each for each in others if not re.fullmatch(form, each)] == []


def test_the_true_amount_has_every_rank():
    draws = (other_amounts("640", random.Random(seed))[:3] for seed in range(30))
    assert {sum(int(other) < 640 for other in others) for others in draws} == {0, 1, 2, 3}


@pytest.mark.parametrize("text", ["two to three", "24–10", "1910–26", "one valley", "One", "1 mile"])
def test_an_amount_whose_parts_depend_on_each_other_has_none(text):
    assert other_amounts(text, random.Random(0)) == []


@pytest.mark.parametrize("text", ["Apollo 11", "CO2", "COVID-19", "vitamin B12", "osmosis"])
def test_a_name_with_a_digit_is_no_amount(text):
    assert not is_amount(text)
