"""The time for 20 questions about a long document and a short one, apart from spaCy's annotation."""

import time
from collections.abc import Sequence

from spacy_qgen.corpus.order import Order

from .squad import Paragraph, parser, read_paragraphs

_WORDS = (5_000, 100_000)


def document(paragraphs: Sequence[Paragraph], words: int) -> str:
    texts = []
    for paragraph in paragraphs:
        texts.append(paragraph.text)
        if (words := words - len(paragraph.text.split())) <= 0:
            return "\n\n".join(texts)
    raise SystemExit("The file has too little text.")


def main() -> None:
    args = parser(__doc__).parse_args()
    paragraphs = read_paragraphs(args.file, args.sample, args.seed)
    nlp = Order({"n": 20}, entities="spacy").load()  # as the command does
    nlp("The lighthouse of Alexandria was finished in 280 BC.")  # loads the models
    for words in _WORDS:
        text = document(paragraphs, words)
        started = time.perf_counter()
        doc = nlp(text, disable=["qgen_delex", "qgen"])
        annotated = time.perf_counter()
        doc = nlp.get_pipe("qgen")(nlp.get_pipe("qgen_delex")(doc))
        print(
            f"{words:,} words: spaCy {annotated - started:.1f} s, "
            f"{len(doc._.questions)} questions {time.perf_counter() - annotated:.1f} s"
        )


if __name__ == "__main__":
    main()
