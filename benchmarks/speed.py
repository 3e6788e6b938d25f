"""Generation on the fast path against `transformers` `generate`: same model, prompts, beams and cores."""

import time
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from spacy_qgen import Request
from spacy_qgen.generators.seq2seq import MAX_DRAFT_TOKENS
from spacy_qgen.pipeline.registry import make_seq2seq
from spacy_qgen.runtime.checkpoints import GENERATOR

from .squad import parser, read_paragraphs

BEAMS = 5


def time_baseline(model: Any, tokenizer: Any, prompts: list[str], batch_size: int) -> float:
    started = time.perf_counter()
    ordered = sorted(prompts, key=lambda prompt: len(tokenizer.encode(prompt)))  # spares it padding
    for first in range(0, len(ordered), batch_size):
        batch = tokenizer(ordered[first : first + batch_size], padding=True, return_tensors="pt")
        with torch.inference_mode():
            ids = model.generate(
                **batch, num_beams=BEAMS, num_return_sequences=BEAMS, max_new_tokens=MAX_DRAFT_TOKENS
            )
        tokenizer.batch_decode(ids, skip_special_tokens=True)
    return time.perf_counter() - started


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--batch-sizes", type=int, nargs="+", default=[1, 2, 4, 8, 16])
    args = arguments.parse_args()
    requests = []
    for paragraph in read_paragraphs(args.file, args.sample, args.seed):
        start = paragraph.answers[0]["start"]
        requests.append(Request(paragraph.text, (start, start + len(paragraph.answers[0]["text"])), BEAMS))

    generator: Any = make_seq2seq()
    generator.generate(requests[:2], "cpu")  # loading is timed on neither side
    started = time.perf_counter()
    generator.generate(requests, "cpu")
    ours = time.perf_counter() - started
    print(f"{len(requests)} prompts, {torch.get_num_threads()} threads\nspacy-qgen: {ours:.1f} s", flush=True)

    prompts = [generator.prompt(request) for request in requests]
    model, tokenizer = (
        AutoModelForSeq2SeqLM.from_pretrained(GENERATOR, dtype=torch.float32),
        AutoTokenizer.from_pretrained(GENERATOR),
    )
    time_baseline(model, tokenizer, prompts[:1], 1)
    times = []
    for batch_size in args.batch_sizes:
        times.append(time_baseline(model, tokenizer, prompts, batch_size))
        print(f"transformers, batch {batch_size}: {times[-1]:.1f} s", flush=True)
    print(f"{min(times) / ours:.2f} times as fast as the best of them")


if __name__ == "__main__":
    main()
