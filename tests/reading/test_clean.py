import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_qgen import Question
from spacy_qgen.reading.clean import CleanText
from spacy_qgen.reading.document import Document

PLAIN = "The café opened near Port Alder in 1931. It sank."


def markdown(source):
    return CleanText(Document("d", source, is_markdown=True))


def answer_in_source(clean, answer):
    start = clean.text.index(answer)
    return clean.in_source(Question("?", answer_start=start, answer_end=start + len(answer)))


@pytest.mark.parametrize(
    "text",
    [
        "\n The café opened near Port \r\nAlder in 1931.\nIt sank.\n\n",
        unicodedata.normalize("NFD", PLAIN),
        "The café\u00a0ope\u00adned near \x1b[31mPort\x1b[0m\tAlder in 1931. It sank.\x00",
    ],
)
def test_however_it_was_saved_the_pipeline_reads_the_same(text):
    clean = CleanText(Document("d", text))
    assert clean.text == PLAIN
    assert answer_in_source(clean, "1931").answer_start == text.index("1931")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("---\ntitle: x\n---\nDams\n====\n> The **big** _dam_\n> `sank`.", "# Dams\n\nThe big dam sank."),
        (
            "See [the dam](http://x.org/a_(b)). ![a dam](d.png) It[ref][1] sank.\n\n[1]: x",
            "See the dam. Itref sank.",
        ),
        ("One.\n\n```\ncode\n```\n<!-- note -->\n\n    more code\n\nTwo.", "One.\n\n[code]\n\nTwo."),
        ("1. AT&amp;T \\* 2\n2. 10<sup>2</sup><br>m", "- AT&T * 2\n\n- 10² m"),
        (
            "| Metal | Melts |\n|--|--|\n| Tin | 232 |\n| Lead | 327 |",
            "- Metal: Tin; Melts: 232\n\n- Metal: Lead; Melts: 327",
        ),
        ("<div align='center'>\nThe dam <b>sank</b>.\n</div>", "The dam sank."),
        ("It is 2*3*4, or twenty-\nfour.[^1] ~~$50~~ $40", "It is 2*3*4, or twenty-four. $40"),
        ("<div>Tom &amp; Jo pay if x < 5 and y > 3.</div>", "Tom & Jo pay if x < 5 and y > 3."),
        ("---\nNote: it sank.\n\nMara built it.\n\n---\nRest.", "Note: it sank.\n\nMara built it.\n\nRest."),
        ("The `long\nname` sank.", "The long name sank."),
    ],
)
def test_markdown_keeps_its_text_only(source, text):
    assert markdown(source).text == text


def test_offsets_point_into_the_markdown():
    source = "# Dams\n\n[Mara](http://quill.org/Quill) met **Quill** &amp; co."
    question = answer_in_source(markdown(source), "Quill")
    assert (question.answer, question.answer_start) == ("Quill", source.index("**") + 2)


MARKUP = [
    "*",
    "**",
    "`",
    "# ",
    "- ",
    "> ",
    "\n",
    "\n\n",
    " ",
    "[",
    "](u)",
    "!",
    "<b>",
    "<div>",
    "|",
    "---",
    "&amp;",
    "\\",
    "a",
    "\t",
    "\0",
]


@given(st.lists(st.sampled_from(MARKUP)), st.lists(st.sampled_from(MARKUP)))
def test_a_word_that_survives_maps_back_to_itself(before, after):
    source = "".join([*before, "Fenn", *after])
    clean = markdown(source)
    if "Fenn" in clean.text:
        assert "Fenn" in answer_in_source(clean, "Fenn").answer
