"""Readers for public data sets, with the filters of "Open-World Factually Consistent Question Generation"."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import QGenError, first_line
from ...reading.sources import read_rows
from .commonsense_sets import atomic, cosmos_qa, mcscript
from .pairs import PASSAGE_COLUMNS, Dropped, Items, Pair, pair_of
from .records import DAMAGE, read_records

_ELI5_WORDS = 50
_MS_MARCO_WORDS = 40
_TABLE_TAGS = ("<table", "<tr", "<td", "<th")
_NO_MARK = "no question mark"


def read_dataset(name: str, path: Path, needs_question_mark: bool = True) -> Items:
    if name == "pairs":
        yield from _users_pairs(path)
        return
    try:
        for number, record in enumerate(read_records(path, has_tabs=name == "atomic"), 1):
            yield from READERS[name](record, f"{path.name}:{number}", needs_question_mark)
    except (LookupError, TypeError, AttributeError) as error:
        raise QGenError(f"{path} is not laid out as {name} is ({error!r}).") from error
    except DAMAGE as error:
        raise QGenError(f"Cannot read {path} as {name}: {first_line(error)}") from error


def _users_pairs(path: Path) -> Items:
    for row in read_rows(str(path), PASSAGE_COLUMNS):
        try:
            yield pair_of(row)
        except QGenError as error:
            yield Dropped("faulty row", str(error))


def _eli5(record: Any, where: str, needs_question_mark: bool) -> Items:
    if "title" in record:  # ELI5-Category, and the `datasets` library's ELI5
        question, answers = record["title"], record["answers"]["text"]
    elif "output" in record:  # KILT
        question, answers = record["input"], [each["answer"] for each in record["output"] if "answer" in each]
    else:
        question, answers = record["question"], [record["answer"]]
    for number, answer in enumerate(answers, 1):
        if len(answer.split()) < _ELI5_WORDS:
            yield Dropped(f"under {_ELI5_WORDS} words", where)
        elif needs_question_mark and "?" not in question:
            yield Dropped(_NO_MARK, where)
        else:
            yield Pair(f"{where}.{number}", answer, question)


def _eli5_domain(category: str, record: Any, where: str, needs_question_mark: bool) -> Items:
    """HaluQuestQA runs a post's title and body together, so the question ends at its first question mark."""
    if record["category"] != category:
        yield Dropped("another category", where)
    else:
        yield Pair(where, record["answer"], "".join(record["question"].partition("?")[:2]))


def _ms_marco(record: Any, where: str, needs_question_mark: bool) -> Items:
    if isinstance(record["query"], dict):  # version 2.1 is one record of columns
        for key, query in record["query"].items():
            row = {"query": query, "passages": record["passages"][key]}
            yield from _ms_marco(row, f"{where}.{key}", needs_question_mark)
        return
    passages = record["passages"]
    if isinstance(passages, dict):  # the `datasets` library's layout
        marked = list(zip(passages["is_selected"], passages["passage_text"], strict=True))
    else:
        marked = [(each["is_selected"], each["passage_text"]) for each in passages]
    selected = [text for is_selected, text in marked if is_selected]
    long_enough = [text for text in selected if len(text.split()) >= _MS_MARCO_WORDS]
    if not long_enough:
        yield Dropped(f"under {_MS_MARCO_WORDS} words" if selected else "no selected passage", where)
    elif needs_question_mark and not record["query"].rstrip().endswith("?"):
        yield Dropped(_NO_MARK, where)
    else:
        yield Pair(where, long_enough[0], record["query"])


def _natural_questions(record: Any, where: str, needs_question_mark: bool) -> Items:
    if "paragraph_text" in record:  # QED
        yield Pair(where, record["paragraph_text"], record["question_text"])
        return
    if "annotations" not in record:
        yield Pair(where, record["answer"], record["question"])
        return
    if "document_tokens" in record:
        page = [token["token"] for token in record["document_tokens"]]
    else:  # the simplified release
        page = record["document_text"].split(" ")
    spans = (annotation["long_answer"] for annotation in record["annotations"])
    tokens = next((page[s["start_token"] : s["end_token"]] for s in spans if s["start_token"] >= 0), None)
    if not tokens:
        yield Dropped("no long answer", where)
    elif tokens[0].lower().startswith(_TABLE_TAGS):
        yield Dropped("answer in a table", where)
    else:
        words = (token for token in tokens if not (token.startswith("<") and token.endswith(">")))
        yield Pair(where, " ".join(words), record["question_text"])


def _sciq(record: Any, where: str, needs_question_mark: bool) -> Items:
    has_support = record["support"].strip()
    yield Pair(where, record["support"], record["question"]) if has_support else Dropped("no support", where)


def _squad(record: Any, where: str, needs_question_mark: bool) -> Items:
    for paragraph in (paragraph for article in record["data"] for paragraph in article["paragraphs"]):
        text = paragraph["context"]
        for item in paragraph["qas"]:
            answer = next(iter(item["answers"]), None)
            if answer is None:
                yield Dropped("unanswerable", item["id"])
            elif not text.startswith(answer["text"], start := answer["answer_start"]):
                yield Dropped("answer not at its offset", item["id"])
            else:
                yield Pair(item["id"], text, item["question"], (start, start + len(answer["text"])))


READERS: dict[str, Callable[[Any, str, bool], Items]] = {
    "atomic": atomic,
    "cosmos_qa": cosmos_qa,
    "eli5": _eli5,
    "eli5_economics": partial(_eli5_domain, "economics"),
    "eli5_law": partial(_eli5_domain, "law"),
    "mcscript": mcscript,
    "ms_marco": _ms_marco,
    "natural_questions": _natural_questions,
    "sciq": _sciq,
    "squad": _squad,
}
DATASETS = ("pairs", *READERS)
