"""How many seeded swaps of a name or number the guard rejects, and how many questions by people."""

import random
import re
from collections import Counter, defaultdict
from functools import partial

import spacy

from spacy_qgen import Rejection
from spacy_qgen.checks.guard import Guard
from spacy_qgen.pipeline.witness import names_in

from .judge import NUMBER_LABELS, Found, Judge, stands_in
from .squad import parser, read_paragraphs


def change_digit(text: str, rng: random.Random) -> str:
    place = rng.choice([match.start() for match in re.finditer(r"\d", text)])
    return text[:place] + rng.choice("123456789".replace(text[place], "")) + text[place + 1 :]


def swaps_of(entity: Found, passage: str, pool: list[str], rng: random.Random) -> dict[str, str]:
    """Replacements that the passage lacks, by kind of swap."""
    others = [text for text in pool if not stands_in(text, passage)]
    swaps = {}
    if others and entity.label in NUMBER_LABELS:
        swaps["number for another"] = rng.choice(others)
    elif others:
        swaps["name for another"] = rng.choice(others)
        swaps["name for another, in lower case"] = rng.choice(others).lower()
    if re.search(r"\d", entity.text) and not stands_in(changed := change_digit(entity.text, rng), passage):
        swaps["one digit changed"] = changed
    return swaps


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument(
        "--show", action="store_true", help="print the missed swaps and the rejected questions"
    )
    args = arguments.parse_args()
    rng, judge = random.Random(args.seed), Judge()
    witness = partial(names_in, spacy.load("en_core_web_sm"))
    paragraphs = read_paragraphs(args.file, args.sample, args.seed)
    items = [
        (each.text, question, judge.find(question)) for each in paragraphs for question in each.questions
    ]
    pools = defaultdict(list)
    for _, _, entities in items:
        for entity in entities:
            pools[entity.label].append(entity.text)

    made: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    rejected = judged_too = 0
    for passage, question, entities in items:
        guard = Guard(passage, witness=witness)
        if isinstance(verdict := guard.check(question), Rejection):
            rejected += 1
            judged_too += (agrees := any(not stands_in(entity.text, passage) for entity in entities))
            if args.show and not agrees:
                print("rejected by the guard alone:", question, "|", verdict.detail)
            continue  # a swap in it would be rejected whatever the guard made of the swap
        for entity in entities:
            for kind, text in swaps_of(entity, passage, pools[entity.label], rng).items():
                swapped = question[: entity.start] + text + question[entity.end :]
                made[kind] += 1
                caught[kind] += (is_caught := isinstance(guard.check(swapped), Rejection))
                if args.show and not is_caught:
                    print(f"missed ({kind}):", swapped, "|", text)
    for kind in sorted(made):
        print(f"{kind}: {caught[kind]} of {made[kind]} rejected ({caught[kind] / made[kind]:.1%})")
    print(f"people's questions: {rejected} of {len(items)} rejected ({rejected / len(items):.1%})")
    print(f"  of those, the judge also finds a name or number that the passage lacks in {judged_too}")


if __name__ == "__main__":
    main()
