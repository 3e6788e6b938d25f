"""The HTML page, in Chromium."""

import shutil

import pypdfium2
import pytest
from playwright.sync_api import sync_playwright
from quizzes import ANSWERS, ODD, OPTIONS, STEMS, TEXT, doc_with, quiz

from spacy_qgen import Question, export, render
from spacy_qgen.reading.pdf import read_pdf

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium")
COLOURED = """selector => [...document.querySelectorAll(selector)]
    .filter(each => getComputedStyle(each).backgroundColor != "rgba(0, 0, 0, 0)")
    .map(each => each.textContent)"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    file = tmp_path / "page.html"

    def show(html):
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert requests == [file.as_uri()]  # it is self-contained


def test_the_user_s_text_stays_text(show):
    page = show(render([(quiz(), "<img src=x>.txt")]))
    assert page.locator("article").inner_text().split() == TEXT.split()[1:]
    assert page.locator(".stem").all_inner_texts() == STEMS
    assert tuple(page.locator("#q3 li").all_inner_texts()) == OPTIONS
    assert page.title() == "Questions on <img src=x>.txt" and not page.locator("script, img, b, i").count()


def test_answers_are_highlighted_revealed_and_linked_to_their_evidence(show):
    page = show(render(quiz()))
    assert page.evaluate(COLOURED, "mark") == ["the dam", ODD, "1931", "storm"]
    assert "b. 1931" not in page.locator("#q3").inner_text()
    page.click("#q3 summary")
    assert "b. 1931" in page.locator("#q3").inner_text()
    page.click("#q5 a:text('Evidence, page 7')")
    assert page.evaluate(COLOURED, "article span") == ["A storm had torn it loose."]
    page.click(".back[data-n='3']")
    assert page.locator(":target .stem").inner_text() == STEMS[2]
    page.uncheck("#highlight")
    assert page.evaluate(COLOURED, "mark") == []


def test_answers_may_overlap_and_evidence_may_cross_paragraphs(show):
    text = "The old red dam.\n\nIt broke."
    spans = [(4, 11), (8, 15)]
    questions = [Question("Which?", "short", text[a:b], a, b, context_end=16) for a, b in spans]
    page = show(render([quiz(), doc_with(text, [*questions, Question("Why?", context_end=len(text))])]))
    assert page.locator("article").last.inner_text() == text
    assert "".join(page.evaluate(COLOURED, "mark")[4:]) == "old red dam"
    page.click("#q9 a")
    assert page.evaluate(COLOURED, "article span") == ["The old red dam.", "It broke."]


def test_a_printout_keeps_the_answers_for_its_last_page(show):
    page = show(render(quiz()))
    page.click("#q6 summary")
    *sheets, key = (each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(page.pdf()))
    assert STEMS[5] in "".join(sheets) and ANSWERS[5] not in "".join(sheets)
    assert "Brandt" not in "".join(sheets) and "storm" not in "".join(sheets)  # nor the text that has them
    assert key.startswith("Answer key") and ANSWERS[5] in key and "b. 1931" in key
    page.emulate_media(media="print")
    assert page.evaluate(COLOURED, "mark") == []


def test_a_sheet_prints_whole_questions_and_not_where_its_file_lies(show, tmp_path):
    options = [(f"start{n}", *(f"{k} km" for k in range(n % 5)), f"end{n}") for n in range(30)]
    questions = [Question(f"Which{n}?", "choice", own[0], choices=own) for n, own in enumerate(options)]
    export(doc_with("x", questions), tmp_path / "sheet.html", "sheet", version="A")
    pdf = show((tmp_path / "sheet.html").read_text(encoding="utf-8")).pdf(display_header_footer=True)
    # Without spaces, since pdfium takes a page of short lines for vertical text, and breaks its words.
    pages = ["".join(each.get_textpage().get_text_range().split()) for each in pypdfium2.PdfDocument(pdf)]
    assert len(pages) > 2 and sum(text.count("Which") for text in pages) == 30
    for number, text in enumerate(pages, 1):
        assert text.count("Which") == text.count("end") and "file:" not in text
        assert "VersionA" in text and f"Page{number}of{len(pages)}" in text


def test_in_a_notebook_its_links_stay_inside_it(show):
    page = show(f"<meta charset=utf-8><p>Cell</p>{render(quiz())._repr_html_()}")
    (frame,) = page.main_frame.child_frames
    frame.click("#q5 a")
    assert frame.evaluate(COLOURED, "article span") == ["A storm had torn it loose."]
    assert frame.locator(".stem").all_inner_texts() == STEMS


def test_a_pdf_that_chromium_sets_in_columns_reads_as_its_text(show):
    sentence = (
        "The keeper of light {} trimmed the wick each night, and wrote the weather into a well-worn book."
    )
    paragraphs = [" ".join(sentence.format(7 * place + n) for n in range(7)) for place in range(14)]
    body = "".join(f"<p>{text}</p>" for text in paragraphs).replace("weather", "weath&shy;er")
    page = show(
        f"<title>Lights</title><h1>Keepers</h1><div style='columns:2;text-align:justify'>{body}</div>"
    )
    pdf = page.pdf(
        display_header_footer=True, margin=dict.fromkeys(("top", "bottom", "left", "right"), "2cm")
    )
    document = read_pdf(pdf, "a.pdf")
    assert len(document.pages) > 1 and document.text.split() == " ".join(["# Keepers", *paragraphs]).split()
