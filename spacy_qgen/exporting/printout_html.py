"""A sheet or key as one HTML file to print."""

from html import escape
from importlib.resources import files
from typing import TextIO

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from .html import HEAD
from .printout import Entry, Printout
from .quiz_language import attributes


def write_html(printout: Printout, out: TextIO) -> None:
    style = files(__package__).joinpath("printout.css").read_text(encoding="utf-8")
    # On every page, since pages of two versions get mixed. It holds none of the user's text.
    lang = printout.lang
    pages = lang.phrasebook.page_of.format('" counter(page) "', '" counter(pages) "')
    corners = f'@bottom-left {{ content: "{printout.subtitle}"; }} @bottom-right {{ content: "{pages}"; }}'
    style += f"@page {{ {corners} }}"
    subtitle = f'<p class="subtitle">{escape(printout.subtitle)}</p>' if printout.subtitle else ""
    fields = "".join(f"<span>{escape(name)}</span>" for name in printout.fields)
    out.write(HEAD.format(language=attributes(lang), title=escape(printout.name), style=style))
    out.write(f'<body>\n<header><h1 dir="auto">{escape(printout.title)}</h1>{subtitle}</header>\n')
    out.write(f'<p class="fields">{fields}</p>\n' if fields else "")
    entries = "".join(_entry(each, lang) for each in printout.entries)
    out.write(f'<ol class="entries">\n{entries}</ol>\n</body>\n</html>\n')


def _entry(entry: Entry, around: LanguageRules) -> str:
    task = f' <span class="task">{escape(entry.task)}</span>' if entry.task else ""
    options = "".join(f"<li>{escape(text)}</li>" for text in entry.options)
    boxes = "".join(f"<span>{escape(text)}</span>" for text in entry.boxes)
    parts = [
        f'<p><span class="stem">{escape(entry.stem)}</span>{task}</p>',
        f'<ol type="a">{options}</ol>' if options else "",
        f'<p class="boxes">{boxes}</p>' if boxes else "",
        '<div class="line"></div>' * entry.lines,
        f'<p class="right">{escape(entry.answer)}</p>' if entry.answer else "",
        *(f'<p class="note"><span>{label}</span> {escape(text)}</p>' for label, text in entry.notes),
    ]
    own = ' dir="auto"' if entry.lang is around is ENGLISH else attributes(entry.lang, around)
    return f"<li{own}>{''.join(parts)}</li>\n"
