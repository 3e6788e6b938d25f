"""Italian."""

import regex

from .base import any_of
from .phrasebook import Phrasebook
from .romance import WithoutSubjects

_TEXT = "testo|brano|paragrafo|passaggio"


class Italian(WithoutSubjects):
    code = "it"
    request = "Scrivi in italiano."
    phrasebook = Phrasebook(
        true="Vero",
        false="Falso",
        true_or_false="Vero o falso?",
        choose="Scegli una risposta",
        fill_in="Completa la frase",
        questions="Domande",
        questions_on="Domande su {}",
        name="Nome",
        date="Data",
        version="Versione {}",
        key="Soluzioni",
        key_of_version="Soluzioni, versione {}",
        answer="Risposta",
        possible_answer="Una risposta possibile: {}",
        answers_vary="Risposta libera.",
        also_accept="Si accetta anche",
        why="Perché",
        evidence="Nel testo",
        in_version_a="Nella versione A",
        question="domanda {}",
        page="pagina {}",
        page_of="Pagina {} di {}",
        highlight="Evidenzia le risposte",
        covered="Argomenti trattati",
        not_covered="Argomenti non trattati",
        quoted="«{}»",
    )

    articles = frozenset({"il", "lo", "la", "i", "gli", "le", "l'", "un", "uno", "una", "un'"})
    elision = regex.compile(r"(?<!\p{L})(?!O['’])\p{L}{1,6}['’]")
    not_numbers = frozenset({"prima", "secondo"})
    percent = regex.compile(r"\sper ?cento\b")
    date_glue = frozenset({"del"})

    question_word = any_of(r"(?:\w{1,5} )?(?:che|chi|cosa|qual[ei]?|quando|dove|come|quant[oaie]|perché)")
    instructs = regex.compile(r"(?:Spiega|Descrivi|Confronta|Definisci|Calcola|Elenca)\b")
    asks_why = regex.compile(rf"Perché\b|{instructs.pattern}")
    asks_to_explain = any_of(
        r"perché|come|in (?:che|quale) modo|(?:succe[ds]|accad|differ|effett|conseguenz|caus|motiv|ragion"
        r"|scop|relazion|spieg|confront|risultat|impatt)\w*"
    )
    cites_the_text = regex.compile(
        rf"(?i)^secondo il (?:{_TEXT}), |,? (?:secondo il|menzionat[oaie] nel) (?:{_TEXT})(?=\?)"
    )
    about_the_text = any_of(rf"(?:il|[dn]el|dal|questo) ({_TEXT})")
    negative_stem = regex.compile(
        r"(?i)(?<=\bqual[ei] (?:\w+ ){1,2}(?:seguenti|quest[ie])\b.*) non\b|(?-i: NON)\b"
    )
    of_the_above = any_of(r"(?:tutt[ei]|nessun[ao]) (?:\w+ ){1,2}precedenti")
    either = any_of("o|oppure")

    demonstratives = any_of(r"quest(?:[oaie]|['’])|tal[ei](?! da| che)|qui|lì|ciò(?! che)")
    pronouns = any_of("lui|lei|egli|ess[oaie]|loro|su[oae]|suoi")
    connective = regex.compile(
        r"(?:(?:Tuttavia|Inoltre|Quindi|Pertanto|Infatti|(?:Per|Ad) esempio|Così),?|Ma|E)\s"
    )
    denial = any_of("non|né|mai|senza|nessun[ao]?")
    one_of_several = any_of("ed?|o|come|tra|fra|(?:più|meno) di|oltre|fino al?|prima del|dopo il")
    reason = any_of(r"perché|poiché|dato che|a causa d\w+|affinché|al fine di|perciò|quindi|pertanto")
    contrast = any_of(r"mentre|a differenza d\w+|invece|al contrario")
    naming = regex.compile(r"(?:chiama(?:no|t[oaie])?|dett[oaie]|not[oaie] come|nome di)\s+[«“\"]?\Z")
    defining = regex.compile(r"\s(?:(?:è|sono)\s(?:il|l[oae]?|i|gli|un[oa]?|definit[oaie])|consiste)\b")

    exhibits = r"Fig(?:ura|\.)|Tabella|Immagine|Grafico|Mappa"
    objectives = any_of(r"^obiettivi(?: di apprendimento| didattici)?:?$|sar\w+ in grado di:?$")
    glossary = any_of("glossario|vocabolario|parole chiave")
    summary = any_of("riassunto|riepilogo|(?:in )?sintesi")
    exercises = any_of("esercizi|domande di ripasso|verifica")
    back_matter = any_of("bibliografia|collegamenti esterni|voci correlate|altri progetti")

    addresses_the_user = any_of(
        "puoi|tu[oa]|clicca|fa(?:i|re) clic|premi|premere|seleziona(?:re)?|esegui|installa"
    )
    trouble = any_of(r"error[ei]|fallisce|non (?:è possibile|può|funziona|riesce)")
    asks_how = any_of("come")
    complains = any_of(r"non|senza|mai|error[ei]|fallisce|lent[ao]|si blocca")
