"""Where a formula begins and ends, since "6.02" is no answer where the text says "6.02 × 10²³"."""

import regex

_TERM = r"−?(?:[\w\p{N}⁺⁻^/√]|\.(?=\d)|,(?=\d{3})|\([^()\n]{1,80}\))++"
_FORMULA = regex.compile(
    rf"(?<![\w.])(?:\d+ \d+[/⁄]\d+|{_TERM}(?: ?[×⋅÷±] ?{_TERM}| [+−] {_TERM})+|(?=\S*[\^√]){_TERM})"
)
_SIGN = regex.compile(r"[/⁄×⋅÷±+−^√]")
_NEAR = 120  # characters


def whole_formula(text: str, start: int, end: int) -> tuple[int, int]:
    """A span, with the rest of any formula that it cuts. Each side of an equation is one."""
    near = max(start - _NEAR, 0), end + _NEAR
    for formula in _FORMULA.finditer(text, *near) if _SIGN.search(text, *near) else ():
        if formula.start() < end and start < formula.end():
            start, end = min(start, formula.start()), max(end, formula.end())
    return start, end
