"""CTranslate2's batches: of equal work, and padded so that no draft depends on its batch."""

import math
from collections.abc import Sequence

import torch

_DRAFT_TOKENS = 16  # of a usual question
_BLOCK = 16
_LONG_BLOCK = 64


def even_batches(lengths: Sequence[int], beams: int, workers: int, limit: int) -> list[list[int]]:
    """Prompts' places, the longest first, in batches of about `limit` tokens that keep the workers level.

    Each batch reads all the weights at every step, so a small one that is left over costs nearly as much as a
    full one, while the other workers wait.
    """

    def has_room(batch: list[int], place: int) -> bool:
        longest = lengths[batch[0]]
        return (len(batch) + 1) * longest <= 2 * limit and _may_join(lengths[place], longest)

    count = workers * math.ceil(sum(lengths) / (workers * limit))
    costs = [length + beams * _DRAFT_TOKENS for length in lengths]
    batches: list[list[int]] = []
    total, done, last_share = sum(costs), 0, None
    for place in sorted(range(len(costs)), key=costs.__getitem__, reverse=True):
        share = int((done + costs[place] / 2) / total * count)
        if share != last_share or not has_room(batches[-1], place):
            batches.append([])
        batches[-1].append(place)
        done, last_share = done + costs[place], share
    return batches


def steady_length(longest: int) -> int:
    """The length to pad a batch to.

    Attention's sums are rounded by the padded length, and int8 turns that into other words. Short lengths all
    round alike if they end in a whole block, and with AVX-512 even if they do not. A longer prompt always
    gets the same length.
    """
    if _is_long(longest):
        return _LONG_BLOCK * math.ceil(longest / _LONG_BLOCK)
    return max(longest, _BLOCK) if _has_avx512() else _BLOCK * math.ceil(longest / _BLOCK)


def _may_join(length: int, longest: int) -> bool:
    return not _is_long(longest) or steady_length(length) == steady_length(longest)


def _is_long(length: int) -> bool:
    return length > (320 if _has_avx512() else 144)  # as measured on oneDNN's kernels


def _has_avx512() -> bool:
    return torch.backends.cpu.get_cpu_capability() == "AVX512"
