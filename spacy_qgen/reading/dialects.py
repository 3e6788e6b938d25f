"""What Obsidian, MkDocs, Docusaurus and pandoc add to Markdown, rewritten as CommonMark or left out."""

from collections import Counter
from collections.abc import Iterator

import regex

from ..text.edits import Edit
from ..text.marks import LATEX
from .formulas.latex import latex_edits
from .incidental import HIDDEN

_FRONT_MATTER = "front matter"
_PAST_CODE = r"""(?: (?m:^)[ \t>]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n (?s:.*?) (?:(?m:^)[ \t>]*(?P=fence)|\Z)
    | (?<!`)(?P<ticks>`++) (?:(?!\n[ \t]*\n)[\s\S]){1,1000}? (?<!`)(?P=ticks)(?!`) ) (*SKIP)(*FAIL)"""
_FORMULAS = regex.compile(f"(?x:{_PAST_CODE})|(?sx:{LATEX.pattern.removeprefix('(?sx)')})")
# The group `text` is kept, inside the tag that another group names.
_ADDITION = regex.compile(
    rf"""(?mx) {_PAST_CODE}
    | (?P<front> \A(?P<rule>---|\+\+\+)[ \t]*\n (?=\S) (?!\p{{Lu}}\w*:[ ].*[.!?]$)
        (?: (?: [\w-]+[ ]?[:=].* | [ \t\#\[-].* )? \n )+? (?P=rule)[ \t]*$ )
    | (?P<hidden> %%(?s:.{{1,5000}}?)%% | \{{(?:--|>>).{{1,1000}}?(?:--|<<)\}} | \{{/\*.{{0,1000}}?\*/\}} )
    | \{{~~[^~\n]*~>(?P<text>[^~\n]*)~~\}} | \{{(?:\+\+|==)(?P<text>.{{1,1000}}?)(?:\+\+|==)\}}
    | !\[\[[^\]\n]+\]\]                                              # an embedded file
    | \[\[ (?![\d\s,.]+[\]|]) (?: [^\[\]|\n]*\\?\| | [^\[\]|\#\n]*/ | \# )?
        (?P<text>[^\[\]|\#\n]+) (?:\#[^\]|\n]*)? \]\]                # a link to a note
    | (?<![=\w]) == (?P<text>[^=\s](?:[^=\n]*[^=\s])?) == (?!=)      # a highlight
    | \^\^ (?P<text>[^^\s][^^\n]*) \^\^ | \+\+ (?P<text>\w+(?:\+\w+)+) \+\+
    | (?P<sup>) (?<=[\w)]) \^ (?P<text>[\w+−-]{{1,6}}) \^ | (?P<sub>) (?<=\w) ~ (?P<text>\w{{1,6}}) ~ (?!~)
    | \[\^[\w-]+\]:? | \^\[[^\[\]\n]*\]                              # a footnote's mark, or its note
    | (?<!\S) \^[a-zA-Z\d-]{{4,}} [ \t]*$                            # the id of a block
    | (?<=^[ \t>]*>[ \t]*) \[![\w-]+\][+-]? (?: (?P<title>) [ \t]+(?P<text>\S.*) )?  # a callout
    | ^[ \t]* (?: :::.* | ///.* | -+8<-+.* | \[TOC\] | \*\[[^\]\n]+\]:.* | (?:\#[^\s\#\d]\S*[ \t]*)+ ) $
    | [ ]?\{{:?[ ]?(?:[.\#][\w-]+|[\w-]+=(?:"[^"\n]*"|[^\s}}]+))(?:[ ][^{{}}\n]*)?\}}  # attributes
    | \{{%[^%\n]*%\}} | \{{\{{<[^{{}}\n]*>\}}\}}                     # a template's tag
    | :(?:material|fontawesome|octicons|simple)-[\w-]+:
    | (?<=^[ \t]*[-*+][ ]) \[[ xX]\][ ]                              # a check box
    | (?P<tab> (?<=^[ \t]*) ===[!+]?(?=[ ]") )"""
)


def formula_edits(source: str) -> Iterator[Edit]:
    """With entities for the signs that Markdown would take for markup."""
    return latex_edits(source, _FORMULAS, lambda line: regex.sub(r"[][*_<>&|^~`{}\\#$]", _entity, line))


def dialect_edits(source: str) -> tuple[list[Edit], Counter[str]]:
    edits, left_out = [], Counter[str]()
    for match in _ADDITION.finditer(source):
        left_out.update(name for key, name in (("front", _FRONT_MATTER), ("hidden", HIDDEN)) if match[key])
        if match["text"] is None:
            edits.append(Edit(*match.span(), "!!! tab" if match["tab"] else " " * _parts_digits(match)))
            continue
        tag = next((name for name in ("sup", "sub") if match[name] is not None), "")
        edits.append(Edit(match.start(), match.start("text"), tag and f"<{tag}>"))
        after = "\n>" if match["title"] is not None else tag and f"</{tag}>"
        edits.append(Edit(match.end("text"), match.end(), after))
    return edits, left_out


def _entity(sign: regex.Match[str]) -> str:
    return f"&#{ord(sign[0])};"


def _parts_digits(match: regex.Match[str]) -> bool:
    around = match.string[match.start() - 1 : match.start()] + match.string[match.end() : match.end() + 1]
    return len(around) == 2 and around.isdecimal()
