"""The generator for T5, BART and PEGASUS checkpoints: text to tokens and back, around an engine."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from ...errors import QGenError
from ...protocols import Draft, Request
from .recipe import Recipe
from .spacing import respace
from .templates import HIGHLIGHT, check_template, default_template, fill

MAX_DRAFT_TOKENS = 64
_MAX_PROMPT_TOKENS = 1024  # for T5, whose relative positions set no limit of their own


@dataclass(frozen=True)
class Traits:
    """What decoding needs to know of a checkpoint."""

    model_type: str
    max_prompt_tokens: int
    forced_start: int | None  # BART's drafts begin with <s>

    @classmethod
    def of(cls, model: Any) -> "Traits":
        limit = getattr(model.config, "max_position_embeddings", None) or _MAX_PROMPT_TOKENS
        return cls(model.config.model_type, limit, model.generation_config.forced_bos_token_id)


class Engine(Protocol):
    name: str
    layout: str  # of its saved files, which another engine cannot read

    def describe(self) -> tuple[Any, Traits]:
        """The tokenizer and the traits."""

    def search(
        self, prompts: Sequence[list[int]], prefix: list[int], beams: int, device: str
    ) -> list[list[tuple[list[int], float]]]:
        """Each prompt's beams, which all start with `prefix`, and their mean log-probabilities.

        `device` is the user's setting, since what "auto" can use depends on the engine.
        """

    def to_disk(self, path: Path) -> None: ...

    def from_disk(self, path: Path) -> None: ...


class Seq2Seq:
    def __init__(
        self,
        engine: Engine,
        template: str | None,
        strategy: str | None,
        rare_words: Sequence[str],
        language: str | None,
    ) -> None:
        self.engine = engine
        self.name = engine.name
        self.layout = engine.layout
        self.takes_answer = template is None or check_template(template)
        self.strategy = strategy
        self.rare_words = rare_words
        self.language = language
        self.recipe: Recipe | None = None
        self._template = template
        self._spelled: dict[str, bool] = {}

    @property
    def takes_free_answer(self) -> bool:
        """A trained generator has seen only spans."""
        return self.strategy is None

    def follow_recipe(self, folder: Path) -> None:
        """Take what the config leaves unset from a checkpoint that says how it was trained."""
        if (recipe := Recipe.read(folder)) is None:
            return
        if self.strategy not in (None, recipe.strategy):
            raise QGenError(
                f"The strategy is {self.strategy!r}, but {folder} was trained with {recipe.strategy!r}."
            )
        self.recipe = recipe
        self.strategy = recipe.strategy
        self.rare_words = self.rare_words or recipe.rare_words
        self._template = self._template or recipe.template
        self.takes_answer = check_template(self._template)

    def spells(self, text: str) -> bool:
        if text in self._spelled:
            return self._spelled[text]
        tokenizer, _ = self.engine.describe()
        ids = tokenizer.encode(text, add_special_tokens=False, verbose=False)
        spelled = bool(_decode(tokenizer, ids) == text and tokenizer.unk_token_id not in ids)
        if len(text) <= 3:  # single characters are asked about for every passage
            self._spelled[text] = spelled
        return spelled

    def template(self) -> str:
        if self._template is None:
            tokenizer, traits = self.engine.describe()
            knows_highlight = HIGHLIGHT in tokenizer.get_added_vocab()
            self._template = default_template(traits.model_type, knows_highlight, self.takes_answer)
        return self._template

    def prompt(self, request: Request) -> str:
        return fill(self.template(), request)

    def generate(self, requests: Sequence[Request], device: str) -> list[list[Draft]]:
        return self._search(list(map(self.prompt, requests)), requests, device)

    def follows_instructions(self) -> bool:
        return self.strategy is None and "{answer}" in self.template() and "{context}" in self.template()

    def complete(self, prompts: Sequence[str], count: int, device: str) -> list[list[Draft]]:
        return self._search(prompts, [Request(prompt, drafts=count) for prompt in prompts], device)

    def _search(self, texts: Sequence[str], requests: Sequence[Request], device: str) -> list[list[Draft]]:
        tokenizer, traits = self.engine.describe()
        prompts = [tokenizer.encode(text, verbose=False) for text in texts]
        groups: dict[tuple[int, str], list[int]] = defaultdict(list)
        for place, request in enumerate(requests):
            # A prompt that does not fit gets no drafts, where cutting it could cut the answer.
            if len(prompts[place]) <= traits.max_prompt_tokens:
                groups[request.drafts, request.opening].append(place)
        drafts: list[list[Draft]] = [[] for _ in requests]
        for (beams, opening), places in groups.items():
            prefix = [] if traits.forced_start is None else [traits.forced_start]
            prefix += tokenizer.encode(opening, add_special_tokens=False)
            results = self.engine.search([prompts[place] for place in places], prefix, beams, device)
            for place, result in zip(places, results, strict=True):
                # A beam that hit the limit is cut off, and would pass for whole with a question mark added.
                whole = ((_unframed(tokenizer, ids), score) for ids, score in result)
                drafts[place] = [
                    Draft(self._text(tokenizer, ids), score)
                    for ids, score in whole
                    if len(ids) < MAX_DRAFT_TOKENS - 2
                ]
        return drafts

    def to_disk(self, path: Path) -> None:
        self.engine.to_disk(path)
        if self.recipe:
            self.recipe.write(path)

    def from_disk(self, path: Path) -> None:
        self.engine.from_disk(path)
        self.follow_recipe(path)

    def _text(self, tokenizer: Any, ids: list[int]) -> str:
        text = _decode(tokenizer, ids)
        return respace(text) if self.recipe else text


def _unframed(tokenizer: Any, ids: list[int]) -> list[int]:
    """Drop start, end and padding tokens at either end. Any special token inside stays, for the guard."""
    frame = {tokenizer.bos_token_id, tokenizer.eos_token_id, tokenizer.pad_token_id}
    inner = [place for place, token in enumerate(ids) if token not in frame]
    return ids[inner[0] : inner[-1] + 1] if inner else []


def _decode(tokenizer: Any, ids: list[int]) -> str:
    return str(tokenizer.decode(ids, clean_up_tokenization_spaces=False)).strip()
