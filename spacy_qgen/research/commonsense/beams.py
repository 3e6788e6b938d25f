"""The books of one row's beam search. The decoder gives it the scores."""

import torch

Written = tuple[list[int], float]  # the tokens, the end token too if it came, and their mean score


class Beams:
    def __init__(self, width: int, end: int) -> None:
        self._width = width
        self._end = end
        # All beams start alike, so only the first may grow.
        self._open: list[tuple[list[int], float]] = [([], 0.0), *[([], -torch.inf)] * (width - 1)]
        self._ended: list[Written] = []

    @property
    def is_done(self) -> bool:
        return len(self._ended) >= self._width

    def advance(self, scores: torch.Tensor) -> list[tuple[int, int]]:
        """From each beam's log-probabilities of the next token: each new beam's parent, and its token."""
        totals = scores + scores.new_tensor([total for _, total in self._open])[:, None]
        best = totals.flatten().topk(2 * self._width)  # enough, even if every beam ends
        moves, grown = [], []
        for rank, (total, place) in enumerate(zip(best.values.tolist(), best.indices.tolist(), strict=True)):
            parent, token = divmod(place, scores.shape[1])
            tokens = [*self._open[parent][0], token]
            if token != self._end:
                moves.append((parent, token))
                grown.append((tokens, total))
            elif rank < self._width:
                self._ended.append((tokens, total / len(tokens)))
        self._open = grown[: self._width]
        return moves[: self._width]

    def best(self) -> list[Written]:
        """Those that ended, the best first."""
        return sorted(self._ended, key=lambda written: -written[1])
