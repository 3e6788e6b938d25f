"""English word lists, and rough stems."""

import gzip
import re
from functools import cache
from importlib.resources import files

from spacy.lang.en.stop_words import STOP_WORDS


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


MULTIPLIERS = _set("dozen hundred thousand million billion trillion")
CARDINALS = MULTIPLIERS | _set(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
NUMBER_WORDS = CARDINALS | _set(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth "
    "seventieth eightieth ninetieth hundredth thousandth millionth half quarter thirds quarters fourths "
    "fifths tenths twice thrice dozens hundreds thousands millions billions trillions "
    "twenties thirties forties fifties sixties seventies eighties nineties"
)
MONTHS = _set("january february march april may june july august september october november december")
# In the singular. Abbreviations need no list: a number's neighbour is a unit if it is no English word.
UNITS = _set(
    "millisecond second minute hour day week month year decade century millennium percent cent degree "
    "inch foot yard mile meter metre kilometer kilometre centimeter centimetre millimeter millimetre acre "
    "hectare gram kilogram milligram microgram kilo ounce pound ton tonne liter litre milliliter millilitre "
    "gallon pint quart cup teaspoon tablespoon barrel watt kilowatt megawatt volt amp ampere ohm joule "
    "calorie newton pascal kelvin hertz mole knot bit byte kilobyte megabyte gigabyte terabyte dollar euro "
    "yen yuan rupee franc peso square cubic mph rpm psi bar min sec mil gal cal"
)
# A number after one of these says which, so "season two" is no fact of "two teams in season one".
NUMBERED = _set(
    "season episode chapter page volume verse section article figure phase stage step level grade round "
    "room version type top spring summer autumn fall winter"
)
# Lower-case words that stand inside names: Bank of England, Vasco da Gama.
PARTICLES = _set("of the de del della da di du la le van von der den bin ibn al el y upon &")
# A dot after these does not end a sentence.
ABBREVIATIONS = _set(
    "mr mrs ms dr st mt ft jr sr prof gen gov sen rev lt col capt sgt no op fig vol vs inc co"
)
# Nor does a dot after these, before a number or a lower-case word.
BEFORE_NUMBERS = _set("approx ca cf ch eq fig figs pp vol")
FUNCTION_WORDS = frozenset(STOP_WORDS) - NUMBER_WORDS
# Words whose capital, at the start of a question, says nothing.
OPENERS = FUNCTION_WORDS | _set(
    "describe explain list define identify compare contrast state tell summarize summarise discuss outline "
    "find calculate consider suppose imagine choose select complete fill given based compared prior despite "
    "mention like unlike near inside outside aside apart instead true today long later early"
)
AUXILIARIES = frozenset({"is", "are", "was", "were", "has", "have", "had"})
MINOR_WORDS = frozenset(
    {"a", "an", "the", "and", "or", "of", "in", "on", "to", "for", "with", "at", "by", "from"}
)
BEFORE_PRONOUN_ONE = frozenset(
    {"which", "no", "any", "each", "do", "does", "can", "might", "would", "should", "name", "give", "list"}
)
ONLY_INSIDE_NAMES = frozenset({"I", "The", "Who", "What", "Which"})  # World War I, Doctor Who
NEVER_NAMES = FUNCTION_WORDS - {"us", "may", "will", "who", "it", "i", "a", "the"}
CONTRACTION = re.compile(r"\w+n't|(?:i|you|we|they|he|she|it|wh\w+|how|there)'(?:m|re|ve|d|ll)")
_PREFIXES = _set(
    "anti bi bio co de electro endo exo extra geo hetero homo hydro hyper hypo inter intra iso macro micro "
    "mis mono multi neuro non over photo poly post pre re semi sub super thermo trans tri un under"
)
_ENDINGS = _set("e ed ing ion ation ic y ly o oe ive ment")
_NAME_ENDINGS = _set("ist ism ian an n ic")
_IRREGULAR = {"feet": "foot", "inches": "inch", "millennia": "millennium", "%": "percent"}


@cache
def _dictionary() -> frozenset[str]:
    data = files(__package__).joinpath("data/words.txt.gz").read_bytes()
    return frozenset(gzip.decompress(data).decode().split())


def is_english(word: str) -> bool:
    """Whether a lower-case word is ordinary English: "river" and "china" are, "chicago" is not."""
    return word in _dictionary() or word in FUNCTION_WORDS


def is_derived(word: str) -> bool:
    """Whether a word is an English one with a prefix or a rare plural: "bilayer", "fertilizations"."""
    if len(word) > 7 and word.endswith("s") and is_english(singular(word)):
        return True
    rests = (word.removeprefix(prefix) for prefix in _PREFIXES if word.startswith(prefix))
    return any(len(rest) > 3 and is_english(rest) for rest in rests)


def is_proper(word: str) -> bool:
    """Whether a lower-case word is also a well-known name, as "china" is."""
    return word.capitalize() in _dictionary()


def uncapitalized(text: str) -> str:
    """Without a first capital that only starts the phrase, as in "Lack of food"."""
    first = re.match(r"[A-Z][a-z]+\b(?! [A-Z\d])", text)
    is_plain = first and is_english(first[0].lower()) and not is_proper(first[0].lower())
    return text[0].lower() + text[1:] if is_plain else text


def stem(word: str) -> str:
    """What a singular and its plural share, in "retroviruses" and "mitochondria" too."""
    return re.sub(r"(?<=.{4})(?:uses|us|ies|es|s|y|e|um|on|a|i)$", "", word)


def root(word: str) -> str:
    """Cruder than `stem`, for telling whether a text was reworded or made up."""
    return re.sub(r"(?:(?<=.{3})(?:ing|ed|ly|e|y)|(?<=^.[^e]e)d)$", "", word)[:5] if word.isalpha() else word


def bases_of(word: str) -> set[str]:
    """Itself, and what is left without each ending that it may have. "Proton" and "protein" share none."""
    cut = {word.removesuffix(ending) for ending in _ENDINGS}
    return {word, *(base for base in cut if len(base) > 3)}


def name_bases(word: str) -> set[str]:
    """What a name shares with the words made from it: Calvin, Calvinists and Calvinism."""
    cut = {singular(word).removesuffix(ending) for ending in _NAME_ENDINGS}
    return {word, *(base for base in cut if len(base) > 4)}


def singular(word: str) -> str:
    """A rough singular. Both sides of a comparison go through it, so it need not be right."""
    if len(word) < 4 or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
