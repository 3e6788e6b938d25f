"""Other numbers, written as a given one is."""

import random
from collections.abc import Iterator

import regex

_WORDS = (
    "two three four five six seven eight nine ten eleven twelve",
    "thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
    "twenty thirty forty fifty sixty seventy eighty ninety",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
    "January February March April May June July August September October November December",
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
)
_SERIES = {word.lower(): series.lower().split() for series in _WORDS for word in series.split()}
_SERIES["one"] = []
_NUMBER = regex.compile(
    r"(?<![\p{L}\d.]|\p{L}-)(\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.(\d{1,6}))?(st|nd|rd|th|s)?(?!\d)"
)
_YEAR = regex.compile(r"(?<![\d,.$£€])(?:1\d|20)\d\d(?![\d%]|[,.]\d|\s\p{Ll})")
_MONTH = regex.compile("|".join(_WORDS[4].split()))
_STEPS = range(-5, 6)


def is_amount(text: str) -> bool:
    """Whether a number is the point of it, as it is not in "Apollo 11"."""
    words = text.split()
    is_named = len(words) > 1 and words[0].istitle() and words[0].lower() not in _SERIES
    return not is_named and any(_NUMBER.search(word) or _head(word) in _SERIES for word in words[:3])


def other_amounts(text: str, rng: random.Random) -> list[str]:
    """Evenly spaced. The true one falls anywhere among the first three, or the middle would be a tell."""
    below = rng.randrange(4)
    nearest = [step for step in range(-below, 4 - below) if step]
    steps = [*nearest, *sorted(set(_STEPS) - {0, *nearest}, key=abs)]
    return list(_in_digits(text, steps, rng) if _NUMBER.search(text) else _in_words(text, steps))


def _head(word: str) -> str:
    return word.lower().partition("-")[0]


def _in_words(text: str, steps: list[int]) -> Iterator[str]:
    word, *others = (each for each in regex.finditer(r"[^\s-]+", text) if each[0].lower() in _SERIES)
    own, series = word[0].lower(), _SERIES[word[0].lower()]
    if others or own == "one":
        return  # a range's other end, or the noun, would have to change too
    place = series.index(own)
    for other in (series[place + step] for step in steps if 0 <= place + step < len(series)):
        yield text[: word.start()] + (other.title() if word[0].istitle() else other) + text[word.end() :]


def _in_digits(text: str, steps: list[int], rng: random.Random) -> Iterator[str]:
    if _YEAR.search(text) and not regex.search(r"\d[-–/]\d\d?\b", text):
        gap = 10 if regex.search(r"0'?s\b", text) else rng.randint(2, 7)
        latest = max(2020, *map(int, _YEAR.findall(text)))
        years = (_shifted(text, step * gap) for step in steps)
        yield from (
            each for each in years if max(map(int, _YEAR.findall(each)), default=latest + 1) <= latest
        )
        return
    number, *others = _NUMBER.finditer(text)
    if others:
        return  # a range, a score or a time: its parts depend on each other
    whole, decimals, ending = number[1], number[2] or "", number[3] or ""
    value = int(whole.replace(",", "") + decimals)
    if value == 1 and not (decimals or ending or "%" in text):
        return  # its noun would have to become a plural
    unit = 10 ** (len(str(value)) - len(str(value).rstrip("0"))) if value else 1
    unit //= 2 if value == unit > 1 else 1
    gap = unit * max(round(value / unit * rng.uniform(0.12, 0.22)), 1)
    is_share = regex.search(r"%|per ?cent", text) and value <= 100 * 10 ** len(decimals)
    limit = 100 * 10 ** len(decimals) if is_share else float("inf")
    if is_share:  # with room for three above it
        gap = max(min(gap, (int(limit) - value) // 3), 1 if value < limit else 5)
    if _MONTH.search(text) or regex.search(r"\d\w\w.century", text):
        gap, limit = 1, 28 if _MONTH.search(text) else 21
    lowest = 1 if decimals or ending or is_share else 2
    for other in (value + step * gap for step in steps):
        if lowest <= other <= limit:
            head, tail = divmod(other, 10 ** len(decimals))
            digits = format(head, "," * ("," in whole)) + f".{tail:0{len(decimals)}}" * bool(decimals)
            yield text[: number.start()] + digits + _ending(other, ending) + text[number.end() :]


def _shifted(text: str, years: int) -> str:
    return _YEAR.sub(lambda year: str(int(year[0]) + years), text)


def _ending(value: int, ending: str) -> str:
    if ending in ("", "s"):
        return ending
    return "th" if value % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
