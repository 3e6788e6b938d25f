from hypothesis import given
from hypothesis import strategies as st

from spacy_qgen.text.edits import Edit, Edited


def test_spans_move_with_the_edits_before_them():
    edited = Edited("**Port** Alder dam", [Edit(0, 2, ""), Edit(6, 8, ""), Edit(9, 14, "X")])
    assert edited.text == "Port X dam"
    assert edited.back(0, 4) == (2, 6)
    assert edited.forward(15, 18) == (7, 10)
    assert edited.forward(10, 12) == (5, 6)  # a part of an edit maps to all of it


@given(st.lists(st.tuples(st.text("ab", min_size=1), st.text("x"), st.text("y")), min_size=1), st.data())
def test_untouched_text_maps_there_and_back(parts, data):
    source, edits, kept = "", [], []
    for keep, old, new in parts:
        kept.append((len(source), len(source) + len(keep)))
        source += keep + old
        edits.append(Edit(len(source) - len(old), len(source), new))
    edited = Edited(source, edits)
    span = data.draw(st.sampled_from(kept))
    assert edited.text[slice(*edited.forward(*span))] == source[slice(*span)]
    assert edited.back(*edited.forward(*span)) == span
