"""A frozen seq2seq checkpoint that answers prompts: COMET, or the strong reader."""

from collections.abc import Sequence
from functools import partial

from ...models.seq2seq.ct2 import CTranslate2Engine
from ...models.seq2seq.generator import Seq2Seq
from ...protocols import Request


class Completer:
    def __init__(self, name: str) -> None:
        self.name = name
        self._engine = CTranslate2Engine(name)
        self._seq2seq = Seq2Seq(self._engine, "{context}", None, (), None)

    def complete(self, prompts: Sequence[str], device: str) -> list[str]:
        """Greedily. A prompt or a text that is too long gives an empty one."""
        drafts = self._seq2seq.generate([Request(prompt, drafts=1) for prompt in prompts], device)
        return [own[0].text if own else "" for own in drafts]

    def likelihoods(self, prompts: Sequence[str], replies: Sequence[str], device: str) -> list[float]:
        """The log-probability of each reply after its prompt. A text that is too long is cut."""
        tokenizer, traits = self._engine.describe()
        encode = partial(tokenizer.encode, truncation=True, max_length=traits.max_prompt_tokens)
        targets = [encode(reply, add_special_tokens=False) for reply in replies]
        return list(map(sum, self._engine.score_each(list(map(encode, prompts)), targets, device)))
