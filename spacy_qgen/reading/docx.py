"""Word input. Mammoth takes the text as it reads with its changes accepted, less headers and comments."""

from collections.abc import Iterator
from functools import cache

import mammoth
import regex
from lxml import etree

from ..errors import QGenError
from ..limits import check_length
from ..text.marks import FORMULA
from .archive import Archive, opened, parse
from .document import Document
from .formulas.omml import read_omml
from .prose import APART, Prose
from .symbols import SYMBOLS

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => h2:fresh
p[style-name^='toc '] => nav > p:fresh
p[style-name='Caption'] => figcaption:fresh
p[style-name='Image Caption'] => figcaption:fresh
p[style-name='Bibliography'] => nav > p:fresh
p[style-name='Definition Term'] => dt:fresh
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
highlight[color='bold'] => dfn
"""
_SCRIPT_CHARS = 3  # longer text is shifted for its looks
_UNREAD = "parts that cannot be read"


def read_docx(data: bytes, source: str) -> Document:
    with opened(data, source, "a Word document", ".docx") as archive:
        mended = archive.rewritten(_Mender(archive).mend)
        html = mammoth.convert_to_html(mended, style_map=_STYLES, convert_image=lambda image: [])
    prose = Prose(html.value)
    if not (text := prose.text):
        raise QGenError(f"{source}: the document has no text. If it holds scanned pages, run OCR on them.")
    lost = sum(bool(regex.search(r"w:(?:sym|altChunk|ruby)\b", each.message)) for each in html.messages)
    left_out = {**prose.left_out, _UNREAD: lost}
    return Document(source, text, left_out=left_out, bold=prose.bold(), code=prose.code())


class _Mender:
    """Rewrites what Mammoth would drop or misread as runs that it knows."""

    def __init__(self, archive: Archive) -> None:
        names = [name for name in archive.names if regex.fullmatch(r"word/styles\d*\.xml", name)]
        styles = (each for name in names for each in parse(archive.read(name)).iter("{*}style"))
        self._styles = {_value(style, "styleId"): style for style in styles}
        self._inherited = cache(lambda name: list(self._settings_of_style(name)))

    def mend(self, name: str, root: etree._Element) -> None:
        check_length(sum(len(each.text or "") for each in root.iter("{*}t")))
        word = f"{{{etree.QName(root).namespace}}}"
        for equation in list(root.iter("{*}oMath")):
            _replace(equation, word, read_omml(equation))
        for each in list(root.iter("{*}object", "{*}instrText", "{*}fldSimple")):
            code = "".join([each.text or "", _value(each, "instr"), *each.xpath("*/@ProgID")])
            if regex.match(r"(?i)\s*(?:EQ\s|SYMBOL\s|Equation\.|MathType)", code):
                _replace(each, word, FORMULA)
        etree.strip_tags(root, "{*}oMathPara", "{*}fldSimple", "{*}dir", "{*}bdo")
        for space in root.iter(f"{word}cr", f"{word}ptab"):
            space.tag = f"{word}tab"
        for run in root.iter(f"{word}r"):
            self._mend_run(run, word)

    def _mend_run(self, run: etree._Element, word: str) -> None:
        own = run.find(f"{word}rPr")
        paragraph = next(run.iterancestors(f"{word}p"), run)
        styles = (paragraph.find(f"{word}pPr/{word}pStyle"), run.find(f"{word}rPr/{word}rStyle"))
        inherited = (each for style in styles if style is not None for each in self._inherited(_value(style)))
        settings = {each.tag.removeprefix(word): each for each in (*inherited, *(() if own is None else own))}
        is_symbol = "rFonts" in settings and _value(settings["rFonts"], "ascii") == "Symbol"
        for text in run.iter(f"{word}t") if is_symbol else ():
            text.text = (text.text or "").translate(SYMBOLS)
        switched_on = {name for name, each in settings.items() if _value(each) not in ("0", "false", "off")}
        is_unseen = bool(switched_on & {"vanish", "strike", "dstrike"})
        # Mammoth misses a style's bold. Set as bold, it would turn a table's first row into headings.
        if "b" in switched_on and styles[1] is not None:
            own.insert(0, own.makeelement(f"{word}highlight", {f"{word}val": "bold"}))
        level = _value(settings["vertAlign"]) if "vertAlign" in settings else "baseline"
        shift = _value(settings["position"]) if "position" in settings else ""  # in half points
        if regex.fullmatch(r"-?(?:[4-9]|\d\d)", shift) and len("".join(run.itertext())) <= _SCRIPT_CHARS:
            level = "subscript" if shift[0] == "-" else "superscript"
        if is_unseen or level != "baseline":
            own = etree.SubElement(run, f"{word}rPr") if own is None else own
            own.insert(0, own.makeelement(f"{word}strike", {f"{word}val": str(int(is_unseen))}))
            own.insert(0, own.makeelement(f"{word}vertAlign", {f"{word}val": level}))

    def _settings_of_style(self, name: str) -> Iterator[etree._Element]:
        """Those of the styles that it is based on come first."""
        chain: list[etree._Element] = []
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.insert(0, style)
            name = "".join(map(_value, style.iterfind("{*}basedOn")))
        return (each for style in chain for each in style.iterfind("{*}rPr/{*}*"))


def _value(element: etree._Element, name: str = "val") -> str:
    return element.get(f"{{{etree.QName(element).namespace}}}{name}", "")


def _replace(element: etree._Element, word: str, text: str) -> None:
    element.clear()
    element.tag = f"{word}smartTag"  # Mammoth reads through it, wherever it stands
    etree.SubElement(etree.SubElement(element, f"{word}r"), f"{word}t").text = APART + text + APART
