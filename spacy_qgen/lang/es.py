"""Spanish."""

import regex

from .base import any_of
from .phrasebook import Phrasebook
from .romance import WithoutSubjects

_TEXT = "texto|pasaje|párrafo|fragmento"


class Spanish(WithoutSubjects):
    code = "es"
    request = "Escribe en español."
    phrasebook = Phrasebook(
        true="Verdadero",
        false="Falso",
        true_or_false="¿Verdadero o falso?",
        choose="Elige una opción",
        fill_in="Completa el espacio",
        quiz="Cuestionario",
        questions="Preguntas",
        questions_on="Preguntas sobre {}",
        name="Nombre",
        date="Fecha",
        version="Versión {}",
        key="Soluciones",
        key_of_version="Soluciones, versión {}",
        answer="Respuesta",
        possible_answer="Una respuesta posible: {}",
        answers_vary="Respuesta libre.",
        also_accept="También se acepta",
        why="Por qué",
        evidence="En el texto",
        in_version_a="En la versión A",
        question="pregunta {}",
        page="página {}",
        page_of="Página {} de {}",
        highlight="Resaltar las respuestas",
        covered="Temas tratados",
        not_covered="Temas sin tratar",
        quoted="«{}»",
    )

    articles = frozenset({"el", "la", "los", "las", "un", "una", "unos", "unas"})
    percent = regex.compile(r"\spor ciento\b")
    date_glue = frozenset({"de", "del"})

    question_word = any_of(
        r"(?:\w{1,5} )?(?:qué|quién(?:es)?|cuán|cuál(?:es)?|cuándo|dónde|cómo|cuánt[oa]s?)"
    )
    instructs = regex.compile(
        r"(?:Expli(?:ca|que)|Describ[ae]|Compar[ae]|Defin[ae]|Calcul[ae]|Indi(?:ca|que))\b"
    )
    asks_why = regex.compile(rf"¿?Por qué\b|{instructs.pattern}")
    asks_to_explain = any_of(
        r"(?:por|para) qué|cómo|de qué (?:manera|forma|modo)|(?:pasa|ocurr|suced|diferenci|efecto"
        r"|consecuencia|causa|motivo|raz[oó]n|propósito|relaci[oó]n|expli[cq]|compar|resultado|impacto)\w*"
    )
    cites_the_text = regex.compile(
        rf"(?i)(?<=^¿?)según el (?:{_TEXT}), |,? (?:según|mencionad[oa]s? en) el (?:{_TEXT})(?=\?)"
    )
    about_the_text = any_of(rf"(?:el|del|este) ({_TEXT})")
    negative_stem = regex.compile(
        r"(?i)(?<=\bcuál(?:es)? de (?:l[ao]s siguientes|est[ao]s)\b.*) no\b|(?-i: NO)\b"
    )
    of_the_above = any_of(r"(?:tod[ao]s|ningun[ao] de|amb[ao]s) l[ao]s (?:\w+ )?anteriores")
    either = any_of("o|u")

    demonstratives = any_of(
        r"(?<!\b(?:al|d?el) )este|est[ao]|est[ao]s|es[eao]|es[ao]s|dich[ao]s? (?!por|que)\w+|aquí|allí|ello"
    )
    pronouns = any_of("él|ella|ell[ao]s|sus?")
    connective = regex.compile(
        r"(?:(?:Sin embargo|No obstante|Además|Asimismo|Por (?:lo )?tanto|Por ejemplo|De hecho|Así),"
        r"|Pero|Y)\s"
    )
    denial = any_of("no|ni|nunca|jamás|sin|tampoco|ningun[ao]|ningún")
    one_of_several = any_of(
        "y|e|o|u|como|entre|(?:más|menos) de|hasta|desde|antes de|después de|incluid[ao]s?"
    )
    reason = any_of(
        "porque|ya que|puesto que|debido a|para que|a fin de|por (?:lo tanto|eso|ello)|a causa de"
    )
    contrast = any_of("mientras que|a diferencia de|en cambio|por el contrario")
    naming = regex.compile(
        r"(?:llam(?:an?|ad[ao]s?)|denomin(?:an?|ad[ao]s?)|conoc\w+ como)\s+(?:[el][la]s?\s)?[«“\"]?\Z"
    )
    defining = regex.compile(r"\s(?:(?:es|son)\s(?:el|la|l[ao]s|una?|un[ao]s)|se\sdefinen?|consisten?)\b")

    exhibits = r"Fig(?:ura|\.)|Tabla|Imagen|Gráfico|Mapa|Cuadro"
    objectives = any_of(
        r"^objetivos(?: de aprendizaje| didácticos)?:?$|(?:serás|será|serán) capa(?:z|ces) de:?$"
    )
    glossary = any_of("glosario|vocabulario|términos clave")
    summary = any_of("resumen|ideas clave")
    exercises = any_of("ejercicios|actividades|preguntas de repaso|autoevaluación")
    back_matter = any_of("bibliografía|referencias(?: bibliográficas)?|enlaces externos|véase también")

    addresses_the_user = any_of("usted|tus?|puedes|pulse|pulsa|haga clic|haz clic|seleccione|ejecute|instale")
    trouble = any_of(r"errore?s?|fall[ao]\w*|no (?:se )?(?:puede|funciona)")
    asks_how = any_of("cómo")
    complains = any_of(r"no|sin|nunca|errore?s?|fall[ao]\w*|lent[ao]|se (?:cuelga|bloquea|cierra)")

    def finish(self, draft: str) -> str:
        text = super().finish(draft)
        if "¿" in text or not text.endswith("?"):
            return text
        return regex.sub(r"(?r)(?<=^|\p{Ll}{3}\. )(?=\w)", "¿", text, count=1)
