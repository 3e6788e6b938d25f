"""The styles of queries, which chunks suit each, and how many of each a set gets."""

import math
from collections.abc import Iterable, Mapping, Sequence

import regex

from ..errors import QGenError
from .chunks import Chunk

STYLES = {"question": 0.35, "how_to": 0.35, "keywords": 0.2, "symptom": 0.1}  # with their default shares
MULTI_HOP, UNANSWERABLE = "multi_hop", "unanswerable"
_ENOUGH = {"how_to": 0.4, "symptom": 0.1}  # the share of suitable chunks at which a style gets its full share

Styles = str | Iterable[str] | Mapping[str, float]


def weights_of(styles: Styles) -> dict[str, float]:
    """From "how-to,keywords", "question=3, symptom=1", a list of such, or a dict."""
    if isinstance(styles, Mapping):
        styles = [f"{name}={weight}" for name, weight in styles.items()]
    weights: dict[str, float] = {}
    for part in filter(str.strip, (styles if isinstance(styles, str) else ",".join(styles)).split(",")):
        typed, *given = regex.split("[=:]", part.strip(), maxsplit=1)
        if (name := name_of(typed)) not in STYLES:
            own = f" For {name}, set its share." * (name in (MULTI_HOP, UNANSWERABLE))
            raise QGenError(f"Unknown style {typed.strip()!r}: choose from {', '.join(STYLES)}.{own}")
        try:
            weights[name] = float(given[0].rstrip("% ")) if given else 1
        except ValueError:
            weights[name] = math.nan
        if not 0 <= weights[name] < math.inf:
            raise QGenError(f"A style's weight is a number from 0, as in {name}=2, and not {given[0]!r}.")
    if not any(weights.values()):
        raise QGenError(f"Name a style with a weight above 0, from {', '.join(STYLES)}.")
    return weights


def name_of(typed: str) -> str:
    name = regex.sub(r"[\s-]+", "_", typed.strip().lower())
    return {"howto": "how_to", "keyword": "keywords"}.get(name, name)


def suits(style: str, chunk: Chunk) -> bool:
    """Nobody asks how to do a history lesson, or complains of one."""
    if style not in _ENOUGH:
        return True
    instructs = "```" in chunk.text or chunk.lang.addresses_the_user.search(chunk.text)
    return bool(instructs and (style == "how_to" or chunk.lang.trouble.search(chunk.text)))


def default_weights(chunks: Sequence[Chunk]) -> dict[str, float]:
    weights = dict(STYLES)
    if (instructing := _share("how_to", chunks)) < _ENOUGH["how_to"] / 2:
        return weights | dict.fromkeys(_ENOUGH, 0.0)
    weights["how_to"] *= min(instructing / _ENOUGH["how_to"], 1)
    weights["symptom"] *= min(_share("symptom", chunks) / _ENOUGH["symptom"], 1)
    return weights


def _share(style: str, chunks: Sequence[Chunk]) -> float:
    return sum(suits(style, chunk) for chunk in chunks) / len(chunks)


def quotas_of(total: int, weights: Mapping[str, float], shares: Mapping[str, float]) -> dict[str, int]:
    """`shares` are of the total, and the `weights` divide the rest. The largest remainders are rounded up."""
    rest = max(1 - sum(shares.values()), 0) / sum(weights.values())
    exact = {name: total * each * rest for name, each in weights.items()}
    exact |= {name: total * each for name, each in shares.items()}
    quotas = {name: int(each) for name, each in exact.items()}
    for name in sorted(exact, key=lambda name: quotas[name] - exact[name])[: total - sum(quotas.values())]:
        quotas[name] += 1
    return {name: count for name, count in quotas.items() if count}
