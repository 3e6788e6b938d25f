"""ROUGE-L beside the `transformers` baseline's, with gold answers supplied and no reader.

The baseline is slow, so its questions are kept in a file, which a later run goes on from.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import srsly
from rouge_score.rouge_scorer import RougeScorer
from spacy.language import Language

import spacy_qgen
from spacy_qgen.corpus.worker import BATCH_SIZE, batches, results_of
from spacy_qgen.models.hub import GENERATOR
from spacy_qgen.question import Question
from spacy_qgen.reading.document import Document
from spacy_qgen.research.benchmark.baseline import Baseline
from spacy_qgen.research.evaluation.estimates import mean

from .squad import documents_of, parser, read_paragraphs


def by_answer(questions: Sequence[Question], count: int) -> list[str]:
    """An answer that got no question scores 0."""
    texts = {question.answer_index: question.text for question in questions}
    return [texts.get(index, "") for index in range(count)]


def baseline_questions(nlp: Language, documents: Sequence[Document], path: Path) -> list[list[str]]:
    path.touch()
    known = {row["id"]: row["questions"] for row in srsly.read_jsonl(path)}
    if missing := [document for document in documents if document.id not in known]:
        baseline = Baseline(nlp, GENERATOR, has_our_context=False, batch_size=4)
        for document in missing:
            known[document.id] = by_answer(baseline.ask([document])[0], len(document.answers))
            with path.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"id": document.id, "questions": known[document.id]}) + "\n")
    return [known[document.id] for document in documents]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("kept", type=Path, help="the JSONL file for the baseline's questions")
    args = arguments.parse_args()
    paragraphs = read_paragraphs(args.file, args.sample, args.seed)
    documents = documents_of(paragraphs, has_answers=True)
    nlp = spacy_qgen.load(entities="spacy", model=GENERATOR, verify=False)
    theirs = baseline_questions(nlp, documents, args.kept)
    results = (result for batch in batches(documents, BATCH_SIZE) for result in results_of(nlp, batch))
    ours = [by_answer(result.questions, result.report.requested) for result in results]
    scorer = RougeScorer(["rougeL"])
    scores = {
        name: [
            100 * scorer.score(reference, question)["rougeL"].fmeasure
            for paragraph, questions in zip(paragraphs, own, strict=True)
            for reference, question in zip(paragraph.questions, questions, strict=True)
        ]
        for name, own in (("spacy-qgen", ours), ("transformers", theirs))
    }
    scores["gain"] = [first - second for first, second in zip(*scores.values(), strict=True)]
    for name, values in scores.items():
        print("{}: {value:.2f} ({low:.2f} to {high:.2f}) on {total} items".format(name, **mean(values)))


if __name__ == "__main__":
    main()
