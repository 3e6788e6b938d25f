"""How English marks captions, sources, exercises, notices and pointers, which state nothing to ask about."""

import regex

from .words import FUNCTION_WORDS, MONTHS

EXHIBIT = r"(?:Fig(?:ure)?s?\.?|Tables?|Plate|Photo(?:graph)?|Image|Illustration|Exhibit|Chart|Diagram|Map)"
NUMBER = r"[A-Z]?\d+(?:[.-]\d+)*[a-z]?"
CAPTION = regex.compile(
    rf"(?i:{EXHIBIT})\s*{NUMBER}(?:[:.]|\s[-–—|])?\s+[\p{{Lu}}(]|(?i:{EXHIBIT}|Source|Credit|Caption):"
)
BACK_MATTER = regex.compile(
    r"""(?ix) (?:select(?:ed)?\s)? bibliography
    | (?:works|literature|sources)\s(?:cited|consulted) | (?:further|suggested|recommended)\sreadings?
    | (?:external|related|useful)\s(?:links|articles|posts|pages) | see\salso | links?\sto\slearning
    | (?:foot|end)notes | acknowledge?ments? | (?:image|photo)\scredits | about\sthe\sauthors?
    | author\scontributions | competing\sinterests | data\savailability | table\sof\scontents"""
)
REFERENCES = regex.compile(r"(?i)(?:notes and )?references(?: and .*)?|citations")
ON_REFERENCES = regex.compile(r"\b(?:references?|citations?|cites?)\b|^(?:References|Citations) \p{Ll}")
MAY_BE_SOURCES = regex.compile(
    r"(?i)(?:\w+ )?(?:sources|resources)|notes|readings?|literature|links|learn more"
)
EXERCISES = regex.compile(
    r"""(?ix) (?:review|practice|discussion|study|self.check|critical\sthinking|conceptual|end.of.\w+|chapter
    |multiple.choice|\w+\sconnection) \s (?:questions?|problems|exercises)
    | (?:check|test)\syour(?:self|\s\w+)
    | problems\s(?:and|&)\sexercises | answer\skey | true\sor\sfalse\??"""
)
MAY_BE_EXERCISES = regex.compile(
    r"(?i)(?:exercises?|problems?|questions|quiz|homework|practice|activit(?:y|ies)|try it)(?: [\d.]+)?"
)
# What a pupil is told to do. The second kind of verb also opens statements: "State law forbids it."
TASK = regex.compile(
    r"(?:Explain|Describe|Discuss|Calculate|Summari[sz]e|Prove|Solve|Identify|Determine|True or [Ff]alse)\b"
)
MAY_BE_A_TASK = regex.compile(
    rf"\?|___|(?<=^|[.,]\s)(?i:{TASK.pattern}|(?:find|name|list|give|show|state|write|draw|compare|define)\b)"
)
CITATION = regex.compile(
    r"\b(?:1\d|20)\d\d;\s?\d+(?:\(\d+\))?:\d"  # 2014;12:33
    r"|\(\p{Lu}[^():]{1,40}:\s[^()]{1,60},\s\d{4}\)[\d\s,.p–-]*$"  # (Oslo: Fjord Books, 1998).
    r"|^(?!.*\b\p{Ll}{4}|.*\b(?:was|is|won|met|led)\b)\W*[^,:]+, \p{Lu}[^:]*, \d{4}(?:, pp?\. ?[\d–-]+)?\.$"
)
# What a site, a printer, a funder or a chat assistant says to the reader.
NOTICE = regex.compile(
    r"""(?ix) \b(?:we|(?:this|our)\s(?:web)?site)\s(?:\w+\s)?uses?\scookies
    | \b(?:accept|reject)\sall\scookies
    | \bour\s(?:\w+\s){0,2}(?:newsletter|mailing\slist|(?:privacy|cookie)\spolicy|terms\sof|use\sof\scookies)
    | (?:^|\b(?:page|article|entry|post)\swas\s) last\s(?:edited|updated|modified|reviewed)\b
    | ^(?:please\s)?(?:(?:un)?subscribe\s(?:to\s(?:our|get|receive)|now|today|for)|sign\sup\s(?:for|now|today)
      |follow\sus|share\s(?:this|on)|click\shere|skip\sto|back\sto\stop|sent\sfrom\smy
      |(?:watch|visit|view|check\sout|click\sthrough)\sth(?:is|ese))\b
    | ^(?:visit|browse|explore|watch|read|view|review|listen\sto|check\sout|take\sa\slook)\s(?!of\b).*
      \b(?:to\s(?:learn|understand|read|examine|explore|hear|find\sout|see(?!\s(?:if|whether)\b))
      |web\s?site|full\stext|for\s(?:more|access))\b
    | ^(?:read\smore|related|see\salso|tags|advertisement|sponsored)(?::|$) | \bpage\s\d+\sof\s\d+\b
    | ^(?:printed|posted)\s(?:and\sbound\s)?(?:in|by|on)\s(?:[^,]|,\s\d)*$
    | \b(?:work|study|research)\s(?:was|is)\s(?:\w+\s){0,2}(?:supported|funded)\s.*\b(?:grants?|award)\b
    | ^this\s(?:work|study|research)\s(?:was|is)\s(?:\w+\s){0,2}(?:supported|funded)\b
    | ^(?:sure|certainly|of\scourse|absolutely|great\squestion)(?:!|,\s(?:here|I)\b)
    | ^here(?:\sis|\sare|['’]s)\s.*:$ | \byou\sprovided\b
    | ^(?:let\sme\sknow|(?:I\s)?hope\sth(?:is|at)\shelps|feel\sfree\sto|as\san\sAI)\b"""
)
# Beside a block of code, these speak of that code.
ABOUT_CODE = regex.compile(
    r"""(?ix) \b(?:the|this|these|that|our)\s(?:\w+\s)?(?:script|snippet|code|program|example|listing|loop
      |array|list|function|variable|output|result|call|line|query|command|expression|statement)s?\b
    | \b(?:above|below|following|here|prints?|outputs?|evaluates\sto)\b | ^(?:this|it|that|these)\b
    | (?<![\w'’.-]) (?-i:[b-z]) (?![\w'’.-])"""
)
# What announces false claims, and what takes back the claim or claims before it.
_FALSEHOODS = r"(?:myths|misconceptions|(?:false|mistaken)\s(?:claims|beliefs|ideas|statements))"
ANNOUNCES_MYTHS = regex.compile(rf"(?i)\b{_FALSEHOODS}\b.*:$|^here\sare\b.*\b{_FALSEHOODS}\b")
REFUTES = regex.compile(
    rf"""(?ix) ^(?:(?:but|yet|however|in\sfact),?\s)? (?:
      (?P<all> (?:none|neither)\sof\sth(?:ese|ose|em|is)\s(?:\w+\s)?(?:is|are|was|were)\s(?:true|correct)
        | (?:all\s(?:of\s)?)?th[eo]se\s(?:\w+\s)?are\s(?:all\s)?(?:false|untrue|not\strue|{_FALSEHOODS}))
      | (?:this|that|it)(?:\s(?:claim|belief|idea))?(?:\sis|['’]s|\swas)\s(?:\w+ly\s|just\s)?
        (?:false|untrue|not\strue|a\s(?:\w+\s)?(?:myth|misconception))
    )(?:[,;:.!]|$)"""
)
REFERENCE = regex.compile(
    r"\[\d+\]\s|(?:\d+\.\s+|[-*]\s+)?\p{Lu}[\w'’-]+,\s(?:\p{Lu}\.\s?)++(?:\(?\d{4}|&|,\s(?:&|\p{Lu}))"
)
NO_STATEMENT = regex.compile(
    rf"""(?x) :// | \bwww\. | \bdoi: | \bISBN\b | \bpp\.\s?\d | © | \b(?i:all\ rights\ reserved|CC\ BY)\b
    | ^{EXHIBIT}\s*(?:{NUMBER}|above|below) | \?[\s"”’'\])(]*$
    | \bthis\s(?:chapter|section|book|lesson|video|module|link|website|animation)\b"""
)
SEE_EXHIBIT = regex.compile(rf"\s?\((?:[Ss]ee\s)?{EXHIBIT}\s{NUMBER}\)")
POINTER = regex.compile(
    rf"""(?x) \s?\(\s*(?:[Ss]ee\s|{EXHIBIT}\s|[Cc]redit\b)[^()]*\)
    | \s?\[(?:[\d,\s–-]+|[a-z]|note\s\d+|citation\sneeded)\]
    | \s?\(\p{{Lu}}[^()]{{1,60}}(?:,|al\.)\s\d{{4}}[a-z]?\)
    | \b(?:{EXHIBIT}|Chapter|Section|Equation|Example|Appendix|[Pp]age)\s(?:{NUMBER}|above|below)\b"""
)
# What is left before a sentence when a line break is lost: a heading, or a section's or footnote's number.
RUN_IN_HEADING = regex.compile(
    r"(?:\d+(?:\.\d+)*\s)?(?:\p{Lu}[\w'’-]+:?\s(?:(?:of|and|the|in)\s)*){1,8}"
    r"(?=(?:The(?:re|se)?|This|In|When|If|It|An|As|At|Although|Most|Many|Some|All|Each|For|Because)\s\p{Ll})"
    rf"|\d+(?:\.\d+)*\s(?!(?i:{'|'.join(sorted(MONTHS))})\b)(?=\p{{Lu}}\p{{Ll}})"
)


def run_in_heading(sentence: str) -> str:
    """As in "Activation Energy There is a barrier"."""
    heading = RUN_IN_HEADING.match(sentence)
    return heading[0] if heading and sentence.split()[0].lower() not in FUNCTION_WORDS else ""
