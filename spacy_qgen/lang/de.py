"""German."""

import unicodedata
from collections.abc import Iterator

import regex

from . import libraries
from .base import LanguageRules, any_of
from .en.words import is_english, is_proper
from .phrasebook import Phrasebook

_TEXT = "Text|Abschnitt|Absatz|Passage"
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}
_LAST_VOWEL = regex.compile(r"(?:au|[aou])(?=[^aeiou]*(?:e[lnr])?$)")
_NOUN_ENDING = regex.compile(r"\w{3}(?:ung|heit|keit|schaft|tät|tion|ismus|nis|tum|ment|these|logie)$")
_LEAST_PART = 3  # letters, of a compound


class German(LanguageRules):
    code = "de"
    request = "Schreibe auf Deutsch."
    phrasebook = Phrasebook(
        true="Richtig",
        false="Falsch",
        true_or_false="Richtig oder falsch?",
        choose="Eine Antwort wählen",
        fill_in="Die Lücke ausfüllen",
        questions="Fragen",
        questions_on="Fragen zu {}",
        date="Datum",
        key="Lösungen",
        key_of_version="Lösungen, Version {}",
        answer="Antwort",
        possible_answer="Eine mögliche Antwort: {}",
        answers_vary="Individuelle Antworten.",
        also_accept="Auch richtig",
        why="Begründung",
        evidence="Textstelle",
        in_version_a="In Version A",
        question="Frage {}",
        page="Seite {}",
        page_of="Seite {} von {}",
        highlight="Antworten hervorheben",
        covered="Abgefragt",
        not_covered="Nicht abgefragt",
        quoted="„{}“",
    )

    articles = frozenset(
        {"der", "die", "das", "des", "dem", "den", "ein", "eine", "einer", "eines", "einem", "einen"}
    )
    capitalizes_nouns = True
    percent = regex.compile(r"\sProzent\b")
    date_glue = frozenset({"."})
    before_nouns = any_of("(?:welch|k?ein|viel)e[mnrs]?|k?ein")
    ordinal_dot = regex.compile(r"(?<![\d.,:])\d{1,2}\.")

    question_word = any_of(
        r"(?:\w{1,5} )?(?:we[rnm]|wessen|was|wann|warum|weshalb|welche[rsnm]?|wie(?:so|viel\w*)?"
        r"|wo(?:r(?:an|auf|aus|in|über|um|unter)|bei|durch|für|gegen|her|hin|mit|nach|von|vor|zu)?)"
    )
    instructs = regex.compile(r"(?:Erkläre|Erläutere|Beschreibe|Vergleiche|Definiere|Nenne|Berechne)n?\b")
    asks_why = regex.compile(rf"(?:Warum|Weshalb|Wieso)\b|{instructs.pattern}")
    asks_to_explain = any_of(
        r"warum|weshalb|wieso|wozu|wodurch|inwiefern|wie(?! viel| lang| alt| oft| weit| hei[ßs])|würden?"
        r"|\w*(?:passier|geschieht|geschah|untersch|wirkung|folge|ursache|grund|zweck|erklär|vergleich)\w*"
    )
    cites_the_text = regex.compile(rf",? (?:laut|gemäß) (?:de[mr] )?(?:{_TEXT})\b,?")
    about_the_text = any_of(rf"(?:im|de[mnrs]|die(?:se[mnrs])?) ({_TEXT})e?s?(?! de[rs]| von)")
    negative_stem = regex.compile(
        r"(?i)(?<=\bwelche[rs]? (?:der folgenden|dieser)\b.*) (?:nicht\b|(?<= )k(?=ein))|(?-i: NICHT)\b"
    )
    of_the_above = any_of(r"(?:alle|keine[rs]?|beide) (?:\w+ ){0,2}(?:genannten|obigen)")
    either = any_of("oder")

    demonstratives = any_of("dies(?:e[mnrs]?)?|jene[mnrs]?|hier|dort|damals")
    pronouns = any_of("er|sie|ihn|ihm|ihnen|sein(?= \\p{L})|seine[mnrs]?|ihre?[mnrs]?")
    denial = any_of("nicht|kein(?:e[mnrs]?)?|nie(?:mals)?|ohne|weder")
    one_of_several = any_of("und|oder|sowie|wie|zwischen|(?:mehr|weniger) als|über|unter|bis|seit|vor|nach")
    reason = any_of("weil|da|denn|damit|deshalb|daher|deswegen|aufgrund|wegen|sodass|um(?= .* zu )")
    contrast = any_of("im (?:Gegensatz|Unterschied)|anders als|dagegen|hingegen|wohingegen")
    naming = regex.compile(r"(?:sogenannte[mnrs]?|nennt man|heißt|heißen|bezeichnet man als)\s+[„»\"]?\Z")
    defining = regex.compile(r"\s(?:(?:ist|sind)\s(?:der|die|das|eine?)|bezeichne[tn])\b")

    exhibits = r"Abb(?:ildung|\.)|Tab(?:elle|\.)|Bild|Grafik|Karte"
    objectives = any_of(r"^Lernziele:?$")
    glossary = any_of("Glossar|(?:Fach|Schlüssel|Grund)begriffe")
    summary = any_of("Zusammenfassung|Das Wichtigste(?: in Kürze)?")
    exercises = any_of(r"(?:Übungs)?aufgaben|Übungen|(?:Wiederholungs|Kontroll)fragen")
    back_matter = any_of("Literatur(?:verzeichnis)?|Einzelnachweise|Weblinks|Siehe auch|Quellenverzeichnis")

    addresses_the_user = regex.compile(r"(?<=\p{L} )(?:Sie|Ihre?[mnrs]?|du|deine?[mnrs]?)\b")
    trouble = any_of(r"Fehler\w*|fehlgeschlagen|schlägt|(?:kann|können|funktioniert) (?:\w+ ){0,4}nicht")
    asks_how = any_of("wie")
    complains = any_of(r"nicht|kein\w*|ohne|\w*fehl\w*|langsam|hängt|stürzt")

    true_or_false = regex.compile(
        r"(?i)^(?:wahr|richtig) oder falsch[?:.]\s*|\s*\(?(?:wahr|richtig) oder falsch\??\)?$"
    )

    def leans_back(self, statement: str) -> str | None:
        """The verb follows such a word, so the sentence cannot do without it."""
        found = regex.match(
            r"(?:Da(?:bei|durch|her|mit|nach|nn|rauf|von|zu|gegen|für|runter)|Des(?:halb|wegen)|Außerdem|Zudem"
            r"|Jedoch|Allerdings|Dennoch|Trotzdem|Doch|Aber|Und|So|Später|Es|Das(?= \p{Ll}+ (?!\p{Lu})))\b",
            statement,
        )
        return found[0] if found else None

    def truth_of(self, answer: str) -> str | None:
        return "true" if answer.casefold() == "wahr" else super().truth_of(answer)

    def is_word(self, word: str) -> bool:
        is_listed = word.capitalize() in libraries.dictionary(
            self.code
        )  # "Frankreich" is no "frank" and "reich"
        return super().is_word(word) or (not is_listed and any(map(self._is_ordinary, self._heads(word))))

    def often_opens(self, word: str) -> bool:
        return self.is_word(word)

    def is_noun(self, word: str) -> bool:
        """The dictionary has names too. A noun shows by its plural, and a name has none."""
        known, word = libraries.dictionary(self.code), unicodedata.normalize("NFC", word)
        if word not in known:
            return any(self.is_noun(head.capitalize()) for head in self._heads(word))
        lemma, plain = known[word], known[word].lower()
        plurals = [each for each in _plurals(lemma) if known.get(each) in (lemma, word)]
        if self.is_place(plain):
            return False
        if is_proper(plain) and not is_english(plain):
            # "Sophie" and "Baum" are names in English, and have plurals. Only a noun's gets an umlaut.
            return any(not each.startswith(lemma[:-1]) for each in plurals)
        if lemma == plain or _NOUN_ENDING.search(lemma):
            return True
        if len(place := lemma.removesuffix("er")) > 4 and place != lemma and place in known:
            return self.is_noun(place)  # "Salzburger" is as much a name as "Salzburg"
        if word.lower() in known or (is_english(plain) and not is_proper(plain)):
            return True  # made from a verb, as "Leben" is, or borrowed, as "Team" is
        return bool(plurals)

    def forms_of(self, name: str) -> set[str]:
        """With "Mozart" for "Mozarts", and "Warschau" for "Warschauer"."""
        bases = (name.removesuffix(ending) for ending in ("s", "es", "er", "n", "en"))
        return super().forms_of(name) | {base for base in bases if len(base) > 3}

    def _heads(self, word: str) -> Iterator[str]:
        """What may be the last part of a compound, after a first that is an ordinary word."""
        for cut in range(_LEAST_PART, len(word) - _LEAST_PART):
            first = word[:cut].lower()
            if any(map(self._is_ordinary, (first, first.removesuffix("s"), f"{first}en"))):
                yield word[cut:]

    def _is_ordinary(self, part: str) -> bool:
        known = libraries.dictionary(self.code)
        return part in known or (part.capitalize() in known and self.is_noun(part.capitalize()))


def _plurals(lemma: str) -> set[str]:
    """All that it might have, in the dative. The dictionary's lemmas keep the "ß" of the old spelling."""
    stems = {lemma, lemma.replace("ß", "ss"), lemma[:-1], lemma[:-2]}
    stems |= {_LAST_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], stem) for stem in stems}
    return {stem + ending for stem in stems for ending in ("en", "n", "ern", "nen", "sen", "ata")} - {lemma}
