import spacy

from spacy_qgen.text.passages import Outline
from spacy_qgen.text.windows import window_of


def window(text, word):
    start = text.index(word)
    return window_of(Outline(spacy.blank("en")(text)), (start, start + len(word))).line.text


def test_a_window_has_its_paragraph_s_first_sentence_and_the_nearest_that_fit():
    first, *middle = (f"Shed {name} holds {'very ' * 20}old pears." for name in "ABCD")
    text = " ".join([first, *middle, "They rot. Nobody minds."])
    assert window(text, "rot") == f"{first} {middle[-1]} They rot."


def test_a_list_item_comes_with_its_heading():
    assert window("# Tin\n\n- melts at 232 °C", "232").startswith("Tin")


def test_a_late_item_of_a_long_list_keeps_the_line_that_opens_it():
    items = "".join(f"- {name} {'very ' * 25}old pears\n" for name in "ABC")
    assert "The causes were" in window(f"# Rot\n\nThe causes were:\n\n{items}- damp straw", "damp")


def test_a_sentence_that_names_its_subject_stands_alone():
    assert window("Sheds hold pears. Barns hold hay. Pears rot.", "rot") == "Pears rot."
