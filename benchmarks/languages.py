"""The guard on people's questions in any language: how many it rejects, and how many seeded swaps."""

import random
from collections import Counter, defaultdict
from functools import partial

import spacy
from spacy.tokens import Doc

from spacy_qgen import Rejection
from spacy_qgen.checks.guard import Guard
from spacy_qgen.lang.catalog import rules_for
from spacy_qgen.pipeline.witness import names_in

from .judge import Found, stands_in
from .squad import parser, read_paragraphs
from .swaps import swaps_of

_NAMES = {"PER", "PERSON", "LOC", "GPE", "ORG"}


def found_in(doc: Doc) -> list[Found]:
    """What both the NER and the tagger take for a name, and what the tagger takes for a number."""
    names = [span for span in doc.ents if span.label_ in _NAMES and any(t.pos_ == "PROPN" for t in span)]
    tagged = (token for token in doc if token.pos_ == "NUM" and token.text[0].isalnum())  # not "°C"
    numbers = [token for token in tagged if not any(token in each for each in names)]
    return [
        *(Found(span.text, span.label_, span.start_char, span.end_char) for span in names),
        *(Found(token.text, "CARDINAL", token.idx, token.idx + len(token)) for token in numbers),
    ]


def _others(pool: list[str], passage: str) -> list[str]:
    """The "Luthers" of a passage on Luther is no other name."""
    return [
        each
        for each in pool
        if not any(stands_in(own, passage) for own in (f"{each}s", each.removesuffix("s")))
    ]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("pipeline", help="a spaCy pipeline for the language, which finds what to swap")
    arguments.add_argument("--articles", type=int, nargs=2, default=(0, 10**6), metavar=("FIRST", "END"))
    arguments.add_argument("--witness", action="store_true", help="let the guard hear that pipeline too")
    arguments.add_argument("--show", action="store_true", help="print the missed swaps and the rejections")
    args = arguments.parse_args()
    rng, nlp = random.Random(args.seed), spacy.load(args.pipeline)
    lang, witness = rules_for(str(nlp.lang)), partial(names_in, nlp) if args.witness else lambda text: ()
    paragraphs = [
        p for p in read_paragraphs(args.file, args.sample, args.seed) if p.article in range(*args.articles)
    ]
    found = {doc.text: found_in(doc) for doc in nlp.pipe(q for each in paragraphs for q in each.questions)}
    pools = defaultdict(list)
    for entity in (entity for own in found.values() for entity in own):
        pools[entity.label].append(entity.text)

    made, caught = Counter[str](), Counter[str]()

    def put(guard: Guard, kind: str, question: str, is_wrong: bool) -> bool:
        is_rejected = isinstance(verdict := guard.check(question), Rejection)
        made[kind] += 1
        caught[kind] += is_rejected
        if args.show and is_rejected != is_wrong:
            print(f"{kind}: {question} | {getattr(verdict, 'detail', 'passed')}")
        return is_rejected

    for paragraph in paragraphs:
        guard = Guard(paragraph.text, witness=witness, lang=lang)
        for question in paragraph.questions:
            # A swap in a rejected question would be rejected whatever the guard made of the swap.
            for entity in () if put(guard, "people's questions", question, False) else found[question]:
                for kind, text in swaps_of(
                    entity, paragraph.text, _others(pools[entity.label], paragraph.text), rng
                ).items():
                    put(guard, kind, question[: entity.start] + text + question[entity.end :], True)
    for kind in sorted(made):
        print(f"{kind}: {caught[kind]} of {made[kind]} rejected ({caught[kind] / made[kind]:.1%})")


if __name__ == "__main__":
    main()
