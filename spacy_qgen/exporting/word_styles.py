"""An empty Word document with the styles of a sheet and key, which a teacher can change in one place."""

from collections.abc import Iterable
from typing import Any, cast

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor
from docx.styles.style import ParagraphStyle

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH

_WIDTH, _INDENT = Cm(17), Cm(0.9)
_GREY = RGBColor(0x55, 0x55, 0x55)
_AFTER_BIDI = ("w:spacing", "w:ind", "w:contextualSpacing", "w:jc", "w:rPr")  # Word insists on the order
_LIST = 100  # an id that the template's own lists leave free
_LEVEL = """<w:lvl w:ilvl="{0}"><w:start w:val="1"/><w:numFmt w:val="{1}"/><w:pStyle w:val="{2}"/>
<w:lvlText w:val="%{3}."/><w:pPr><w:ind w:left="{4}" w:hanging="{5}"/></w:pPr>
<w:rPr><w:b w:val="{6}"/></w:rPr></w:lvl>"""
_RULE = f'<w:pBdr {nsdecls("w")}><w:bottom w:val="single" w:sz="12" w:space="4" w:color="000000"/></w:pBdr>'


def styled_document(lang: LanguageRules) -> Document:
    document = docx.Document()
    _clear_template(document)
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Calibri", Pt(11)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(0), 1.1
    normal.paragraph_format.keep_together = True
    if lang is not ENGLISH:
        set_language(normal.element, [normal.element], lang)
    _add_frame_styles(document)
    _add_question_styles(document)
    return document


def set_language(paragraph: Any, runs: Iterable[Any], lang: LanguageRules) -> None:
    """For spelling and direction, which python-docx has no call for. A style's element serves as both."""
    is_rtl = lang.direction == "rtl"
    bidi = OxmlElement("w:bidi", {qn("w:val"): str(int(is_rtl))})
    paragraph.get_or_add_pPr().insert_element_before(bidi, *_AFTER_BIDI)
    for run in runs:
        own = run.get_or_add_rPr()
        own._set_bool_val("rtl", is_rtl)
        own.append(
            OxmlElement("w:lang", {qn(f"w:{script}"): lang.code for script in ("val", "eastAsia", "bidi")})
        )


def _clear_template(document: Document) -> None:
    """python-docx starts from a file with its own author, dates and preview."""
    properties = document.core_properties._element
    del properties[:]
    relations = document.part.package.rels
    for name in [name for name, each in relations.items() if each.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del relations[name]
    for mode in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")  # or Word opens it in compatibility mode


def _add_frame_styles(document: Document) -> None:
    for name in ("Title", "Subtitle", "Footer"):
        document.styles[name].delete()
    title = _style(document, "Title", size=20, is_bold=True, is_builtin=True)
    title.element.pPr.insert(0, parse_xml(_RULE))
    _style(document, "Subtitle", before=6, is_bold=True, is_builtin=True)
    footer = _style(document, "Footer", size=9, is_builtin=True)
    footer.font.color.rgb = _GREY
    footer.paragraph_format.tab_stops.add_tab_stop(_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    fields = _style(document, "Name Line", before=22).paragraph_format
    fields.space_after = Pt(8)
    for end in (Cm(11), _WIDTH):
        fields.tab_stops.add_tab_stop(end, WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.LINES)


def _add_question_styles(document: Document) -> None:
    _number(document, _style(document, "Question", before=14), _style(document, "Option", before=2))
    boxes, line = _style(document, "Boxes", before=4), _style(document, "Writing Line", before=11)
    boxes.paragraph_format.tab_stops.add_tab_stop(Cm(3.5))
    line.paragraph_format.tab_stops.add_tab_stop(_WIDTH, WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.LINES)
    line.font.color.rgb = RGBColor(0x88, 0x88, 0x88)
    answer = _style(document, "Answer", before=2, is_bold=True)
    for style in (boxes, line, answer, _style(document, "Note", size=9.5, before=1)):
        style.paragraph_format.left_indent = _INDENT
    label = document.styles.add_style("Label", WD_STYLE_TYPE.CHARACTER).font
    label.italic, label.size, label.color.rgb = True, Pt(9.5), _GREY


def _style(
    document: Document,
    name: str,
    size: float | None = None,
    before: float = 0,
    is_bold: bool | None = None,
    is_builtin: bool = False,
) -> ParagraphStyle:
    style = cast(ParagraphStyle, document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, is_builtin))
    style.base_style, style.quick_style = document.styles["Normal"], True
    style.font.size, style.font.bold = Pt(size) if size else None, is_bold
    style.paragraph_format.space_before = Pt(before)
    return style


def _number(document: Document, question: ParagraphStyle, option: ParagraphStyle) -> None:
    """As one list of two levels, which Word numbers anew when a question is taken out."""
    levels = _LEVEL.format(0, "decimal", question.style_id, 1, _INDENT.twips, _INDENT.twips, 1)
    levels += _LEVEL.format(1, "lowerLetter", option.style_id, 2, Cm(1.6).twips, Cm(0.7).twips, 0)
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{_LIST}">{levels}</w:abstractNum>')
    )
    number = numbering.add_num(_LIST).numId
    for level, style in enumerate((question, option)):
        own = style.element.get_or_add_pPr().get_or_add_numPr()
        own.get_or_add_ilvl().val, own.get_or_add_numId().val = level, number
