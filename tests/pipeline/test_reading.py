import json

import pytest
from reportlab.pdfgen.canvas import Canvas
from support import pipeline, qgen, texts, write_jsonl

import spacy_qgen
from spacy_qgen import QGenError

MARKDOWN = "# Dams\n\n**Mara Quill** built the [old dam](https://example.com/a_b) at Port\nAlder in 1931.\n"


def test_python_and_the_command_ask_the_same(tmp_path):
    folder, nlp = tmp_path / "in", pipeline(n=2)
    folder.mkdir()
    nlp.to_disk(tmp_path / "saved")
    (folder / "a.md").write_text(MARKDOWN)
    write_jsonl(
        folder / "b.jsonl", [{"id": 7, "text": "The fer\u00adry  sank in 1931.", "answers": ["1931"]}]
    )
    canvas = Canvas(str(folder / "c.pdf"))
    for line in ("Welcome, all.", "The old ferry sank in 1931."):
        canvas.drawString(72, 400, line)
        canvas.showPage()
    canvas.save()
    printed = qgen("generate", folder, "--pipeline", tmp_path / "saved", "--format", "jsonl").stdout
    rows = [json.loads(line) for line in printed.splitlines()]
    docs = list(nlp.pipe(spacy_qgen.read(folder, nlp), as_tuples=True))

    def gist(questions):
        return [(each["id"], each["text"], each["meta"]) for each in questions]

    assert [(name, gist(doc._.questions)) for doc, name in docs] == [
        (r["id"], gist(r["questions"])) for r in rows
    ]
    markdown, row, pdf = (doc for doc, _ in docs)
    assert markdown.text == "# Dams\n\nMara Quill built the old dam at Port Alder in 1931." and texts(
        markdown
    )
    assert texts(row) == ["The ferry sank in what?"] and pdf._.questions[-1].meta == {"page": 2}
    (evidence,) = rows[0]["questions"][0]["evidence"]
    assert MARKDOWN[evidence["start"] : evidence["end"]] == MARKDOWN[MARKDOWN.index("Mara") :].strip()


def test_a_faulty_row_is_an_error_before_any_document(tmp_path):
    file = write_jsonl(tmp_path / "a.jsonl", [{"text": "Fine."}, {"body": "Not."}])
    with pytest.raises(QGenError, match="line 2"):
        next(spacy_qgen.read(file, pipeline()))


def test_invisible_characters_reach_no_question():
    doc = pipeline(n=1)("The fer\u00adry sank\u200b in 1931.")
    assert texts(doc) == ["The ferry sank in what?"]
