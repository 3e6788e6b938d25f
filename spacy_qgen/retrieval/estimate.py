"""What a run will send to an endpoint, said before anything is sent."""

from collections.abc import Mapping

from ..models.chat import Prompt
from .brief import Brief
from .chat_maker import ChatMaker
from .collection import Collection
from .drafting import requests_of
from .mix import STYLES, UNANSWERABLE
from .planner import Planner

_CHARS_PER_TOKEN, _MESSAGE_TOKENS = 4, 4
_TRIES = 1.7  # drafts for each query that is kept
_SAMPLE = 10
_QUERY, _TEXT = "x" * 60, "x" * 350  # of the usual lengths


def estimate(
    maker: ChatMaker, corpus: Collection, brief: Brief, quotas: Mapping[str, int]
) -> tuple[int, int]:
    """The tokens in and out, from the real prompts on a sample of the corpus."""
    judge = maker.judge(corpus.lang(0))
    prompt, planner = judge.prompter.prompt, Planner(corpus, brief.seed, bool(brief.language))
    answers = prompt("answers", {"query": _QUERY, "passage": _TEXT})
    supports = prompt("supports", {"statement": _QUERY, "passage": _TEXT})
    counted: list[tuple[float, Prompt]] = []
    for style, quota in quotas.items():
        sample = planner.take(style, min(quota, _SAMPLE))
        counted += [
            (quota * _TRIES / len(sample), prompt(*own))
            for each in sample
            for own in requests_of(each, brief)
        ]
        checks = [answers] + [supports] * (judge.entailment is None and style != UNANSWERABLE)
        if style in STYLES:
            checks += [prompt(style, {"question": _QUERY}), prompt("reword", {"query": _QUERY, "words": ""})]
        counted += [(quota * _TRIES, each) for each in checks] + [(quota * brief.neighbours, answers)]
    sent = sum(count * _tokens(each) for count, each in counted)
    written = sum(count * each.max_tokens / 2 for count, each in counted)
    return int(float(f"{sent:.2g}")), int(float(f"{written:.2g}"))


def _tokens(prompt: Prompt) -> float:
    return sum(len(each["content"]) / _CHARS_PER_TOKEN + _MESSAGE_TOKENS for each in prompt.messages)
