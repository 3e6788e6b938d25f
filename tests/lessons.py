"""One small lesson in several languages, each with a question on it and the key."""

from typing import NamedTuple


class Lesson(NamedTuple):
    text: str
    question: str
    answer: str
    why: str
    options: tuple[str, ...] = ()


LESSONS = {
    "es": Lesson(
        "Mara Quill construyó la presa de Valdemora en 1931. El valle necesitaba la presa porque el río se "
        "secaba cada verano. Las turbinas de la central mueven 1.500 litros de agua por segundo.",
        "¿Qué construyó Mara Quill en 1931?",
        "la presa",
        "¿Por qué necesitaba el valle una presa?",
        ("el puente", "la escuela", "el molino"),
    ),
    "de": Lesson(
        "Mara Quill baute am 3. Mai 1931 den Damm von Möwenau. Das Tal brauchte den Damm, weil der Fluss "
        "jeden Sommer austrocknete. Die Turbinen im Kraftwerk bewegen 1.500 Liter Wasser pro Sekunde.",
        "Welches Bauwerk errichtete Mara Quill 1931?",
        "den Damm",
        "Warum brauchte das Tal einen Damm?",
        ("die Brücke", "die Schule", "den Turm"),
    ),
    "fr": Lesson(
        "Mara Quill a construit le barrage d'Aubrac en 1931. La vallée avait besoin du barrage parce que la "
        "rivière séchait chaque été. Les turbines de la centrale déplacent 1 500 litres d'eau par seconde.",
        "Qu'a construit Mara Quill en 1931 ?",
        "le barrage",
        "Pourquoi la vallée avait-elle besoin d'un barrage ?",
        ("le pont", "la gare", "le moulin"),
    ),
    "it": Lesson(
        "Mara Quill costruì la diga dell'Aniene nel 1931. La valle aveva bisogno della diga perché il fiume "
        "si seccava ogni estate. Le turbine della centrale muovono 1.500 litri d'acqua al secondo.",
        "Che cosa costruì Mara Quill nel 1931?",
        "la diga",
        "Perché la valle aveva bisogno di una diga?",
        ("il ponte", "la scuola", "il mulino"),
    ),
    "pt": Lesson(
        "Mara Quill construiu a barragem de Valdemora em 1931. O vale precisava da barragem porque o rio "
        "secava todos os verões. As turbinas da central movem 1.500 litros de água por segundo.",
        "O que construiu Mara Quill em 1931?",
        "a barragem",
        "Por que o vale precisava de uma barragem?",
        ("a ponte", "a escola", "o moinho"),
    ),
    "ja": Lesson(
        "マーラ・クイルは1931年に谷にダムを建設した。川が毎年夏に干上がるため、谷にはダムが必要だった。",
        "マーラ・クイルが1931年に建設したものは何ですか？",
        "ダム",
        "なぜ谷にはダムが必要だったのですか？",
    ),
    "ar": Lesson(
        "بنت مارا كويل السد في الوادي عام 1931. احتاج الوادي إلى السد لأن النهر كان يجف كل صيف.",
        "ماذا بنت مارا كويل عام 1931؟",
        "السد",
        "لماذا احتاج الوادي إلى السد؟",
    ),
}
WITH_RULES = ("es", "de", "fr", "it", "pt")


def reply(question, answer, sentence=1):
    return f"E: {sentence}\nQ: {question}\nA: {answer}"
