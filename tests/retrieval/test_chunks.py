import datetime
import json

import pyarrow.parquet
import pytest
from support import write_jsonl

from spacy_qgen.reading.sources import read_documents
from spacy_qgen.retrieval.chunks import chunks_of
from spacy_qgen.retrieval.collection import Collection
from spacy_qgen.retrieval.excerpts import lines_of

CODE = "```sh\n# not a heading\n" + "tarn run\n\n" * 30 + "```"
TABLE = "| Flag | Use |\n|---|---|\n" + "".join(f"| --f{n} | does thing {n} |\n" for n in range(30))
PROSE = " ".join(f"Sentence {n} is about the ferry." for n in range(30))
PAGE = f"""# The **Tarn** manual

Tarn makes backups.

## Install

### From `pip`

Run this:

{CODE}

## Flags

{TABLE}
Ferries
-------

{PROSE}

[link]: https://example.org
"""


def chunks(path, content=None, size=None):
    if content is not None:
        path.write_bytes(content.encode())
    with read_documents([str(path)], None, keeps_columns=True) as documents:
        return list(chunks_of(documents, size))


def test_a_file_is_cut_at_its_headings_and_nothing_is_lost(tmp_path):
    own = chunks(tmp_path / "a.md", PAGE)
    assert [each.title for each in own] == [
        "The Tarn manual",
        "The Tarn manual > Install > From pip",
        "The Tarn manual > Flags",
        "The Tarn manual > Ferries",
    ]
    assert [each.id for each in own] == [f"{tmp_path / 'a.md'}#{n}" for n in range(1, 5)]
    assert all(PAGE[each.start :].startswith(each.text) for each in own)
    assert "".join("".join(each.text for each in own).split()) == "".join(PAGE.split())


def test_only_code_and_tables_exceed_the_size_and_they_keep_their_lead(tmp_path):
    own = [each.text for each in chunks(tmp_path / "a.md", PAGE, 200)]
    long = [each for each in own if len(each) > 230]
    assert long == [f"## Install\n\n### From `pip`\n\nRun this:\n\n{CODE}", f"## Flags\n\n{TABLE.strip()}"]
    assert len(own) > 7 and all(each.endswith("ferry.") for each in own[3:-1])


@pytest.mark.parametrize("saved", [PAGE.replace("\n", "\r\n"), "\ufeff" + PAGE])
def test_a_file_as_windows_saves_it(tmp_path, saved):
    assert chunks(tmp_path / "a.md", saved) == chunks(tmp_path / "a.md", PAGE)


@pytest.mark.parametrize(
    ("content", "titles"),
    [
        ("Words.\n\n## More\n\nWords.", ["Event hooks", "Event hooks > More"]),
        ('---\ntitle: "Hooks: a guide"\n---\nWords.', ["Hooks: a guide"]),
        ("# One\n\nWords.\n\n# Two\n\nWords.", ["One", "Two"]),
        ('<h1 align="center">\nTarn\n</h1>\n\nWords.', ["Tarn"]),
        ('+++\ntitle = "Hooks"\n+++\n# One\n\nWords.\n\n# Two\n\nWords.', ["Hooks > One", "Hooks > Two"]),
        ("---\ntitle: >-\n  Hooks\n---\nWords.", ["Event hooks"]),
        ("---\n\n# One\n\nWords.\n\n---\n\n# Two\n\nWords.", ["Event hooks", "One", "Two"]),
        ("", []),
    ],
)
def test_titles(tmp_path, content, titles):
    assert [each.title for each in chunks(tmp_path / "event-hooks.md", content)] == titles


def test_a_web_page_keeps_its_code_and_its_table_whole(tmp_path):
    rows = "".join(f"<tr><td>f{n}</td><td>does thing {n}</td></tr>" for n in range(30))
    page = (
        "<h1>Tarn</h1><h2>Run</h2><p>Type this:</p><pre><code># a\n\nif x &lt; 1:\n  go()</code></pre>"
        f"<pre><code><span>stop()<br></span>end()</code></pre><pre><code></code></pre><h2>Flags</h2><table><tr><th>Flag</th><th>Use</th></tr>{rows}</table>"
    )
    run, flags = chunks(tmp_path / "a.html", page, 200)
    assert run.text.endswith("Type this:\n\n```\n# a\n\nif x < 1:\n  go()\n\nstop()\nend()\n\n \n```")
    assert [line.is_code for line in lines_of(run)] == [False, True]
    assert flags.title == "Tarn > Flags" and flags.text.count("does thing") == 30


def test_plain_text_is_cut_too(tmp_path):
    own = chunks(
        tmp_path / "notes.txt", f"Early Ferries\n\n{PROSE}\n\nLater Ferries\n\nThey were of steel.", 400
    )
    assert [each.title for each in own] == ["Notes > Early Ferries"] * 3 + ["Notes > Later Ferries"]


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet"])
def test_rows_keep_their_ids_text_and_columns(tmp_path, ending):
    path, text = tmp_path / f"rows.{ending}", f" # A\n\n{PROSE} {PROSE}"
    row = {"id": "007", "Title": "Ferries", "text": text, "URL": "a|b", "answer": "[none]"}
    if ending == "parquet":
        row["seen"] = datetime.date(2020, 1, 2)
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), path)
    else:
        csv = f'{",".join(row)}\n007,Ferries,"{text}",a|b,[none]\n'
        path.write_text(csv if ending == "csv" else json.dumps(row))
    (own,) = chunks(path)
    assert (own.id, own.title, own.text) == (row.pop("id"), "Ferries", row.pop("text"))
    assert own.columns == row
    assert {(each.document, each.columns["URL"]) for each in chunks(path, size=500)[1:]} == {("007", "a|b")}


def test_the_model_sees_no_markup_and_each_line_knows_its_place(tmp_path):
    text = "## Use\n\n`tarn` keeps **all** [files](a.md). See `x`\n\n```py\nimport a\nb(1)\nc()\n```"
    (own,) = chunks(tmp_path / "a.md", text)
    assert [(line.text, text[line.start : line.end]) for line in lines_of(own)] == [
        ("tarn keeps all files.", "`tarn` keeps **all** [files](a.md)."),
        ("See x", "See `x`"),
        ("Code: b(1) ¶ c()", text[text.index("```") :]),
    ]


@pytest.mark.parametrize(("name", "subject"), [("Zorvix", "Zorvix"), ("Water", "")])
def test_the_subject_is_the_name_that_runs_through_the_corpus(tmp_path, name, subject):
    write_jsonl(tmp_path / "a.jsonl", [{"text": f"{name} and {name.lower()} do job {n}."} for n in range(9)])
    assert Collection(chunks(tmp_path / "a.jsonl")).subject == subject


def test_a_list_of_names_is_no_run_of_headings(tmp_path):
    own = chunks(tmp_path / "stock.txt", "".join(f"Blue Widget Number {n}\n\n" for n in range(99)), 200)
    assert max(len(each.text) for each in own) <= 200 and {each.title for each in own[:-1]} == {"Stock"}


def test_no_chunk_starts_inside_a_list_or_a_comment(tmp_path):
    nested = "".join(f"- Item {n}\n" + f"    - Ferry {n} sails at noon.\n" * 9 for n in range(2))
    own = chunks(tmp_path / "a.md", f"{nested}\n<!-- {PROSE} -->\n\nSee [the guide][g].", 200)
    assert [each.text[:4] for each in own] == ["- It", "- It", "<!--", "See "]
    assert [line.text for each in own[2:] for line in lines_of(each)] == ["See the guide."]
