"""What Obsidian, MkDocs, Docusaurus and pandoc add to Markdown, rewritten as CommonMark or left out."""

from collections import Counter
from collections.abc import Iterator

import regex

from ..text.edits import Edit
from ..text.marks import LATEX
from .document import HIDDEN
from .formulas.latex import latex_edits

_PAST_CODE = r"""(?: (?m:^)[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n (?s:.*?) (?:(?m:^)[ \t>]*(?P=fence)|\Z)
    | (?<!`)(?P<ticks>`++) (?:(?!\n[ \t]*\n)[\s\S]){1,1000}? (?<!`)(?P=ticks)(?!`) ) (*SKIP)(*FAIL)"""
_FORMULAS = regex.compile(f"(?x:{_PAST_CODE})|(?sx:{LATEX.pattern.removeprefix('(?sx)')})")
_YAML = r"""\A(?P<rule>---|\+\+\+)[ \t]*\n (?=\S) (?!\p{Lu}\w*:[ ].*[.!?]\n+(?:---|\w[^:\n]*$))
    (?: (?: [\w-]+(?:[ ][\w-]+)?[ ]?[:=].* | [ \t\#\[-].* )? \n )+? (?P=rule)[ \t]*$"""
# Each is a pattern, and what it becomes. Its group `text` stays in the place of "@".
_ADDITIONS = {
    "front_matter": (_YAML, ""),
    "comment": (r"%%(?s:.{1,5000}?)%%(?<!\s%%(?=\w)) | \{(?:--|>>|/\*).{1,1000}?(?:--|<<|\*/)\}", ""),
    "change": (r"\{(?:~~[^~\n]*~>|\+\+|==) (?P<text>.{1,1000}?) (?:~~|\+\+|==)\}", "@"),
    "embedded_file": (r"!\[\[[^\]\n]+\]\]", ""),
    "link_to_a_note": (
        r"""\[\[ (?![\d\s.]+,) (?: [^\[\]|\n]*\| | [^\[\]|\#\n]*\p{Ll}{3}/ | \# )?
        (?P<text>[^\[\]|\n]+?) (?:\#[^\]|\n]+)? \]\]""",
        "@",
    ),
    "highlight": (r"(?<![=\w]) == (?P<text>[^=\s),.](?:[^=\n]*[^=\s(])?) == (?!=)", "@"),
    "underline_or_keys": (r"\^\^ (?P<text>[^^\s][^^\n]*) \^\^ | \+\+ (?P<text>\w+(?:\+\w+)+) \+\+", "@"),
    "raised": (r"\^ (?<=[\w)].) (?P<text>[+−-]?\w{1,6}|\d?[+−-]) \^ (?![\w(])", "<sup>@</sup>"),
    "lowered": (r"~ (?<=\w.) (?P<text>\w{1,6}) ~ (?!~)", "<sub>@</sub>"),
    "footnote": (r"\[\^[\w-]+\]:? | \^\[[^\[\]\n]*\]", ""),
    "block_id": (r"\^ (?<!\S.) [a-zA-Z\d-]{4,} [ \t]*$", ""),
    "callout": (r"\[! (?<=^[ \t>]*>[ \t]*..) [\w-]+\][+-]? (?: [ \t]+(?P<text>\S.*) )?", "@\n>"),
    "line_of_markup": (
        r"""^[ \t]*+ (?: :::.* | ///.* | -+8<-+.* | \[TOC\] | \*\[[^\]\n]+\]:.*
        | (?:\#[^\s\#\d]\S*+[ \t]*)++ ) $""",
        "",
    ),
    "attributes": (
        r"""[ ]?\{ (?::[ ]?)?[ ]? (?: [.\#]\p{L} | (?<=[\])`*]\{[ ]?)[\w-]+= ) [^{}\n]{0,200} \}""",
        "",
    ),
    "template_tag": (r"\{%[^%\n]*%\} | \{\{<[^{}\n]*>\}\}", ""),
    "icon": (r":(?:material|fontawesome|octicons|simple)-[\w-]+:", ""),
    "check_box": (r"\[[ xX]\][ ] (?<=^[ \t]*[-*+][ ]....)", ""),
    "tab": (r"=== (?<=^[ \t]*...) [!+]? (?=[ ]\")", "!!! tab"),
}
_ADDITION = regex.compile(
    "|".join([f"(?mx){_PAST_CODE}", *(f"(?P<{name}>{pattern})" for name, (pattern, _) in _ADDITIONS.items())])
)
_COUNTED = {"front_matter": "front matter", "comment": HIDDEN}


def formula_edits(source: str) -> Iterator[Edit]:
    """With entities for the signs that Markdown would take for markup."""
    return latex_edits(source, _FORMULAS, lambda line: regex.sub(r"[][*_<>&|^~`{}\\#$]", _entity, line))


def dialect_edits(source: str) -> tuple[list[Edit], Counter[str]]:
    edits, left_out = [], Counter[str]()
    for match in _ADDITION.finditer(source):
        name = next(name for name in _ADDITIONS if match[name] is not None)
        before, _, after = _ADDITIONS[name][1].partition("@")
        left_out.update([_COUNTED[name]] if name in _COUNTED else [])
        if match["text"] is None:
            edits.append(Edit(*match.span(), before or " " * _parts_digits(match)))
        else:
            edits.append(Edit(match.start(), match.start("text"), before))
            edits.append(Edit(match.end("text"), match.end(), after))
    return edits, left_out


def _entity(sign: regex.Match[str]) -> str:
    return f"&#{ord(sign[0])};"


def _parts_digits(match: regex.Match[str]) -> bool:
    around = match.string[match.start() - 1 : match.start()] + match.string[match.end() : match.end() + 1]
    return len(around) == 2 and around.isdecimal()


def front_matter(source: str) -> str:
    found = regex.match(f"(?mx){_YAML}", source)
    return found[0] if found else ""
