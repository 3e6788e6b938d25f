"""Building XML, for Moodle and QTI."""

from xml.etree.ElementTree import Element, indent, tostring


def element(tag: str, *content: Element | str, **attributes: str) -> Element:
    """With one text, or with children."""
    node = Element(tag, attributes)
    for part in content:
        if isinstance(part, str):
            node.text = part
        else:
            node.append(part)
    return node


def document(root: Element) -> str:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
