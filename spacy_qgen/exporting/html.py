"""One self-contained HTML page: the questions beside their text. It has no script."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import pairwise
from typing import TextIO

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..reading.document import Result
from ..reading.earlier import MAKER
from ..text.blocks import MARKER, find_blocks
from .coverage import Idea, ideas_of
from .listing import printable, title_of
from .paper import PLAIN, Paper
from .quiz import Item, by_document, language_of_quiz
from .quiz_language import attributes

Spans = Mapping[int, tuple[int, int]]  # by the question's number
_TAGS = {"heading": ("<h3>", "</h3>"), "item": ('<p class="item">', "</p>")}
HEAD = f"""<!DOCTYPE html>
<html{{language}}>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="{MAKER}">
<title>{{title}}</title>
<style>
{{style}}
</style>
</head>
"""
_BODY = """<body>
<header><h1>{title}</h1>
<label><input type="checkbox" id="highlight" checked> {say.highlight}</label></header>
{sections}
<section class="key"><h2>{say.key}</h2><ol>{key}</ol></section>{coverage}
</body>
</html>
"""


class Page(str):
    """HTML that a notebook shows inline."""

    def _repr_html_(self) -> str:
        # A frame keeps the notebook's styles and MathJax out. With no base, a link would load the notebook.
        framed = escape(self.replace("<head>", '<head><base href="about:srcdoc">', 1))
        return (
            f'<iframe title="Questions" style="width:100%;height:36rem;border:0" srcdoc="{framed}"></iframe>'
        )


def write_page(results: Iterable[Result], out: TextIO, paper: Paper = PLAIN) -> None:
    out.write(page_of(results, paper.title))


def page_of(results: Iterable[Result], title: str | None = None) -> Page:
    documents = list(by_document(results))
    items = [item for _, own in documents for item in own]
    lang = language_of_quiz(items)
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    # A rule each, since evidence can overlap and cross paragraphs, and so is no one element.
    style += "".join(f"body:has(#e{i.number}:target) .e{i.number}{{background:var(--found)}}" for i in items)
    return Page(
        (HEAD + _BODY).format(
            language=attributes(lang),
            say=lang.phrasebook,
            title=escape(title or title_of([result for result, _ in documents], lang)),
            style=style,
            sections="\n".join(_section(result, own, len(documents) > 1, lang) for result, own in documents),
            key="".join(
                f'<li value="{item.number}"{attributes(item.lang, lang)}>{_answer(item)}</li>'
                for item in items
            ),
            coverage=_coverage(ideas_of(result for result, _ in documents), lang),
        )
    )


def _section(result: Result, items: Sequence[Item], is_one_of_several: bool, around: LanguageRules) -> str:
    heading = f"<h2>{escape(printable(result.id))}</h2>" * is_one_of_several
    reason, lang = result.report.reason, language_of_quiz(items) if items else around
    note = f'<p class="note"{attributes(ENGLISH, lang)}>{escape(printable(reason))}</p>' if reason else ""
    questions = "\n".join(map(_question, items))
    text = "\n".join(_blocks(result.text, items))
    return (
        f'<section class="document"{attributes(lang, around)}>{heading}\n'
        f'<article dir="auto">\n{text}\n</article>\n'
        f'<div class="questions"><ol>\n{questions}\n</ol>{note}</div></section>'
    )


def _question(item: Item) -> str:
    say, page = item.lang.phrasebook, escape(f", {item.place}") if item.page else ""
    options = "".join(f"<li>{escape(text)}</li>" for text, _ in item.options)
    parts = [
        f'<span class="kind">{item.task}</span>' if item.task else "",
        f'<p class="stem">{escape(item.stem)}</p>',
        f'<ol type="a">{options}</ol>' if item.form == "choice" else "",
        f'<a href="#e{item.number}">{say.evidence}{page}</a>' if item.quotation else "",
        f"<details><summary>{say.answer}</summary>{_answer(item)}</details>" if item.answer else "",
    ]
    return f'<li id="q{item.number}" class="{item.form}" value="{item.number}">{"".join(parts)}</li>'


def _answer(item: Item) -> str:
    why = f'<p class="why">{escape(item.explanation)}</p>' if item.explanation else ""
    return item.letter + escape(item.shown_answer) + why


def _coverage(ideas: Sequence[Idea], lang: LanguageRules) -> str:
    """It comes after the answer key, since an idea may be an answer."""
    say = lang.phrasebook
    lists: dict[str, list[str]] = {say.covered: [], say.not_covered: []}
    for idea in ideas:
        where = idea.where if lang is ENGLISH else say.question.format(", ".join(map(str, idea.numbers)))
        link = f' (<a href="#q{idea.numbers[0]}">{where}</a>)' if idea.numbers else ""
        lists[say.covered if link else say.not_covered].append(
            f"<li>{escape(printable(idea.text))}{link}</li>"
        )
    parts = "".join(f"<h2>{title}</h2><ul>{''.join(own)}</ul>" for title, own in lists.items() if own)
    return f'\n<section class="coverage">{parts}</section>' if parts else ""


def _blocks(text: str, items: Sequence[Item]) -> Iterator[str]:
    evidence = {item.number: (item.evidence[0][0], item.evidence[-1][1]) for item in items}
    label = language_of_quiz(items).phrasebook.question.capitalize()
    answers = {
        item.number: (item.question.answer_start, item.question.answer_end)
        for item in items
        if item.question.answer_start is not None and item.question.answer_end is not None
    }
    unlinked = set(evidence)
    for block in find_blocks(text):
        marker = MARKER.match(text, block.start, block.end)
        start = marker.end() if marker and not marker[0][0].isdigit() else block.start
        parts = []
        for left, right, numbers in _cut(start, block.end, evidence):
            html = "".join(_marked(text, *piece, answers, label) for piece in _cut(left, right, answers))
            for number in numbers:
                anchor = f' id="e{number}"' if number in unlinked else ""
                html = f'<span class="e{number}"{anchor}>{html}</span>'
            unlinked.difference_update(numbers)
            parts.append(html)
        yield "".join(parts).join(_TAGS.get(block.kind, ("<p>", "</p>")))


def _marked(text: str, start: int, end: int, numbers: list[int], answers: Spans, label: str) -> str:
    html = escape(text[start:end])
    # The numbers are drawn by the style sheet, so that copied text is the document's alone.
    links = "".join(
        f'<a class="back" href="#q{n}" data-n="{n}" aria-label="{label.format(n)}"></a>'
        for n in numbers
        if answers[n][1] == end
    )
    return f"<mark>{html}</mark>{links}" if numbers else html


def _cut(start: int, end: int, spans: Spans) -> Iterator[tuple[int, int, list[int]]]:
    """The pieces between the spans' edges, each with the spans that cover it."""
    near = {number: span for number, span in spans.items() if span[0] < end and start < span[1]}
    edges = sorted({start, end, *(edge for span in near.values() for edge in span if start < edge < end)})
    for left, right in pairwise(edges):
        yield left, right, [number for number, span in near.items() if span[0] <= left and right <= span[1]]
