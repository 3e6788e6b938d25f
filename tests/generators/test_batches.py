from spacy_qgen.generators.ct2 import even_batches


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


def test_a_short_prompt_is_never_padded():
    assert even_batches([12, 30, 15, 12, 16], beams=16, workers=1, limit=1000) == [[1, 4], [2], [0, 3]]
