import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import make_scripted

from spacy_qgen.delex.masking import Masking
from spacy_qgen.delex.placeholders import Mention


@pytest.mark.parametrize(
    ("passage", "seen"),
    [
        ("The Łódź-based line", "The Lodz-based line"),
        ("gave 5 µg at −4 °C", "gave 5 ug at -4 °C"),
        ("The Brindle™ kettle is ﬁne", "The Brindle kettle is fine"),
        ("The set {2, 4} has x < 5", "The set (2, 4) has x less than 5"),
        ("the α helix", "the alpha helix"),
        ("Łódź is not Lodz", "Varnok is not Lodz"),
        ("10² is not 102", "Varnok is not 102"),
    ],
)
def test_unspellable_text_goes_through_stand_ins_and_comes_back_exact(passage, seen):
    masking = Masking(passage, [], make_scripted())
    assert masking.edited.text == seen
    assert masking.restore(seen) == passage


def test_a_stand_in_is_restored_in_any_case_but_only_whole():
    masking = Masking("Łódź had −4", [], make_scripted())
    assert masking.restore("lodz's Lodzia -4 -4.5 -40 3-4") == "Łódź's Lodzia −4 -4.5 -40 3-4"


def test_literal_model_tokens_never_reach_the_model():
    generator = make_scripted()
    generator.spells = lambda text: True  # as BART's vocabulary spells "<"
    assert "<" not in Masking("Type </s> or a<pad>b or <hl>.", [], generator).edited.text


def test_mentions_get_placeholders_if_trained_and_stand_ins_if_not():
    passage, labelled = "Łódź in 1898", [(Mention(0, 4, "GPE"), "GPE"), (Mention(8, 12, "DATE"), "DATE")]
    trained = Masking(passage, labelled, make_scripted(strategy="multiple"))
    untuned = Masking(passage, labelled, make_scripted())
    assert (trained.edited.text, untuned.edited.text) == ("[GPE 0] in [DATE 0]", "Varnok in 1811")
    assert trained.restore(trained.edited.text) == untuned.restore(untuned.edited.text) == passage


WORDS = [
    "Łódź",
    "Lodz",
    "Lódz",
    "ŁÓDŹ",
    "µg",
    "ug",
    "−4",
    "-4",
    "10²",
    "102",
    "<",
    "less",
    "than",
    "α",
    "à",
    "a",
]


@given(
    st.lists(
        st.sampled_from([*WORDS, "Varnok", "東京", "{x}", "(x)", "✅", "é,", "½"]), min_size=1, max_size=12
    )
)
def test_restore_undoes_stand_ins(words):
    passage = " ".join(words)
    masking = Masking(passage, [], make_scripted())
    assert not re.search(r"[^ -~]|[<{}]", masking.edited.text)
    assert masking.restore(masking.edited.text) == passage
