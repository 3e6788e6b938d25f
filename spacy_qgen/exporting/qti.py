"""QTI 1.2 output, as the package that Canvas imports."""

import hashlib
from collections.abc import Iterable
from html import escape
from typing import TextIO
from xml.etree.ElementTree import Element

from ..errors import QGenError
from ..lang.en import ENGLISH
from ..reading.document import Result
from .archive import write_archive
from .elements import document, element
from .paper import PLAIN, Paper, title_for
from .quiz import Item, items_of
from .quiz_language import in_direction, in_language

_TYPES = {
    "choice": "multiple_choice_question",
    "true_false": "true_false_question",
    "typed": "short_answer_question",
    "essay": "essay_question",
}
_RESPONSE = "response1"
_FEEDBACK = "general_fb"  # Canvas knows general feedback by this name


def write_qti(results: Iterable[Result], out: TextIO, paper: Paper = PLAIN) -> None:
    if out.isatty():
        raise QGenError("A QTI package is a zip file: name one with -o.")
    results = list(results)
    title, items = title_for(results, paper), list(items_of(results))
    # An import overwrites the quiz that had the same identifier, so it follows the content.
    content = ascii((title, [(item.key, item.stem, item.options) for item in items]))
    name = "qgen_" + hashlib.sha256(content.encode()).hexdigest()[:24]
    section = element(
        "section", *(_item(item, f"{name}_{item.number}") for item in items), ident="root_section"
    )
    assessment = element("assessment", section, ident=name, title=title)
    path = f"{name}/{name}.xml"
    files = {
        "imsmanifest.xml": _manifest(name, path),
        path: element("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"),
    }
    write_archive({file: document(root) for file, root in files.items()}, out)


def _manifest(name: str, path: str) -> Element:
    resource = element(
        "resource", element("file", href=path), identifier=name, type="imsqti_xmlv1p2", href=path
    )
    return element(
        "manifest",
        element("metadata", element("schema", "IMS Content"), element("schemaversion", "1.1.3")),
        element("organizations"),
        element("resources", resource),
        identifier=f"{name}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imscp_v1p1",
    )


def _item(item: Item, name: str) -> Element:
    # Canvas writes "True" and "False" itself, so in another language they are two options.
    form = "choice" if item.form == "true_false" and item.lang is not ENGLISH else item.form
    fields = (
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in (("question_type", _TYPES[form]), ("points_possible", "1"))
    )
    response, right = _response(item)
    return element(
        "item",
        element("itemmetadata", element("qtimetadata", *fields)),
        element("presentation", _material(item.stem, item), response),
        _marking(right),
        element("itemfeedback", element("flow_mat", _material(item.feedback, item)), ident=_FEEDBACK),
        ident=name,
        title=item.name,
    )


def _response(item: Item) -> tuple[Element, list[str]]:
    """How the student answers, and the responses that score."""
    if item.form in ("typed", "essay"):
        field = element("render_fib", element("response_label", ident="answer1"))
        response = element("response_str", field, ident=_RESPONSE, rcardinality="Single")
        return response, [text for text, _ in item.options]
    labels, right = [], []
    for place, (text, is_right) in enumerate(item.options, 1):
        name = f"{item.number}{place:03}"
        labels.append(
            element("response_label", _material(item.shown(text), item, is_option=True), ident=name)
        )
        right += [name] * is_right
    choices = element("render_choice", *labels)
    return element("response_lid", choices, ident=_RESPONSE, rcardinality="Single"), right


def _marking(right: list[str]) -> Element:
    score = element("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    feedback = element("displayfeedback", feedbacktype="Response", linkrefid=_FEEDBACK)
    always = element(
        "respcondition", element("conditionvar", element("other")), feedback, **{"continue": "Yes"}
    )
    # One condition each: several tests in one must all hold.
    scoring = (
        element(
            "respcondition",
            element("conditionvar", element("varequal", response, respident=_RESPONSE)),
            element("setvar", "100", action="Set", varname="SCORE"),
            **{"continue": "No"},
        )
        for response in right
    )
    return element("resprocessing", element("outcomes", score), always, *scoring)


def _material(text: str, item: Item, is_option: bool = False) -> Element:
    html = (in_direction if is_option else in_language)(escape(text, quote=False), item.lang)
    return element("material", element("mattext", html, texttype="text/html"))
