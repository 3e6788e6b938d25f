"""Questions of every kind, on a text that has every character with a meaning in some format."""

from functools import cache

import spacy

from spacy_qgen import Question

ODD = "=2*3 -> {a~b} #1: \\n <b>&amp;</b> [sound:x.mp3]"
FIRST = f'Mara Quill built the dam at Łódź.\nDr. Brandt wrote "{ODD}" on it.'
SECOND = "The ferry sank in 1931. A storm had torn it loose."
TEXT = f"# The <dam>\n\n{FIRST}\n\n{SECOND}"
OPTIONS = ("%50% of it", "1931", "<i>1952</i>", "[html]=1~2")
STEMS = [
    "What did Mara Quill build?",
    f"{ODD.upper()} <script>alert(1)</script>?",
    "When did the ferry sink?",
    "The ferry sank in 1952.",
    "A _____ had torn the ferry loose.",
    "Why did the ferry sink?",
]
ANSWERS = ["the dam", ODD, "1931", "false", "storm", "It had come loose."]
KINDS = ["short", "short", "choice", "true_false", "cloze", "deep"]
_blank = cache(spacy.blank)  # it takes longer than any export


def quiz():
    questions = []
    for place, (stem, answer, kind) in enumerate(zip(STEMS, ANSWERS, KINDS, strict=True)):
        context = f"\n{FIRST}" if place < 2 else SECOND
        start = TEXT.index(answer) if answer in TEXT else None
        questions.append(
            Question(
                stem,
                kind,
                answer,
                start,
                start and start + len(answer),
                context_start=TEXT.index(context),
                context_end=TEXT.index(context) + len(context),
                choices=OPTIONS * (kind == "choice"),
                meta={"page": 7} if kind == "cloze" else {},
            )
        )
    return doc_with(TEXT, questions)


def doc_with(text, questions):
    doc = _blank("en")(text)
    doc._.questions = questions
    return doc
