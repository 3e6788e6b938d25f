"""Train the target ranker on the answers that people chose in SQuAD's training set."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy
import spacy
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit
from spacy.tokens import Doc, Span

from benchmarks.squad import Paragraph, read_paragraphs, token_f1
from spacy_qgen.lang.en.tags import Lexicon, tag_of
from spacy_qgen.plan.targets.features import describe
from spacy_qgen.plan.targets.ranker import BIAS, Ranker

from .fetch_assets import sources_of

_SHARES = (0.04, 0.1, 0.3, 0.7)  # of the articles: a word in more of them is one step more common
_NUMBER_LABELS = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}
_MIN_COUNT = 8
_L2 = 80.0


def lexicon_of(paragraphs: Sequence[Paragraph], docs: Sequence[Doc]) -> Lexicon:
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    articles: defaultdict[str, set[int]] = defaultdict(set)
    for paragraph, doc in zip(paragraphs, docs, strict=True):
        for token in doc:
            tags[token.lower_][tag_of(token)] += 1
            articles[token.lower_].add(paragraph.article)
    total = len({paragraph.article for paragraph in paragraphs})
    # A word of one article says more about that article than about English.
    return {
        word: (tags[word].most_common(1)[0][0], sum(len(own) > share * total for share in _SHARES))
        for word, own in articles.items()
        if len(own) > 1
    }


def stripped(doc: Doc, keeps_names: bool) -> Doc:
    """As a pipeline without tagger and parser would leave it."""
    bare = Doc(doc.vocab, [token.text for token in doc], [bool(token.whitespace_) for token in doc])
    names = (each for each in doc.ents if keeps_names and each.label_ not in _NUMBER_LABELS)
    bare.set_ents([Span(bare, each.start, each.end, each.label) for each in names])
    return bare


def examples(paragraph: Paragraph, doc: Doc, lexicon: Lexicon) -> Iterator[tuple[list[str], float]]:
    """A span that is only most of an answer counts for less, so that whole answers rank first."""
    for start, end, features in describe(doc, lexicon):
        f1 = max((token_f1(paragraph.text[start:end], answer) for answer in paragraph.accepted), default=0.0)
        yield [BIAS, *features], f1 if f1 >= 0.5 else 0.0


def fit(rows: Sequence[tuple[list[str], float]]) -> dict[str, float]:
    counts = Counter(feature for features, _ in rows for feature in features)
    columns = {name: place for place, name in enumerate(n for n in counts if counts[n] >= _MIN_COUNT)}
    known = [[columns[name] for name in features if name in columns] for features, _ in rows]
    indices, ends = numpy.concatenate(known), numpy.cumsum([0, *map(len, known)])
    matrix = csr_array((numpy.ones(len(indices)), indices, ends))
    labels = numpy.array([label for _, label in rows])

    def loss(weights: numpy.ndarray) -> tuple[float, numpy.ndarray]:
        logits = matrix @ weights
        value = numpy.logaddexp(0, logits).sum() - labels @ logits + _L2 / 2 * weights @ weights
        return value, matrix.T @ (expit(logits) - labels) + _L2 * weights

    best = minimize(loss, numpy.zeros(len(columns)), jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    return {name: weight for name, place in columns.items() if (weight := round(float(best[place]), 2))}


def train(paragraphs: Sequence[Paragraph], docs: Sequence[Doc]) -> Ranker:
    lexicon = lexicon_of(paragraphs, docs)
    rows = [
        row
        for place, (paragraph, doc) in enumerate(zip(paragraphs, docs, strict=True))
        for copy in (doc, stripped(doc, keeps_names=place % 4 > 0))
        for row in examples(paragraph, copy, lexicon)
    ]
    return Ranker(fit(rows), lexicon)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    (source,) = json.loads(sources_of("ranker").read_bytes())["sets"]["squad_train"]
    paragraphs = read_paragraphs(Path(source["file"]))
    docs = list(spacy.load("en_core_web_sm").pipe(paragraph.text for paragraph in paragraphs))
    ranker = train(paragraphs, docs)
    args.output.write_bytes(ranker.to_bytes())
    print(f"Wrote {args.output}: {len(ranker.weights):,} weights from {len(paragraphs):,} paragraphs")


if __name__ == "__main__":
    main()
