import pytest
from chatting import Script, chat
from support import ask, generator_of, pipeline, reasons, texts

from spacy_qgen import export

FERRIES = (
    "- Ferry: Aurora; Built: 1988; Cars: 60; Passengers: 420\n\n"
    "- Ferry: Boreas; Built: 1995; Cars: 85; Passengers: 610"
)
VITAMINS = (
    "## Vitamin A\n\n- Found in carrots\n\n- Lack causes blindness\n\n"
    "## Vitamin C\n\n- Found in lemons\n\n- Lack causes scurvy"
)


@pytest.mark.parametrize(
    ("text", "question", "answer", "reason"),
    [
        (FERRIES, "How many cars does Boreas carry?", "85", None),
        (FERRIES, "Which was the ferry built in 1995?", "Boreas", None),
        ("- Part: Gate; Function: Opens", "What is the function of the part called the gate?", "Opens", None),
        (FERRIES, "Which ferry was built in 1995?", "Boreas", None),
        (FERRIES, "How many passengers does Boreas carry?", "85", "wrong_cell"),
        (FERRIES, "How many does Boreas carry?", "85", "wrong_cell"),
        (FERRIES, "How many cars does Aurora carry?", "85", "wrong_cell"),
        (FERRIES, "How many cars does the ferry carry?", "85", "wrong_cell"),
        (FERRIES, "Which ferry has passengers numbering 85?", "Boreas", "wrong_cell"),
        ("- Name: Curie; Born: 1867; Died: 1934", "When did Curie die?", "1934", None),
        (
            "- Mitosis: one; example: skin\n\n- Meiosis: two; example: eggs",
            "What is of meiosis?",
            "eggs",
            None,
        ),
        (VITAMINS, "What does a lack of vitamin C cause?", "scurvy", None),
        (VITAMINS, "What does a lack cause?", "scurvy", "not_standalone"),
        (
            "## Facts\n\n- Found in lemons\n\n- Acid prevents scurvy",
            "What does acid prevent?",
            "scurvy",
            None,
        ),
    ],
)
def test_a_question_must_fit_its_own_cell_or_list(text, question, answer, reason):
    reply = f"Q: {question}\nA: {answer}"
    doc = chat(Script(reply, reply))(text)
    assert texts(doc) == [question] * (not reason)
    assert not reason or reason in reasons(doc)


def test_a_key_loses_its_column_s_heading():
    doc = chat(Script("Q: Which was built in 1995?\nA: ferry: Boreas"))(FERRIES)
    assert doc._.questions[0].answer == "Boreas"


def test_the_small_writer_sees_a_cell_s_own_row_with_plain_headings():
    ask(nlp := pipeline(), f"# The fleet\n\n{FERRIES}", ["85"])
    shown = generator_of(nlp).calls[0][0]
    assert shown.passage == "The fleet: ferry: Boreas; built: 1995; cars: 85; passengers: 610"
    assert shown.answer_text == "85"


FILLER = "".join(
    f"- A long item that stands between the two, of the kind called {n}\n\n" for n in "bcdefghijklmnopqrs"
)
LONG = f"# Ports\n\nIt is old. Mara Quill built these:\n\n{FILLER}- Dams\n\n  - One at Lake Fenn in 1931"


def test_a_far_item_comes_with_all_that_it_stands_under(tmp_path):
    doc = ask(nlp := pipeline({"*": ["When did Mara Quill build the dam?"]}), LONG, ["1931"])
    passage = generator_of(nlp).calls[0][0].passage
    assert passage.startswith("Ports: Mara Quill built these: ") and "called b" not in passage
    export([doc], tmp_path / "q.xml")
    assert "“Mara Quill built these: … Dams … One at Lake Fenn in 1931”" in (tmp_path / "q.xml").read_text()

    ask(chat(script := Script()), LONG, ["1931"])
    assert "Topic: Ports > Mara Quill built these: > Dams\n" in script.last_messages()[0]
    assert ". Dams: One at Lake Fenn in 1931\n" in script.last_messages()[0]
