"""How an English textbook announces its objectives, glossary and summary, and how it defines a term."""

import regex

OBJECTIVES = regex.compile(
    r"""(?ix) \b(?:you|students?|pupils?|learners?|readers?)(?:\swill|\sshould|['’]ll)
      \s(?:be\sable\sto|learn|know|understand)\b[^.]{0,40}$
    | ^(?:(?:learning|lesson|chapter|section|unit|course)\s(?:objective|outcome|goal|target|intention)s
      |objectives):?$"""
)
SURELY_OBJECTIVES = regex.compile(
    r"(?i)\bable to\b|\bhow to:?$|^(?:learning|lesson|chapter|section|unit|course) "
)
GLOSSARY = regex.compile(r"(?i)(?:\w+ )?(?:glossary|vocabulary)|key ?(?:terms|words)|definitions")
SUMMARY = regex.compile(r"(?i)(?:\w+ )?(?:summary|recap)|key (?:points|concepts|ideas|takeaways)")
ENTRY = regex.compile(r"(?P<term>[^:–—]{2,60}?)(?::| [-–—]|—) ?\S")
# What an objective or a topic says of the task, and not of its subject.
TASK_WORDS = frozenset(
    regex.findall(
        r"\w+",
        "explain describe discuss define identify understand compare contrast distinguish "
        "differentiate list summarize analyze evaluate "
        "outline recognize relevance significance importance basic",
    )
)
# After a term that opens its sentence, and after one anywhere.
IS_DEFINED = regex.compile(
    r"\s(?:\([^()]*\)\s)?(?:(?:is|are|was|were)\s(?:the|an?|defined|\w+s\s(?:that|which|with|of))"
    r"|refers?\sto|describes?|means?)\b"
)
IS_GLOSSED = regex.compile(r"(?:,\s|:\s|\s?—\s?|\s\()(?:the|an?|or|also\scalled|meaning)\s")
GLOSSES = regex.compile(r"(?:,\sor\s|\sis\s(?:called\sits|said\sto\s\w+\s(?:an?\s)?))\Z")
LABEL = regex.compile(r"(?i)(?:note|tip|hint|warning|important|remember|example|answer|solution|step)s? ?\d*")
ASKS_FOR_REASONS = regex.compile(r"(?i)\b(?:why|how|explain|compare|contrast|distinguish)\b")
