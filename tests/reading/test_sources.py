import pytest

from spacy_qgen import QGenError
from spacy_qgen.reading.sources import read_documents

TEXT = "Zoë’s café, the “Quay”, opened in 1931."
TABLE = f'id,text,answers\na,"{TEXT}",1931|café\nb,It sank.,\n'
ROWS = [("a", TEXT, ["1931", "café"]), ("b", "It sank.", [])]


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        documents = read_documents([name], None)
        return [
            each.error or (each.id, each.text, [answer["text"] for answer in each.answers])
            for each in documents
        ]

    return read


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends(read, encoding, newline):
    assert read("t.CSV", TABLE.replace("\n", newline).encode(encoding)) == ROWS
    assert read("t.txt", f"{TEXT}{newline}x".encode(encoding)) == [("t.txt", f"{TEXT}\nx", [])]


@pytest.mark.parametrize(
    "table",
    [
        f"sep=;\nid;text;answers\na;{TEXT};1931|café\nb;It sank.;\n;;\n",
        f"Export of texts\n\n Answers \tNote\tTEXT\tId\n1931 | café\t\t{TEXT}\ta\n\n\tx\tIt sank.\tb",
        f'Text\n"id", "text", "answer",\na, "{TEXT}", "[""1931"", ""café""]",\nb, It sank.\n',
    ],
)
def test_tables_as_spreadsheets_save_them(read, table):
    assert read("t.csv", table) == ROWS


def test_bad_table_rows_name_their_line_and_the_rest_go_on(read):
    first, extra, unclosed, last = read("t.csv", 'id,text\na,"Two\nlines"\nb,One, two\nc,"Open\nd,Fine\n')
    assert (first, last) == (("a", "Two\nlines", []), ("d", "Fine", []))
    assert extra.startswith("t.csv, line 4: The row has more fields")
    assert unclosed.startswith("t.csv, line 5: A quotation mark")


def test_plain_tsv_and_a_list_from_pandas(read):
    table = "id\ttext\tanswers\na\t\"Hamlet\" is by Mara.\t['Hamlet', 'Mara']\nb\tIt sank.\n"
    assert read("t.tsv", table) == [("a", '"Hamlet" is by Mara.', ["Hamlet", "Mara"]), ROWS[1]]


def test_jsonl_rows(read):
    lines = [
        '{"id": 7, "Text": "One\u2028two", "answers": "two", "other": 1}',
        "",
        '{"text": "No id"}',
        "{oops",
        "[1]",
        '{"id": "x", "answers": ["y"]}',
        '{"text": 5}',
        '{"text": "Cut \\ud83d"}',
        '{"text": "Lake Fenn", "answers": [{"text": "Fenn", "start": 0}]}',
    ]
    first, second, *errors = read("t.jsonl", "\n".join(lines))
    assert (first, second) == ((7, "One\u2028two", ["two"]), ("t.jsonl:3", "No id", []))
    causes = [
        "Not valid JSON",
        "Expected an object",
        'no "text"',
        "must be a string",
        "surrogate",
        "not at offset 0",
    ]
    assert not any("its own row" in error for error in errors)
    for line, (error, cause) in enumerate(zip(errors, causes, strict=True), 4):
        assert error.startswith(f"t.jsonl, line {line}: ") and cause in error


def test_a_json_array(read):
    assert read("t.json", '[\n {"id": "a",\n "text": "x"}\n]') == [("a", "x", [])]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "id,body\n1,x", 'column named "text"'),
        ("t.csv", "text,Text\n1,x", "two columns"),
        ("t.csv", "id,text\n", "no rows"),
        ("t.txt", TEXT.encode("utf-16-le"), "UTF-16 without a byte-order mark"),
        ("t.txt", b"caf\xe9 \x81", "not UTF-8"),
        ("t.txt", "Zoë’s".encode() + b" caf\xe9", "mixes UTF-8"),
        ("t.json", '[\n{"text": "x"},\n{"text": y}]', "row 2: Not valid JSON"),
        ("t.json", '[\n{"text": "x"},\n', "row 2: Not valid JSON"),
        ("t.json", '[{"text": "x"}] {"text": "y"}', "more after the array"),
        ("t.json", "[]", "no rows"),
        ("t.txt", r"{\rtf1 It sank.}", "is RTF, not plain text"),
        ("page", "<!DOCTYPE html><p>It sank.", "is HTML, not plain text"),
        ("t.odt", b"PK", ".odt files are not read"),
    ],
)
def test_unreadable_files_name_the_cause(read, name, content, cause):
    with pytest.raises(QGenError, match=f"^{name}: .*{cause}"):
        read(name, content)
