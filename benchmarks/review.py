"""How fast `qgen review` opens 500 questions on a book of 100,000 words, and how fast it takes an edit."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Page, sync_playwright

from .book import document
from .squad import Paragraph, parser, read_paragraphs

_WORDS, _QUESTIONS, _REPEATS = 100_000, 500, 20
# From a key to the first frame in which its change is saved and shown. It is timed in the page.
_STOPWATCH = """() => void (window.lag = new Promise(done => addEventListener("keydown", async event => {
    const frame = () => new Promise(next => requestAnimationFrame(() => setTimeout(next)));
    do await frame(); while (document.getElementById("saved").textContent == "Saving…");
    done(performance.now() - event.timeStamp);
}, {once: true, capture: true})))"""


def row_of(paragraphs: Sequence[Paragraph]) -> dict[str, Any]:
    """The first question of each paragraph, with the paragraph as its evidence."""
    text, questions = document(paragraphs, _WORDS), []
    for each in paragraphs[:_QUESTIONS]:
        span = {"start": (start := text.index(each.text)), "end": start + len(each.text)}
        questions.append({"text": each.questions[0], "answer": each.answers[0]["text"], "evidence": [span]})
    return {"id": "book.md", "text": text, "markdown": True, "questions": questions}


def lag(page: Page, key: str) -> float:
    page.evaluate(_STOPWATCH)
    page.keyboard.press(key)
    return float(page.evaluate("window.lag"))


def reword(page: Page) -> float:
    page.keyboard.press("e")
    page.keyboard.type("So: ")
    return lag(page, "Enter")


def measure(page: Page, address: str) -> None:
    started = time.perf_counter()
    page.goto(address)
    page.wait_for_selector("mark")
    print(f"the page shows {_QUESTIONS} questions: {time.perf_counter() - started:.1f} s")
    page.locator("#questions > li").first.focus()

    def move() -> float:
        page.keyboard.down("Alt")
        spent = lag(page, "ArrowDown")
        page.keyboard.up("Alt")
        return spent

    actions: dict[str, Callable[[], float]] = {
        "choose": lambda: lag(page, "ArrowDown"),
        "accept": lambda: lag(page, "a"),
        "move": move,
        "drop": lambda: lag(page, "d"),
    }
    for name, action in actions.items():
        report(name, [action() for _ in range(_REPEATS)])
    started, times = time.perf_counter(), [reword(page)]
    page.keyboard.press("ArrowDown")
    while page.locator(".badge.busy").count():
        times.append(lag(page, "a"))
        page.wait_for_timeout(500)
    report(
        f"accept, in the {time.perf_counter() - started:.0f} s in which the first check reads the book", times
    )
    report("reword", [reword(page) for _ in range(_REPEATS)])


def report(name: str, times: Sequence[float]) -> None:
    print(f"{name}: median {median(times):.0f} ms, longest {max(times):.0f} ms")


def main() -> None:
    args = parser(__doc__).parse_args()
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "book.jsonl")
        path.write_text(json.dumps(row_of(read_paragraphs(args.file))), encoding="utf-8")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import spacy"], check=True)
        print(f"importing spaCy alone: {time.perf_counter() - started:.1f} s")
        command = [sys.executable, "-m", "spacy", "qgen", "review", str(path), "--no-browser"]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = next(iter(server.stdout or ())).split()[-1]
                print(f"the command prints its address: {time.perf_counter() - started:.1f} s")
                measure(page, address)
            finally:
                server.kill()


if __name__ == "__main__":
    main()
