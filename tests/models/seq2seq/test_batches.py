import pytest
import torch

from spacy_qgen.models.seq2seq.batches import even_batches, steady_length


def test_every_prompt_is_in_one_batch_with_those_of_like_length():
    lengths = [40, 120, 50, 110, 60, 100, 70, 90]
    batches = even_batches(lengths, beams=5, workers=2, limit=1000)
    assert [[lengths[place] for place in batch] for batch in batches] == [
        [120, 110, 100],
        [90, 70, 60, 50, 40],
    ]


def test_no_small_batch_is_left_over_for_one_worker():
    assert list(map(len, even_batches([100] * 21, beams=5, workers=2, limit=1000))) == [5, 5, 6, 5]


def test_fewer_prompts_than_workers_give_no_empty_batch():
    assert even_batches([30, 900], beams=5, workers=8, limit=1000) == [[1], [0]]
    assert even_batches([], beams=5, workers=8, limit=1000) == []


def test_a_long_prompt_is_not_joined_by_many_short_ones():
    assert list(map(len, even_batches([140] + [20] * 15, beams=5, workers=1, limit=450))) == [6, 10]


@pytest.mark.parametrize(
    ("kernels", "padded", "batches"),
    [
        ("AVX2", [384, 192, 192, 80, 16], [[0], [1, 2], [3, 4]]),
        ("AVX512", [384, 170, 150, 73, 16], [[0], [1, 2, 3, 4]]),
    ],
)
def test_padding_follows_the_kernels(kernels, padded, batches, monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: kernels)
    lengths = [330, 170, 150, 73, 9]
    assert list(map(steady_length, lengths)) == padded
    assert even_batches(lengths, beams=5, workers=1, limit=1000) == batches
