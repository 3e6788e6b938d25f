"""What the models say of a query: whether a text bears out a statement, and whether it answers the query."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..checks.verifiers import chance_of_yes
from ..models.entailment import Entailment
from .prompter import Prompter

Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Judge:
    """Each method gives a chance for each pair. Without an entailment model, the chat model does its work."""

    prompter: Prompter
    entailment: Entailment | None

    def supports(self, pairs: Pairs) -> list[float]:
        """For a text and a statement."""
        if self.entailment:
            return [stance.entails for stance in self.entailment.judge(pairs)]
        return self._ask("supports", "statement", pairs, unsure=0)

    def answers(self, pairs: Pairs, unsure: float = 0) -> list[float]:
        """For a text and a query. `unsure` stands for a reply that is neither yes nor no."""
        return self._ask("answers", "query", pairs, unsure)

    def keeps_meaning(self, pairs: Pairs) -> list[float]:
        """For a question and another wording of it. A model that is trusted to verify does not drift."""
        return self.supports(pairs) if self.entailment else [1.0] * len(pairs)

    def _ask(self, name: str, field: str, pairs: Pairs, unsure: float) -> list[float]:
        replies = self.prompter.ask([(name, {"passage": text, field: other}, "") for text, other in pairs])
        return [unsure if math.isnan(chance := chance_of_yes(each)) else chance for each in replies]
