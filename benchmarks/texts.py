"""Passages of four kinds of text, as JSONL rows for `qgen generate`. None of them was used for tuning."""

import argparse
import csv
import gzip
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

from .squad import read_paragraphs

SOURCES = ("textbook", "story", "forum", "wikipedia")
_MIN_WORDS = 60


def texts_of(source: str, data: Path) -> Iterator[str]:
    if source == "textbook":
        with gzip.open(data / "sciq/test.csv.gz", "rt", encoding="utf-8") as rows:
            yield from (row["support"] for row in csv.DictReader(rows))
    elif source == "story":
        for file in sorted(data.glob("fairytaleqa/data-by-train-split/section-stories/test/*.csv")):
            with file.open(encoding="utf-8", newline="") as rows:
                yield from (row["text"] for row in csv.DictReader(rows))
    elif source == "forum":
        posts = json.loads(gzip.decompress((data / "eli5_category/eli5-category-test.json.gz").read_bytes()))
        yield from (post["answers"]["text"][0] for post in posts)
    else:
        yield from (paragraph.text for paragraph in read_paragraphs(data / "squad/dev-v1.1.json.gz"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder laid out as SPACY_QGEN_MIRROR is")
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=SOURCES)
    parser.add_argument("--sample", type=int, required=True, help="passages of each source")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for source in args.sources:
        texts = [
            each for each in dict.fromkeys(texts_of(source, args.data)) if len(each.split()) >= _MIN_WORDS
        ]
        for place in random.Random(args.seed).sample(range(len(texts)), args.sample):
            sys.stdout.write(json.dumps({"id": f"{source}/{place}", "text": texts[place]}) + "\n")


if __name__ == "__main__":
    main()
