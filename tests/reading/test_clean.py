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
        ("In <del>1887</del> <s>1888</s> 1889, Reddy<sup>3</sup> built it.", "In 1889, Reddy built it."),
        (
            "Use List<String> and the <script> tag.\n\nIt works.",
            "Use List<String> and the <script> tag.\n\nIt works.",
        ),
        ("---\n\nNote: it sank.\n\n---\n\nRest.", "Note: it sank.\n\nRest."),
        (
            "Dams\n\n\tMara *built* the dam in 1931.\n\n\tIt sank.",
            "Dams\n\nMara built the dam in 1931.\n\nIt sank.",
        ),
        (
            "It is in the [[Organs/Liver|liver]], [[Lake Fenn#Map]].![[a.png]] ^a81f3c",
            "It is in the liver, Lake Fenn.",
        ),
        ("The ==big dam== sank.%%Ask\n\nthe tutor.%%\n\n#exam #dams", "The big dam sank."),
        ("> [!tip]- Old dams\n> They leak.\n\n> [!NOTE]\n> It sank.", "Old dams\n\nThey leak.\n\nIt sank."),
        (
            '!!! note\n    It *sank*.\n\n=== "Dams"\n\n    They leak.\n\n:::tip\nSwim.\n:::',
            "It sank.\n\nThey leak.\n\nSwim.",
        ),
        (
            "## Dams { #dams }\n\n[TOC]\n\nIt {--rose--}{++sank++} in H~2~O, 2^10^ m.",
            "## Dams\n\nIt sank in H₂O, 2¹⁰ m.",
        ),
        ("So `a ==b== [[c]] $d^2$` and [[1, 2]] stay.", "So a ==b== [[c]] $d^2$ and [[1, 2]] stay."),
        *((same, same) for same in ("Use %%time.\n\nUse %%bash.", "The event {X=3}, or (==) and (==).")),
        ("[[AC/DC]] and [[C#]]", "AC/DC and C#"),
        ("---\nTitle: The dam.\ndate created: 1931\n---\nIt sank.", "It sank."),
        ("| Plan | A | B |\n|-|-|-|\n| Basic | $5 | 2$ |", "- Plan: Basic; A: $5; B: 2$"),
        ("- [Paris](x) – [France](y)", "- Paris – France"),
        ("weir\n: a low dam", "weir: a low dam"),
        ("| A | B |\n|-|-|\n| x \\| y | $|z|^2$ |", "- A: x | y; B: |z|²"),
    ],
)
def test_markdown_keeps_its_text_only(source, text):
    assert markdown(source).text == text


def test_a_deep_list_keeps_its_last_item():
    assert markdown("".join(f"{'  ' * depth}- item {depth}\n" for depth in range(30))).text.endswith(
        "- item 29"
    )


@pytest.mark.parametrize("is_markdown", [True, False])
def test_a_hyphen_that_only_breaks_a_word_goes(is_markdown):
    source = "Alexan-\ndria has twenty-\nfive salt-\ncrusted pre-\nand post-war walls of chloro-\nphyll."
    text = CleanText(Document("d", source, is_markdown=is_markdown)).text
    assert text == "Alexandria has twenty-five salt-crusted pre- and post-war walls of chlorophyll."


def test_a_cell_maps_to_itself_and_its_repeated_heading_to_nothing():
    source = "| Ferry | Cars |\n|--|--|\n| Aurora | 60 |"
    assert answer_in_source(markdown(source), "60").answer_start == source.index("60")
    assert answer_in_source(markdown(source), "Cars").answer_start is None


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
