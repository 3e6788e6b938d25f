"""English phrases that make good answers, and poor ones."""

import regex

ARTICLE = regex.compile(r"(?i)^(?:the|an?) ")
# SQuAD's people chose few definitions, which are what a teacher asks about first.
NAMING = regex.compile(r"(?:called|termed|(?:known|referred to|defined) as)\s+(?:the\s|an?\s)?[\"“]?\Z")
OPENING = regex.compile(r"(?:\A|[.!?]\s+|\n)(?:(?:The|An?)\s)?\Z")
DEFINING = regex.compile(
    r"\s+(?:(?:is|are)\s+(?:defined as|(?:the\s|an?\s)?(?:[\w,-]+\s){1,3}(?:that|(?:by|in) which)\b)"
    r"|refers? to)"
)
VAGUE = regex.compile(
    r"(?i)one|(?:one|lots?|kinds?|types?|sorts?|couple|bit|bunch|members?|parts?|number|amounts?) of .*"
    r"|(?:\w+ )?(?:things?|ways?|times?|days?|people|examples?|reasons?|place|point|fact|case|today|stuff)"
    r"|(?:other|many|several|same|different|certain|few|such|various) .*"
)

CAUSE = regex.compile(r"(?:because(?: of)?|due to|owing to|so that|as a result of) $")

UNFINISHED = regex.compile(r"(?:[-–−×/]|\b(?:than|to|of|and|or|at least|at most))\Z")

# The generator's guesses go before a class, though nothing in the text brought them up.
UNSUITABLE = regex.compile(
    r"(?i)\b(?:penis|vagin|anus|anal\b|rect(?:um|al)|testic|breast|nipple|sex|porn|rap(?:e|ist)|orgasm|semen"
    r"|condom|dildo|vibrator|fuck|shit|piss|bitch|whore|slut|cunt|dick\b|cock\b|puss|ass\b|asshole|bastard|nig+[ae]|negro"
    r"|fag|retard|suicid|prostitut|hitler|nazi|terroris|cocaine|heroin\b)"
)


def indefinite_article(text: str) -> str:
    return (
        "an"
        if regex.match(r"(?i)(?!uni|us[eu]|eu|one\b)[aeiou]|hour|honest|hono|8|1[18](?!\d)", text)
        else "a"
    )
