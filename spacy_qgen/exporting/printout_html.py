"""A sheet or key as one HTML file to print."""

from html import escape
from importlib.resources import files
from typing import TextIO

from .html import HEAD
from .printout import Entry, Printout


def write_html(printout: Printout, out: TextIO) -> None:
    style = files(__package__).joinpath("printout.css").read_text(encoding="utf-8")
    # On every page, since pages of two versions get mixed. It holds none of the user's text.
    style += f'@page {{ @bottom-left {{ content: "{printout.subtitle}"; }} }}'
    subtitle = f'<p class="subtitle">{escape(printout.subtitle)}</p>' if printout.subtitle else ""
    fields = "".join(f"<span>{escape(name)}</span>" for name in printout.fields)
    out.write(HEAD.format(title=escape(printout.name), style=style))
    out.write(f'<body>\n<header><h1 dir="auto">{escape(printout.title)}</h1>{subtitle}</header>\n')
    out.write(f'<p class="fields">{fields}</p>\n' if fields else "")
    out.write(f'<ol class="entries">\n{"".join(map(_entry, printout.entries))}</ol>\n</body>\n</html>\n')


def _entry(entry: Entry) -> str:
    task = f' <span class="task">{escape(entry.task)}</span>' if entry.task else ""
    options = "".join(f"<li>{escape(text)}</li>" for text in entry.options)
    boxes = "".join(f"<span>{escape(text)}</span>" for text in entry.boxes)
    parts = [
        f'<p><span class="stem">{escape(entry.stem)}</span>{task}</p>',
        f'<ol type="a">{options}</ol>' if options else "",
        f'<p class="boxes">{boxes}</p>' if boxes else "",
        '<div class="line"></div>' * entry.lines,
        f'<p class="right">{escape(entry.answer)}</p>' if entry.answer else "",
        *(f'<p class="note"><span>{label}:</span> {escape(text)}</p>' for label, text in entry.notes),
    ]
    return f'<li dir="auto">{"".join(parts)}</li>\n'
