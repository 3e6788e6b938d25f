"""A sheet or key as a Word document."""

import io
from typing import TextIO
from zipfile import ZipFile

from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from ..errors import QGenError
from ..lang.base import LanguageRules
from ..reading.earlier import MAKER
from .archive import write_archive
from .printout import Entry, Printout
from .word_styles import set_language, styled_document

_PROPERTY_CHARS = 255


def write_word(printout: Printout, out: TextIO) -> None:
    if out.isatty():
        raise QGenError("A Word document is a zip file: name one with -o.")
    document = styled_document(printout.lang)
    properties = document.core_properties
    properties.title = printout.name[:_PROPERTY_CHARS]
    properties.last_modified_by = MAKER  # until the user saves it, and so makes it their own
    document.add_paragraph(printout.title, "Title")
    if printout.subtitle:
        document.add_paragraph(printout.subtitle, "Subtitle")
    if printout.fields:
        document.add_paragraph("  ".join(f"{name} \t" for name in printout.fields), "Name Line")
    for entry in printout.entries:
        _add_entry(document, entry, printout.lang)
    _add_footer(document, printout.subtitle, printout.lang)
    document.save(data := io.BytesIO())
    with ZipFile(data) as package:
        write_archive({name: package.read(name) for name in package.namelist()}, out)


def _add_entry(document: Document, entry: Entry, around: LanguageRules) -> None:
    paragraphs = [document.add_paragraph(entry.stem, "Question")]
    if entry.task:
        paragraphs[0].add_run("  " + entry.task.replace(" ", "\xa0"), "Label")
    paragraphs += (document.add_paragraph(text, "Option") for text in entry.options)
    if entry.boxes:
        paragraphs.append(document.add_paragraph("\t".join(f"☐ {text}" for text in entry.boxes), "Boxes"))
    paragraphs += (document.add_paragraph("\t", "Writing Line") for _ in range(entry.lines))
    if entry.answer:
        paragraphs.append(document.add_paragraph(entry.answer, "Answer"))
    for label, text in entry.notes:
        paragraphs.append(note := document.add_paragraph(style="Note"))
        note.add_run(f"{label} ", "Label")
        note.add_run(text)
    for paragraph in paragraphs[:-1]:  # so that no page ends inside a question
        paragraph.paragraph_format.keep_with_next = True
    for paragraph in paragraphs if entry.lang is not around or around.direction == "rtl" else ():
        set_language(paragraph._p, [run.element for run in paragraph.runs], entry.lang)


def _add_footer(document: Document, subtitle: str, lang: LanguageRules) -> None:
    footer = document.sections[0].footer.paragraphs[0]
    before, between, after = lang.phrasebook.page_of.split("{}")
    for text, field in ((f"{subtitle}\t{before}", "PAGE"), (between, "NUMPAGES")):
        footer.add_run(text)
        number = OxmlElement("w:fldSimple", {qn("w:instr"): field})
        number.append(footer.add_run("1").element)
        footer._p.append(number)  # python-docx has no call for fields
    if after:
        footer.add_run(after)
