import textwrap

import pytest

from spacy_qgen.text.blocks import find_blocks

PROSE = (
    "The Orla River joins Lake Fenn at Stonewick, where Mara Quill counted the boats - there were 12. "
    "She later moved to Port Alder. Its dam supplies three valleys with water. Nobody lives there now."
)


def blocks(text):
    return [(block.kind, " ".join(text[block.start : block.end].split())) for block in find_blocks(text)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n"])
def test_wrapping_at_any_width_changes_nothing(newline):
    for width in range(30, 120):
        lines = ["Rivers", "", *textwrap.wrap(PROSE, width), "", *textwrap.wrap(PROSE, width)]
        assert blocks(newline.join(lines)) == [("heading", "Rivers"), ("prose", PROSE), ("prose", PROSE)], (
            width
        )


def test_a_short_statement_is_no_heading():
    lines = ["Early life", "Mara Quill was born here", "She built it in 1931", "The End"]
    assert [kind for kind, _ in blocks("\n\n".join(lines))] == ["heading", "prose", "prose", "prose"]


def test_headings_and_lists_need_no_blank_lines():
    assert blocks(
        f"Copper\n- melts at\n  1085 °C\n2) is red\nTin\n* is soft\n\nRivers\n{PROSE}\n{PROSE}"
    ) == [
        ("heading", "Copper"),
        ("item", "- melts at 1085 °C"),
        ("item", "2) is red"),
        ("heading", "Tin"),
        ("item", "* is soft"),
        ("heading", "Rivers"),
        ("prose", PROSE),
        ("prose", PROSE),
    ]
