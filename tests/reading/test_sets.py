import json
from pathlib import Path

import pytest
from quizzes import ANSWERS, KINDS, OPTIONS, SECOND, STEMS, TEXT, quiz
from support import write_jsonl

from spacy_qgen import QGenError, Question, export
from spacy_qgen.reading.sets import read_drafts

GOOD = {"id": "good", "text": "It sank in 1931.", "questions": [{"text": "When?", "answer": "1931"}]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(name, content=None):
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with read_drafts(name, dict.fromkeys(KINDS)) as found:
        return list(found)


def test_our_own_set_keeps_every_field_and_a_doc_s_text_is_no_markdown():
    export([(doc := quiz(), "dam.md")], "set.jsonl")
    (row,) = rows("set.jsonl")
    assert (row.id, row.text, row.is_markdown) == ("dam.md", TEXT, False)
    assert list(map(Question.from_dict, row.questions)) == doc._.questions


def test_our_own_csv():
    export([(quiz(), "=dam")], "set.csv")
    first, second = rows("set.csv")
    assert (first.id, second.id, second.text) == ("=dam", "=dam", SECOND)
    questions = [*first.questions, *second.questions]
    assert [(each["text"], each["answer"], each["kind"]) for each in questions] == [
        *zip(STEMS, ANSWERS, KINDS, strict=True)
    ]
    assert questions[2]["choices"] == list(OPTIONS) and "choices" not in questions[3]
    assert (questions[4]["id"], questions[4]["meta"]) == ("=dam-q5", {"page": 7})


def test_a_csv_that_a_spreadsheet_saved_with_a_teacher_s_rows():
    lines = [
        "ID;Document;Kind;Question;Answer;Choice 1;Choice 2;Choice 3;Context;Page;Score;Notes",
        "a-q1;a;true_false;The café shut.;TRUE;;;;The café shut.;3,0;0,9",
        ";;;;;;;;;;",
        ";;;Which sign?;[x] | y;;;;It reads [x] | y.",
        ";;;Which one?;C;tea;;coffee;It reads [x] | y.;;;mine",
        ";;;Who?;Mara",
    ]
    own, added, bare = rows("set.csv", "\r\n".join(lines).encode("cp1252"))
    statement = {"id": "a-q1", "kind": "true_false", "text": "The café shut.", "answer": "true"}
    assert own.questions == [{**statement, "meta": {"page": 3}, "score": 0.9}]
    assert (added.id, added.text) == ("a", "It reads [x] | y.")
    assert added.questions == [
        {"text": "Which sign?", "answer": "[x] | y"},
        {"text": "Which one?", "answer": "coffee", "choices": ["tea", "coffee"]},
    ]
    assert bare.error.startswith("set.csv, line 6: The text is needed")


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("When?", {}),
        ({"text": "When?", "answer": "cafe\u0301\xa0time"}, {"answer": "café time"}),
        ({"Question": " When? ", "answer": 1931, "id": 7, "hint": "x"}, {"answer": "1931", "id": "7"}),
        ({"text": "When?", "answer": False, "kind": "True/False"}, {"answer": "false", "kind": "true_false"}),
        ({"text": "When?", "answer": 0, "options": [0, 1]}, {"answer": "0", "choices": ["0", "1"]}),
        ({"text": "When?", "answer": "a", "choices": ["O", "A"]}, {"answer": "A", "choices": ["O", "A"]}),
        ({"text": "When?", "answer": "A", "choices": ["O", "B"]}, {"answer": "A", "choices": ["O", "B"]}),
        (
            {"text": "When?", "answer": True, "choices": ["False", "True"]},
            {"answer": "True", "choices": ["False", "True"]},
        ),
        ({"text": "When?", "answer": "B", "choices": ["", 1, 2]}, {"answer": "1", "choices": ["1", "2"]}),
        ({"text": "When?", "answer": "B", "choices": [1, "", 2]}, {"answer": "B", "choices": ["1", "2"]}),
        ({"text": "When?", "answer": None, "choices": [], "kind": ""}, {}),
    ],
)
def test_questions_as_people_and_models_write_them(given, read):
    (row,) = rows("set.json", json.dumps([{**GOOD, "questions": [given]}], indent=2))
    assert row.questions == [{"text": "When?", **read}]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"text": None}, "The text is needed"),
        ({"text": " "}, "The text is needed"),
        ({"text": 3}, '"text" must be a string'),
        ({"questions": "When?"}, 'The row needs "questions"'),
        ({"questions": ["When?", 3]}, "Question 2: Expected a question"),
        ({"questions": [{"answer": "1931"}]}, "The question is missing"),
        ({"questions": [{"text": "When?", "answer": ["1931"]}]}, '"answer" must hold text'),
        ({"questions": [{"text": "When?", "choices": {"A": "1931"}}]}, '"choices" must be a list'),
        ({"questions": [{"text": "When?", "choices": ["1931"]}]}, "A question takes 2 to 8 choices, not 1"),
        (
            {"questions": [{"text": "When?", "choices": [*range(9)]}]},
            "A question takes 2 to 8 choices, not 9",
        ),
        ({"questions": [{"text": "When?", "kind": "essay"}]}, "Unknown kind 'essay'"),
        ({"questions": [{"text": "When?", "meta": 3}]}, '"meta" must be an object'),
        ({"questions": ["When\ud83d?"]}, "The text holds half"),
    ],
)
def test_a_malformed_row_names_its_line_and_the_cause_and_the_others_are_read(change, cause):
    write_jsonl("set.jsonl", [GOOD, {**GOOD, **change}, GOOD])
    before, bad, after = rows("set.jsonl")
    assert bad.error.startswith(f"set.jsonl, line 2: {cause}") and not bad.questions
    assert before.questions == after.questions == GOOD["questions"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("set.json", json.dumps([GOOD], indent=2)),
        ("set.txt", json.dumps(GOOD)),
        ("set.csv", "context,answer,question\nIt sank in 1931.,1931,When?"),
    ],
)
def test_a_set_that_was_copied_from_a_chat_with_its_fence(name, content):
    assert [row.questions for row in rows(name, f"```json\n{content}\n```\n")] == [GOOD["questions"]]


def test_a_letter_keys_the_option_of_that_name_wherever_its_column_stands():
    (row,) = rows("set.csv", "question,B,A,answer,context\nWhen?,1952,1931,A,It sank in 1931.")
    assert row.questions == [{"text": "When?", "answer": "1931", "choices": ["1931", "1952"]}]


def test_in_an_array_the_row_is_named():
    assert rows("set.json", json.dumps([GOOD, 3], indent=2))[1].error.startswith("set.json, row 2: Expected")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("set.jsonl", "", "no rows"),
        ("set.csv", "question,answer\n", "no rows"),
        ("set.csv", "text\nIt sank.\n", 'column named "question"'),
        ("set.xlsx", "PK", "not a .xlsx file"),
        ("missing.jsonl", None, "No such file"),
    ],
)
def test_a_file_that_is_no_set(name, content, cause):
    with pytest.raises(QGenError, match=cause):
        rows(name, content)
