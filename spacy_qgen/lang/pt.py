"""Portuguese."""

import regex

from .base import any_of
from .phrasebook import Phrasebook
from .romance import WithoutSubjects

_TEXT = "texto|trecho|parágrafo|excerto"


class Portuguese(WithoutSubjects):
    code = "pt"
    request = "Escreva em português."
    phrasebook = Phrasebook(
        true="Verdadeiro",
        false="Falso",
        true_or_false="Verdadeiro ou falso?",
        choose="Escolha uma opção",
        fill_in="Preencha a lacuna",
        quiz="Questionário",
        questions="Perguntas",
        questions_on="Perguntas sobre {}",
        name="Nome",
        date="Data",
        version="Versão {}",
        key="Soluções",
        key_of_version="Soluções, versão {}",
        answer="Resposta",
        possible_answer="Uma resposta possível: {}",
        answers_vary="Resposta livre.",
        also_accept="Também se aceita",
        why="Explicação",
        evidence="No texto",
        in_version_a="Na versão A",
        question="pergunta {}",
        page="página {}",
        page_of="Página {} de {}",
        highlight="Destacar as respostas",
        covered="Temas abordados",
        not_covered="Temas não abordados",
    )

    articles = frozenset({"o", "a", "os", "as", "um", "uma", "uns", "umas"})
    not_numbers = frozenset({"segundo"})
    percent = regex.compile(r"\spor cento\b")
    date_glue = frozenset({"de"})

    question_word = any_of(r"(?:\w{1,5} )?(?:que|quem|qua(?:l|is)|quando|onde|como|quant[oa]s?|porque)")
    instructs = regex.compile(r"(?:Expli(?:ca|que)|Descrev[ae]|Compar[ae]|Defin[ae]|Calcul[ae]|Indique)\b")
    asks_why = regex.compile(rf"Por ?que\b|{instructs.pattern}")
    asks_to_explain = any_of(
        r"(?:por ?|para )qu[eê]|como|de que (?:maneira|forma|modo)|(?:acontec|ocorr|difer|efeito|consequência"
        r"|causa|motivo|raz[ãõ]|propósito|objetivo|relaç|expli[cq]|compar|resultado|impacto)\w*"
    )
    cites_the_text = regex.compile(
        rf"(?i)^(?:segundo|de acordo com) o (?:{_TEXT}), "
        rf"|,? (?:segundo o|de acordo com o|mencionad[oa]s? no) (?:{_TEXT})(?=\?)"
    )
    about_the_text = any_of(rf"(?:[nd]?o|[nd]?este) ({_TEXT})")
    negative_stem = regex.compile(
        r"(?i)(?<=\bqua(?:l|is) d(?:[ao]s seguintes|est[ae]s)\b.*) não\b|(?-i: NÃO)\b"
    )
    of_the_above = any_of(r"(?:tod[ao]s |nenhuma? d)[ao]s (?:\w+ )?anteriores")
    either = any_of("ou")

    demonstratives = any_of(r"[nd]?(?:es[st][ae]s?|is[st]o)|aqui|ali")
    pronouns = any_of("d?el[ae]s?|seus?|suas?")
    connective = regex.compile(
        r"(?:(?:No entanto|Entretanto|Contudo|Porém|Além disso|Portanto|Por exemplo|Assim),|Mas|E)\s"
    )
    denial = any_of("não|nem|nunca|jamais|sem|nenhuma?")
    one_of_several = any_of("e|ou|como|entre|(?:mais|menos) de|até|desde|antes de|depois de|incluindo")
    reason = any_of("porque|pois|já que|uma vez que|devido à?a?o?s?|para que|a fim de|portanto|por isso")
    contrast = any_of("enquanto|ao contrário|por outro lado|diferentemente")
    naming = regex.compile(
        r"(?:chamad[ao]s?(?: de)?|denominad[ao]s?|conhecid[ao]s? como)\s+(?:[ao]s?\s)?[«“\"]?\Z"
    )
    defining = regex.compile(r"\s(?:(?:é|são)\s(?:[ao]s?|uma?|uns|umas|definid[ao]s?)|consistem?)\b")

    exhibits = r"Fig(?:ura|\.)|Tabela|Imagem|Gráfico|Mapa|Quadro"
    objectives = any_of(r"^objec?tivos(?: de aprendizagem)?:?$|ser(?:á|ás|ão) capaz(?:es)? de:?$")
    glossary = any_of("glossário|vocabulário|termos-chave")
    summary = any_of("resumo|síntese")
    exercises = any_of("exercícios|ac?tividades|questões de revisão")
    back_matter = any_of(
        "bibliografia|referências(?: bibliográficas)?|(?:ligações|links) extern[ao]s|ver também"
    )

    addresses_the_user = any_of("você|clique|pressione|selecione|execute|instale|use")
    trouble = any_of(r"erros?|falh\w+|não (?:é possível|pode|funciona)")
    asks_how = any_of("como")
    complains = any_of(r"não|sem|nunca|erros?|falh\w+|lent[ao]|trava\w*")
