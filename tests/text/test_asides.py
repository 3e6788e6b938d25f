import pytest
from chatting import Script, chat, recite
from support import annotator, ask, pipeline, qgen, texts, write_jsonl

from spacy_qgen.text.asides import find_asides
from spacy_qgen.text.sentences import split

FACT = "Mara Quill built the dam at Port Alder."


def statements(text):
    asides = list(find_asides(text, sentences := split(text)))
    return [text[a:b] for a, b, *_ in sentences if not any(x <= a and b <= y for x, y, _ in asides)]


@pytest.mark.parametrize(
    "aside",
    [
        "Home | Shop | Log in",
        "Ferry Built Cars Aurora 1988 60 420 Boreas 1995 85 610",
        "This page was last edited on 3 March 2021. We use cookies to help you. Page 4 of 12.",
        "Subscribe to our newsletter for 10% off. Printed in Malta by Alder Press.",
        "Sure! Here are three facts on dams:\n\nLet me know if you would like five more.",
        "The work was supported by the Alder Fund under grant 448.",
        "- Smith, History of Rome, 1999.",
        "Watch this animation to see a dam fill.",
        "Read “Letters from the Valley” in order to understand why the farmers left.",
        "Explore a museum's collection of old maps to learn more about the river.",
        "Quill M. Dams of the north. Alder Letters. 2014;12:33-41.",
        "## Sources\n\nIvo Brandt, Old Ferries, Alder Press, 1998.",
        "## Exercises\n\n1. A dam holds 40 tons. Find its weight.\n\n### Harder\n\n2. It leaks. Why?",
        "## Review questions\n\nThe dam was built in 1850.",
        "Which is true?\n\na. The dam is of glass.\n\nb. The dam is of sand.",
        "Explain how the dam at Lake Fenn works.",
        "The load is [formula] tons. The gap is \\frac{1}{4} inch. It is in Z\ufffdrich.",
        "[code]\n\nThe script prints 12. The array holds three numbers. Now x is 5.",
    ],
)
def test_what_is_not_asked_about(aside):
    assert statements(f"# Dams\n\n{FACT}\n\n{aside}\n\n## Ferries\n\nIt sank.") == [FACT, "It sank."]


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        ("## Sources", "Lemons contain vitamin C."),
        ("## Sources", "The letter was found in Oslo, in 1931."),
        ("## Funding", "Schools are funded by a tax on land."),
        ("## Exercises", "Swimming strengthens the back."),
        ("## Problems", "The theory fails at high speeds."),
        ("Lakes", "It held 12 000 000 tons in 1930, 1931, 1932."),
        ("## References", "A reference is another name for a variable."),
        ("Luther", "Posted on the door in 1517, the theses spread."),
        ("Curie", "In Paris, Marie won in May, 1903."),
        ("Baking", "Bakers use cookies as a base."),
        ("Books", "Printed in 1455, the Bible sold out."),
        ("Dams", "The function of a weir is to raise the water."),
        ("[code]", "HTTPX follows no redirects by default."),
    ],
)
def test_a_statement_that_looks_like_one_is_asked_about(before, statement):
    assert statements(f"{FACT}\n\n{before}\n\n{statement}") == [FACT, statement]


MIXED = f"{FACT} Lake Fenn holds [formula] tons. We use cookies in 1931. A storm tore the old ferry loose."


def test_no_writer_asks_about_them():
    questions = " ".join(texts(ask(pipeline(n=9), MIXED)))
    assert "dam" in questions and "holds" not in questions and "cookies" not in questions
    chat(script := Script(recite))(MIXED)
    assert f"1. {FACT}\n2. A storm tore" in script.last_messages()[0]


@pytest.mark.parametrize(("row", "options"), [({"markdown": True}, []), ({}, ["--markdown"])])
def test_the_command_counts_what_it_leaves_out_of_markdown_rows(tmp_path, row, options):
    text = f"{FACT} ~~It leaks.~~ It holds $\\binom52$ tons.\n\n```\ngo()\n```\n\n## References\n\nA book."
    annotator().to_disk(tmp_path / "ruler")
    rows = write_jsonl(tmp_path / "a.jsonl", [{"text": text, **row}] * 2)
    result = qgen(
        "generate",
        rows,
        "--pipeline",
        tmp_path / "ruler",
        "--kind",
        "cloze",
        *options,
        "-o",
        tmp_path / "q.csv",
    )
    assert result.stderr.splitlines()[-2:] == [
        "Left out: code blocks (2); entries in lists of sources or links (2); hidden or struck-out text (2).",
        "Nothing is asked of 2 sentence(s) with a formula or a character that cannot be read.",
    ]
