"""The key terms that a document sets in bold."""

import pytest
import spacy

from spacy_qgen.extensions import stored
from spacy_qgen.pipeline.reading import doc_of
from spacy_qgen.reading.clean import CleanText
from spacy_qgen.reading.document import Document
from spacy_qgen.reading.html import read_html

NLP = spacy.blank("en")


def marked(document):
    """The Doc's text, with its terms in braces."""
    doc = doc_of(NLP, CleanText(document))
    text = doc.text
    for start, end in reversed(stored(doc, "bold", [])):
        text = f"{text[:start]}{{{text[start:end]}}}{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A **dam** is a dam, and a __weir__ is not.", "A {dam} is a dam, and a {weir} is not."),
        ("A <b> dam </b>, <strong>weir</strong> or <dfn>lock</dfn>.", "A {dam} , {weir} or {lock}."),
        ("It has **chlorophyll *a***, and *no* more.", "It has {chlorophyll a}, and no more."),
        ("> The **Stamp\r\n> Act** and **Sons** **of Liberty**", "The {Stamp Act} and {Sons of Liberty}"),
        ("A **reser-\nvoir** holds **H<sub>2</sub>O**.", "A {reservoir} holds {H₂O}."),
        ("$x^2$ is e\u0301\u00ad [[a|b]] **[R&amp;D](u)** now.", "x² is é b {R&D} now."),
        ("It is **tall**\n\n**Dams** hold water.", "It is {tall}\n\n{Dams} hold water."),
        ("- **Weir:** a low dam\n- Two **lock**s", "- {Weir}: a low dam\n\n- Two {lock}s"),
        ("It is a **weir.** It is in the **U.S.** now.", "It is a {weir}. It is in the {U.S.} now."),
        ("**Weirs** leak", "{Weirs} leak"),
        ("A **b c d e f g h i** j.", "A {b c d e f g h i} j."),
        ("| **Name** | Use |\n|-|-|\n| **weir** | mills |", "- Name: {weir}; Use: mills"),
    ],
)
def test_markdown_keeps_its_terms(source, expected):
    assert marked(Document("d", source, is_markdown=True)) == expected


@pytest.mark.parametrize(
    "source",
    [
        "# The **old** dam\n\nIt leaks.",
        "It leaks.\n\n## The **old** dam",
        "**The old dam**\n\nIt leaks.",
        "- **The old dam**\n- **Its gates:**",
        "It leaks. **Keep out!** It is old. **Stay away**. He said so.",
        "It leaks. **Keep out. Stay away** from it.",
        "A **b c d e f g h i j** k.",
        "See Figure 1**ab**, part **c**, page **12**, and **Ad**enosine.",
        "Write `**dam**` for 2**3**4.",
        "<table><tr><th><b>Built</b></th><td>1931</td></tr><tr><th><b>Gates</b></th><td>5</td></tr></table>",
    ],
)
def test_other_bold_is_no_term(source):
    assert stored(doc_of(NLP, CleanText(Document("d", source, is_markdown=True))), "bold") is None


def test_a_web_page():
    page = b"<nav><b>Home</b> page</nav><p>A&shy;  <b>low <i>head</i></b>\n<b>dam</b> is a <dfn>weir</dfn>."
    assert marked(read_html(page, "a.html")) == "A {low head dam} is a {weir}."
