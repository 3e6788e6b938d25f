"""Coverage, ROUGE-L and unfaithful questions, with the guard on and off.

With `-n`, the pipeline chooses what to ask and verifies. Without it, each paragraph's gold answers are
supplied and the reader is off.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any
from unittest import mock

from rouge_score.rouge_scorer import RougeScorer

import spacy_qgen
from spacy_qgen.checks.guard import Guard
from spacy_qgen.corpus.worker import BATCH_SIZE, batches, results_of
from spacy_qgen.protocols import Draft, Generator, Request
from spacy_qgen.reading.document import Result

from .judge import Judge
from .squad import Paragraph, documents_of, parser, read_paragraphs, token_f1


def remember_drafts(generator: Generator) -> None:
    """So that the run without the guard chooses from the same drafts, and costs little."""
    generate = generator.generate
    known: dict[Request, list[Draft]] = {}

    def remembering(requests: Sequence[Request], device: str) -> list[list[Draft]]:
        if new := [request for request in requests if request not in known]:
            known.update(zip(new, generate(new, device), strict=True))
        return [known[request] for request in requests]

    mock.patch.object(generator, "generate", remembering).start()


def report(paragraphs: Sequence[Paragraph], results: Sequence[Result], judge: Judge) -> None:
    pairs = [
        (paragraph, question)
        for paragraph, result in zip(paragraphs, results, strict=True)
        for question in result.questions
    ]
    requested = sum(result.report.requested for result in results)
    print(f"  questions: {len(pairs)} of {requested} ({len(pairs) / requested:.1%})")
    scorer = RougeScorer(["rougeL"])
    scores = [
        100 * scorer.score(paragraph.questions[question.answer_index], question.text)["rougeL"].fmeasure
        for paragraph, question in pairs
        if question.answer_index is not None
    ]
    if scores:
        print(f"  ROUGE-L: {fmean(scores):.2f} ± {1.96 * stdev(scores) / len(scores) ** 0.5:.2f}")
    elif pairs:
        matches = [
            any(token_f1(question.answer or "", answer) >= 0.5 for answer in paragraph.accepted)
            for paragraph, question in pairs
        ]
        print(f"  answers that people chose too: {sum(matches)} ({fmean(matches):.1%})")
    flagged = [
        (paragraph.id, question.text, lacking)
        for paragraph, question in pairs
        if (
            lacking := judge.lacking(
                question.text, paragraph.text[question.context_start : question.context_end]
            )
        )
    ]
    print(f"  flagged by the judge: {len(flagged)}")
    for row in flagged:
        print("   ", *row, sep=" | ", flush=True)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("-n", type=int)
    arguments.add_argument("--preset")
    arguments.add_argument("--entities", default="spacy")
    arguments.add_argument("--save", type=Path, help="write the guarded run's results here, as JSONL")
    arguments.add_argument("--guarded-only", action="store_true", help="leave out the run without the guard")
    args = arguments.parse_args()
    paragraphs = read_paragraphs(args.file, args.sample, args.seed)
    documents = documents_of(paragraphs, has_answers=not args.n)
    nlp = spacy_qgen.load(args.n or 1, entities=args.entities, preset=args.preset, verify=bool(args.n))
    qgen: Any = nlp.get_pipe("qgen")
    remember_drafts(qgen.settings.generator)
    judge = Judge()

    def run() -> list[Result]:
        return [result for batch in batches(documents, BATCH_SIZE) for result in results_of(nlp, batch)]

    print("guard on")
    results = run()
    if args.save:
        args.save.write_text("".join(json.dumps(vars(result)) + "\n" for result in results), encoding="utf-8")
    report(paragraphs, results, judge)
    if args.guarded_only:
        return
    print("guard off")
    with mock.patch.object(Guard, "check", return_value=()):
        report(paragraphs, run(), judge)


if __name__ == "__main__":
    main()
