"""What stands in a text where a reader left something out, so that nothing is asked of its surroundings."""

import regex

BLANK = "_____"
FORMULA = "[formula]"  # one that has no faithful form on a line
CODE = "[code]"  # a block of its own

_SIGN = r"(?:\\[A-Za-z]|[\^_={])"  # that brackets or dollars hold mathematics, and no note or price
_IN_PARAGRAPH = r"(?:(?!\n[ \t]*\n).){1,2000}?"
LATEX = regex.compile(
    rf"""(?sx) (?<![\\$]) \$\$ (?!\$|\s*(?:and|or|to)\b|[,.)]) (?P<tex>{_IN_PARAGRAPH}) \$\$
    | \\\( (?=(?:(?!\\\)).){{0,2000}}?{_SIGN} | [^\s\\]{{1,3}}\\\)) (?P<tex>{_IN_PARAGRAPH}) \\\)
    | \\\[ (?=(?:(?!\\\]).){{0,2000}}?{_SIGN}) (?P<tex>{_IN_PARAGRAPH}) \\\]
    | \\begin\{{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}}
      (?P<tex>{_IN_PARAGRAPH}) \\end\{{(?P=name)\}}
    | \$ (?:[({{][A-Z_]{{2,}}+[)}}] | [A-Z_]{{3,}}+(?!\$)) (*SKIP)(*FAIL)  # a shell's variable
    | (?<![\\$]) \$ (?=[^$\n]{{0,200}}?(?:\\[A-Za-z]|\^)) (?!\d[\d.,]*\s+\p{{L}}{{2}})
      (?P<tex>(?:\\.|[^$\\\n]|\n(?![ \t]*\n)){{1,500}}+) \$
    | (?<![\\$\d]) \$ (?![^$\n]{{0,200}}\s(?:\p{{Ll}}{{2,}}|\|)\s)
      (?P<tex>[^\s$,;)](?:[^$\n]{{0,200}}[^\s$\\(/=+–-])?) \$ (?![\d{{(]|\w\w\w)"""
)
