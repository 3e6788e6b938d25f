"""What an English sentence shows of how it stands in its text, and of how many answers it allows."""

import regex

CONNECTIVE = regex.compile(
    r"(?:(?:However|Thus|Therefore|Also|Moreover|Furthermore|Similarly|Likewise|Finally|Instead|Meanwhile"
    r"|Consequently|Nevertheless|Additionally|Indeed|So|In (?:fact|addition|contrast|general|other words)"
    r"|For (?:example|instance)|As a result|On the other hand),|But|And|Yet)\s"
)
LEANS_BACK = regex.compile(
    r"(?:Then|So|Now|Next|Later|Soon|Or|Others?|Another"
    r"|(?:Both|Some|Each|Most|Many|All|One) (?:is|are|ha\w+))\b"
)
WHOLE = regex.compile(
    r"(?![\d.]+ \p{Lu})(?:\p{Ll}?\p{Lu}|[\d_]).*(?<!\b(?:\p{Lu}|the|an?|of|and|Mrs?|Dr|St|vs|e\.g|i\.e))\."
)

# Where the key is one of several, a bound or denied, another answer may be just as right.
DENIAL = regex.compile(r"(?i)\b(?:not|no|never|cannot|neither|nor|without)\b|n['’]t\b")
OPEN_BEFORE = regex.compile(
    r"(?i)\b(?:such as|includ\w+|for (?:example|instance)|e\.g|examples?)\b[^;]*$"
    r"|(?:\b(?:and|or|like|than|between)|,[\w -]{1,25},) (?:the |an? )?$"
)
BOUND = regex.compile(
    r"(?i)\b(?:than|over|under|above|below|beyond|past|exceed\w*|least|most|up to|before|after|by|until|till"
    r"|since|from|within|as (?:many|much|early|late) as) (?:\w+ ){0,2}$"
)
OPEN_AFTER = regex.compile(r"(?i)(?:, [\w -]{1,25})*,? (?:and|or) | (?:is|are) (?:an? |one )?(?:example|of)")
OPEN_KEY = regex.compile(
    r"(?i)\b(?:and|or|than|over|under|above|below|least|up to|between|several|many|some)\b|,\s\D"
)
# The verb of a statement with one plain clause, which a "not" turns into its opposite.
DENIABLE = regex.compile(
    r"(?!.*\b(?i:some|many|often|sometimes|if|when|that|which|who|how|what|why|where|whether)\b)"
    r"[\w -]+? (is|are|was|were)(?= )"
)
