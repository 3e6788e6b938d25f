"""How a page's CSS shows an element, as far as that changes what the text says."""

from collections import defaultdict

import regex
from bs4 import Tag

_NO_RULES = regex.compile(r"(?s)/\*.*?\*/|@[^{};]*+(?P<rules>\{(?:[^{}]++|(?&rules))*+\})")
_RULE = regex.compile(r"(?<![^{}])([^{}]++)\{([^{}]*+)\}")
_SIMPLE = regex.compile(r"\w*[.#][\w-]+")
_SHOWN = regex.compile(r"(?i)(?:display|visibility)\s*:\s*+(?!none|hidden)")
_UNSEEN = regex.compile(
    r"(?i)(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all|text-decoration[^;]*line-through)"
)
_RAISED = regex.compile(
    r"(?is)vertical-align\s*:\s*super"
    r"|^(?=.*font-size).*vertical-align\s*:\s*(?:\S*top|[0.]*[1-9])"
)
_LOWERED = regex.compile(r"(?is)vertical-align\s*:\s*sub|^(?=.*font-size).*vertical-align\s*:\s*-")
_LEVELS = {"sup": 1, "superscript": 1, "sub": -1, "subscript": -1}
_SCRIPT_CHARS = 8  # longer text is shifted for its looks


class Styles:
    """An element's own style, and the sheet's rules for one class or id."""

    def __init__(self, sheet: str) -> None:
        self._rules: defaultdict[str, str] = defaultdict(str)
        # A tab is hidden by one rule, and shown by another or on a screen of another size.
        shown = {
            name
            for selectors, style in _RULE.findall(sheet)
            if _SHOWN.search(style)
            for name in regex.findall(r"[.#][\w-]+", selectors)
        }
        for selectors, style in _RULE.findall(_NO_RULES.sub("", sheet)):
            for selector in filter(_SIMPLE.fullmatch, map(str.strip, selectors.split(","))):
                if not (regex.sub(r"^\w*", "", selector) in shown and _UNSEEN.search(style)):
                    self._rules[selector] += f"{style};"

    def hides(self, tag: Tag) -> bool:
        """Struck-out text counts as hidden."""
        return bool(_UNSEEN.search(self._of(tag)))

    def level(self, tag: Tag) -> int:
        """1 if it is raised, -1 if it is lowered."""
        if tag.name not in ("span", "small", "font", "i", "em") or len(tag.string or "") > _SCRIPT_CHARS:
            return _LEVELS.get(tag.name, 0)
        style, named = self._of(tag), (_LEVELS.get(name, 0) for name in tag.get_attribute_list("class"))
        return bool(_RAISED.search(style)) - bool(_LOWERED.search(style)) or next(filter(None, named), 0)

    def _of(self, tag: Tag) -> str:
        names = [*(f".{name}" for name in tag.get_attribute_list("class")), f"#{tag.get('id')}"]
        rules = (self._rules.get(key, "") for name in names for key in (name, tag.name + name))
        return "".join(rules) + str(tag.get("style", ""))
