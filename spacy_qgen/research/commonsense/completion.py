"""A frozen seq2seq checkpoint that answers prompts: COMET, or the strong reader."""

from collections.abc import Sequence

from ...models.seq2seq.ct2 import CTranslate2Engine
from ...models.seq2seq.generator import Seq2Seq
from ...protocols import Request


class Completer:
    def __init__(self, name: str) -> None:
        self.name = name
        self._seq2seq = Seq2Seq(CTranslate2Engine(name), "{context}", None, (), None)

    def complete(self, prompts: Sequence[str], device: str) -> list[str]:
        """Greedily. A prompt or a text that is too long gives an empty one."""
        drafts = self._seq2seq.generate([Request(prompt, drafts=1) for prompt in prompts], device)
        return [own[0].text if own else "" for own in drafts]
