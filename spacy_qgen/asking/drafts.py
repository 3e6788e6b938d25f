"""Which of a target's drafts to prefer: the default draft ranker."""

from collections.abc import Sequence

from ..protocols import Draft


def rank_drafts(drafts: Sequence[Draft]) -> list[float]:
    return [draft.score for draft in drafts]
