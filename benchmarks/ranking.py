"""How well `score` tells the questions that QGEval's raters found sound from the others."""

import argparse
import gzip
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy
from scipy.stats import rankdata
from tqdm import tqdm
from transformers import AutoTokenizer

from spacy_qgen.checks.reading import read_score
from spacy_qgen.checks.score import promise
from spacy_qgen.models.hub import GENERATOR, READER
from spacy_qgen.models.reader import ExtractiveReader
from spacy_qgen.models.seq2seq.convert import TOKENIZER_FOLDER, converted
from spacy_qgen.models.seq2seq.templates import INSTRUCTION, fill
from spacy_qgen.protocols import Request
from spacy_qgen.text.compare import answer_match
from spacy_qgen.text.sentences import split

from .squad import token_f1

_RATINGS = ("answerability", "answer_consistency")
_SOUND = 2.5  # a mean above it is nearest to the top rating, 3
_RESAMPLES = 1000


class Scorer:
    """`score` for questions from elsewhere: the generator says how likely it was to write them."""

    def __init__(self) -> None:
        folder = converted(GENERATOR)
        self._tokenizer: Any = AutoTokenizer.from_pretrained(folder / TOKENIZER_FOLDER)
        self._translator = ctranslate2.Translator(str(folder), compute_type="int8_float32")
        self._reader = ExtractiveReader(READER)

    def rows(self, item: dict[str, Any]) -> Iterator[list[float]]:
        """Each question's score, its two answer matches, and its ratings."""
        passage, answer = " ".join(item["passage"].split()), item["answer"]
        texts = list(dict.fromkeys(question["prediction"] for question in item["questions"]))
        start = passage.find(answer)
        span = (start, start + len(answer)) if start >= 0 else None
        request = Request(passage, span, free_answer=None if span else answer)
        first, last = span or (0, len(passage))
        sentence = " ".join(passage[a:b] for a, b, *_ in split(passage) if a < last and first < b)
        prompt = [*self._tokenizer.tokenize(fill(INSTRUCTION, request)), self._tokenizer.eos_token]
        likelihoods = self._translator.score_batch(
            [prompt] * len(texts), list(map(self._tokenizer.tokenize, texts))
        )
        readings = self._reader.read([(text, passage) for text in texts], "cpu")
        for question in item["questions"]:
            text = question["prediction"]
            reading, tokens = readings[texts.index(text)], likelihoods[texts.index(text)].log_probs
            own = promise(text, float(numpy.exp(numpy.mean(tokens))), sentence, passage)
            matches = (match(reading.text, answer) for match in (answer_match, token_f1))
            yield [read_score(own, answer, reading), *matches, *(question[name] for name in _RATINGS)]


def auc(scores: numpy.ndarray, is_sound: numpy.ndarray) -> float:
    sound = is_sound.sum()
    return float((rankdata(scores)[is_sound].sum() - sound * (sound + 1) / 2) / sound / (~is_sound).sum())


def aucs(passages: Sequence[numpy.ndarray], rating: int) -> list[float]:
    rows = numpy.concatenate(passages)
    return [auc(rows[:, column], rows[:, 3 + rating] > _SOUND) for column in range(3)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="QGEval's instances.json, gzipped or not")
    parser.add_argument("--sample", type=int, help="take this many passages at random")
    args = parser.parse_args()
    data, rng, scorer = args.file.read_bytes(), random.Random(0), Scorer()
    items = json.loads(gzip.decompress(data) if args.file.suffix == ".gz" else data)
    items = rng.sample(items, args.sample or len(items))
    passages = [numpy.array(list(scorer.rows(item))) for item in tqdm(items, disable=None)]
    rows = numpy.concatenate(passages)
    for rating, name in enumerate(_RATINGS):
        score, match, f1 = aucs(passages, rating)
        draws = (aucs(rng.choices(passages, k=len(passages)), rating) for _ in range(_RESAMPLES))
        low, high = numpy.percentile([own - max(others) for own, *others in draws], [2.5, 97.5])
        print(f"{name}: {(rows[:, 3 + rating] > _SOUND).sum()} of {len(rows)} are sound")
        print(f"  AUC of score {score:.3f}, of the reader's match {match:.3f}, and of its token F1 {f1:.3f}")
        print(f"  gain over the better match, 95% interval over passages: {low:.3f} to {high:.3f}")


if __name__ == "__main__":
    main()
