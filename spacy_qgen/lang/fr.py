"""French."""

import regex

from .base import LanguageRules, any_of
from .phrasebook import Phrasebook

_TEXT = "texte|passage|paragraphe|extrait"


class French(LanguageRules):
    code = "fr"
    request = "Écris en français."
    phrasebook = Phrasebook(
        true="Vrai",
        false="Faux",
        true_or_false="Vrai ou faux ?",
        choose="Choisissez une réponse",
        fill_in="Complétez la phrase",
        questions_on="Questions sur {}",
        name="Nom",
        key="Corrigé",
        key_of_version="Corrigé, version {}",
        answer="Réponse",
        possible_answer="Une réponse possible : {}",
        answers_vary="Réponse libre.",
        also_accept="Accepter aussi",
        why="Pourquoi",
        evidence="Dans le texte",
        in_version_a="Dans la version A",
        page_of="Page {} sur {}",
        highlight="Surligner les réponses",
        covered="Sujets traités",
        not_covered="Sujets non traités",
        quoted="«\u00a0{}\u00a0»",
        colon="\u00a0:",
    )

    articles = frozenset({"le", "la", "les", "l'", "un", "une", "des", "du"})
    elision = regex.compile(r"(?i)(?<!\p{L})(?:[cdjlmnst]|\p{L}*qu)['’]")
    percent = regex.compile(r"\spour ?cent\b")
    inflects_names = False

    question_word = any_of(
        r"(?:\w{1,5} )?(?:qu[ei]?|quoi|quel(?:le)?s?|quand|où|comment|combien|pourquoi|est-ce)"
    )
    instructs = regex.compile(r"(?:Explique|Compare|Définisse|Décrive|Calcule|Cite)z?\b")
    asks_why = regex.compile(rf"Pourquoi\b|{instructs.pattern}")
    asks_to_explain = any_of(
        r"pourquoi|comment|en quoi|de quelle (?:manière|façon)|but|(?:passe|arriv|différ|effet|conséquence"
        r"|cause|raison|objectif|relation|expliqu|compar|résultat|impact)\w*"
    )
    cites_the_text = regex.compile(
        rf"(?i)^(?:selon|d['’]après) le (?:{_TEXT}), "
        rf"|,? (?:selon|d['’]après|mentionnée?s? dans) le (?:{_TEXT})(?= ?\?)"
    )
    about_the_text = any_of(rf"(?:le|du|ce) ({_TEXT})(?! d[eu'’])")
    negative_stem = regex.compile(
        r"(?i)(?<=\b(?:suivante?s|parmi ces)\b.*)(?: pas\b|(?<= )n(?:e |['’]))"
        r"|(?<= )n(?:e |['’])(?=\w+ (?-i:PAS))"
        r"|(?-i: PAS)\b"
    )
    of_the_above = any_of(r"(?:tou(?:te)?s|aucune?) (?:\w+ ){1,3}(?:ci-dessus|précédente?s)")
    either = any_of("ou")

    demonstratives = any_of(
        r"cet|cette|ces|cela|ceci|ici|(?<!-)ce(?! qu| dont)|ce(?:lui|lle|ux|lles)-(?:ci|là)"
    )
    # The "il" of "il y a" and "faut-il" stands for nothing.
    pronouns = any_of(
        r"(?<!(?:y a(?:vait|-t)|faut|agit|pleut|passe-t)-)il(?! y | passé| faut| s['’]agit| existe)"
        r"|ils|elles?|son|sa|ses|leurs?"
    )
    connective = regex.compile(
        r"(?:(?:Cependant|Toutefois|Néanmoins|En (?:outre|effet|revanche)|De plus|Ainsi|Par exemple),"
        r"|Mais|Et)\s"
    )
    denial = any_of("ne|n['’]|ni|jamais|sans|aucune?")
    one_of_several = any_of("et|ou|comme|entre|(?:plus|moins) de|jusqu['’](?:à|en)|depuis|avant|après|dont")
    reason = any_of(
        r"parce qu\w?|car|puisqu\w?|en raison d\w*|à cause d\w*|afin (?:d|qu)\w?|donc|c['’]est pourquoi"
    )
    contrast = any_of(r"(?:tandis|alors) qu\w?|contrairement|en revanche|à l['’]inverse")
    naming = regex.compile(
        r"(?:appel(?:ée?s?|le)|nommée?s?|sous le nom d[e'’])\s*(?:l[ea]\s|les\s|l['’])?(?:«\s?)?\Z"
    )
    defining = regex.compile(r"\s(?:(?:est|sont)\s(?:l[ea]?|les|une?|des|définie?s?)|désigne(?:nt)?)\b")

    exhibits = r"Fig(?:ure|\.)|Tableau|Image|Graphique|Carte|Schéma"
    objectives = any_of(r"^objectifs(?: d['’]apprentissage| pédagogiques)? ?:?$|ser\w+ capables? de ?:?$")
    glossary = any_of("glossaire|lexique|vocabulaire|mots[ -]clés")
    summary = any_of("(?:en )?résumé|l['’]essentiel|à retenir")
    exercises = any_of("exercices|questions de révision")
    back_matter = any_of("bibliographie|(?:notes et )?références|liens externes|voir aussi|articles connexes")

    addresses_the_user = any_of(r"vous|votre|vos|cliquez|appuyez|sélectionnez|utilisez|installez")
    trouble = any_of(r"erreurs?|échou\w+|échec|impossible|ne (?:peut|fonctionne) pas")
    asks_how = any_of("comment")
    complains = any_of(r"pas|plus|sans|jamais|erreurs?|échou\w+|impossible|lente?|plante")

    def often_opens(self, word: str) -> bool:
        return word.endswith(("ment", "ant"))

    def finish(self, draft: str) -> str:
        """With a space before a question mark."""
        return regex.sub(r"(?<=\S)(?<![?!])([?!;:])(?= |$)", r" \1", super().finish(draft))
