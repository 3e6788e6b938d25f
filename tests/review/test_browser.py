"""What a teacher does on the page, in Chromium."""

import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright
from reviewing import DRAFT, MARKUP, STEMS, TEXT, write_set
from support import ROOT

from spacy_qgen import QGenError, read_set
from spacy_qgen.sets.marks import marks_of

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium")
SELECT = """([paragraph, words]) => {
    const node = [...paragraph.childNodes].find(each => each.textContent.includes(words));
    const text = node.firstChild ?? node, start = text.data.indexOf(words);
    getSelection().setBaseAndExtent(text, start, text, start + words.length);
}"""


@pytest.fixture(scope="module")
def context():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM).new_context()


@pytest.fixture
def show(context, serve):
    """No page may raise an error, or ask any other host for anything."""
    faults = []

    def show(review):
        page, own = context.new_page(), review.address.split("?")[0]
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith((own, "blob:")) or faults.append(sent.url))
        page.goto(review.address)
        return page

    yield show
    for page in context.pages:
        page.close()
    assert not faults


@pytest.fixture
def page(show, review):
    page = show(review)
    expect(page.locator("mark").first).to_be_attached()
    return page


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def card(page, number):
    return page.locator("#questions > li").nth(number - 1)


def on(page, number, name):
    card(page, number).locator(".stem").click()
    press(card(page, number), name)


def expect_stems(page, review, stems):
    expect(page.locator("#questions .stem")).to_have_text(stems)
    assert [each.text for each in review.saved.questions] == stems


def reword(page, number, stem):
    on(page, number, "Edit")
    page.get_by_role("textbox", name="Question", exact=True).fill(stem)


def checked(page):
    expect(page.locator(".editor, .badge.busy")).to_have_count(0)


def select(page, words):
    page.evaluate(SELECT, [page.locator("#text p", has_text=words).element_handle(), words])


def download(page, label):
    with page.expect_download() as caught:
        press(page, label)
    caught.value.save_as(caught.value.suggested_filename)
    return Path(caught.value.suggested_filename)


def test_choosing_a_question_shows_its_evidence_in_a_text_that_stays_text(page):
    expect(page.locator("mark")).to_have_text(["Mara Quill", " built the great dam at Port Alder."])
    card(page, 2).click()
    expect(page.locator("mark")).to_have_text(["The old wooden ferry sank in ", "1931", "."])
    expect(page.locator("#text")).to_contain_text(f"🌊 {MARKUP} in red paint. Mara Quill built")
    reword(page, 1, MARKUP)
    press(page, "Save")
    expect(card(page, 1)).to_contain_text(MARKUP)
    assert not page.locator("img").count()


def test_accept_drop_undo_and_bring_back(page, review):
    on(page, 1, "Accept")
    expect(page.locator("#summary")).to_have_text("1 of 3 questions accepted")
    assert [marks_of(each).accepted for each in review.saved.questions] == [True, False, False]
    card(page, 2).click()
    card(page, 2).get_by_role("button", name="Drop").dblclick(delay=100)
    expect_stems(page, review, [STEMS[0], STEMS[2]])
    press(page, "Undo")
    expect_stems(page, review, STEMS)
    press(page, "Redo")
    expect_stems(page, review, [STEMS[0], STEMS[2]])
    page.reload()
    page.get_by_role("tab", name="Set aside").click()
    press(page.locator("#aside-panel li", has_text=STEMS[1]), "Bring back")
    expect_stems(page, review, [STEMS[0], STEMS[2], STEMS[1]])


def test_reordering_by_button_and_by_dragging(page, review):
    on(page, 1, "Move down")
    expect_stems(page, review, [STEMS[1], STEMS[0], STEMS[2]])
    on(page, 3, "Move up")
    expect_stems(page, review, [STEMS[1], STEMS[2], STEMS[0]])
    card(page, 2).drag_to(card(page, 1))
    expect_stems(page, review, [STEMS[2], STEMS[1], STEMS[0]])


def test_a_reworded_option_stays_the_key_down_to_moodle(page, review):
    reword(page, 2, "When did the wooden ferry sink?")
    page.get_by_role("textbox", name="Option B").fill("in 1931")
    press(page, "Remove option A")
    press(page, "Add an option")
    page.keyboard.type("in 1960")
    press(page, "Save")
    checked(page)
    assert not card(page, 2).locator(".warning").count() and review.saved.questions[1].id == "when"
    press(page, "Download")
    item = ElementTree.parse(download(page, "Moodle XML")).find("*[@type='multichoice']")
    options = {each.findtext("text"): each.get("fraction") for each in item.findall("answer")}
    assert options == {"in 1931": "100", "1952": "0", "in 1960": "0"}


def test_an_edit_that_fails_its_check_is_saved_with_a_warning(page, review):
    on(page, 3, "Edit")
    page.get_by_role("textbox", name="Answer", exact=True).fill("its sail")
    press(page, "Save")
    expect(card(page, 3).locator(".warning")).to_contain_text("does not bear out")
    assert review.saved.questions[2].answer == "its sail"
    on(page, 2, "Edit")
    page.get_by_role("radio", name="option A").check()
    press(page, "Save")
    expect(card(page, 2).locator(".warning")).to_contain_text("1913")
    on(page, 3, "Edit")
    page.get_by_role("textbox", name="Answer", exact=True).fill("mooring")
    page.get_by_label("Also accept").fill("its rope\nthe rope")
    press(page, "Save")
    checked(page)
    assert not card(page, 3).locator(".warning").count()
    assert review.saved.questions[2].also_right == ("its rope", "the rope")


def test_a_question_of_one_s_own_gets_its_evidence_and_covers_its_idea(page, review):
    press(page, "Write a question")
    press(page, "Save")
    expect(page.locator(".editor [role=alert]")).to_have_text("Write the question first.")
    page.get_by_role("combobox", name="Kind", exact=True).select_option("cloze")
    stem = page.get_by_role("textbox", name="Question", exact=True)
    stem.fill("Farmers on the terraces mostly grow barley.")
    stem.evaluate("area => area.setSelectionRange(36, 42)")
    press(page, "Blank the selected words")
    press(page, "Save")
    expect_stems(page, review, [*STEMS, "Farmers on the terraces mostly grow _____."])
    expect(page.locator("mark.answer")).to_have_text("barley")
    expect(page.get_by_role("tab", name="Not covered")).to_have_text("Not covered 0")


def test_a_replacement_shows_its_progress_and_leaves_the_page_usable(page, review):
    review.model.may_write.clear()
    on(page, 1, "Replace")
    expect(page.get_by_role("progressbar", name="Replacing question 1")).to_be_visible()
    on(page, 2, "Drop")
    expect_stems(page, review, [STEMS[0], STEMS[2]])
    review.model.may_write.set()
    expect(page.locator("#toast")).to_contain_text("Question 1 is new")
    new, last = review.saved.questions
    assert new.text.endswith("what?") and last.text == STEMS[2]
    assert [each.text for each in review.saved.dropped] == STEMS[:2]
    press(page, "Undo")
    expect_stems(page, review, [STEMS[0], STEMS[2]])


def test_a_question_on_a_selected_passage(page, review):
    select(page, "Three dry valleys draw their water from")
    press(page, "Ask about this")
    expect_stems(page, review, [*STEMS, "Three dry valleys draw their water from the what?"])
    select(page, "in red paint")  # after an emoji, which JavaScript counts twice
    press(page, "Write my own")
    expect(page.locator("#new-questions blockquote")).to_have_text("in red paint")
    page.get_by_role("textbox", name="Question", exact=True).fill("What colour is the paint on the sign?")
    page.get_by_role("textbox", name="Answer", exact=True).fill("red")
    press(page, "Save")
    checked(page)
    own = review.saved.questions[-1]
    assert TEXT[own.answer_start - 3 : own.answer_end] == "in red"


def test_what_is_not_covered_follows_the_quiz_and_can_be_asked(page, review):
    on(page, 1, "Drop")
    page.get_by_role("tab", name="Not covered").click()
    missed = page.locator("#ideas-panel li:has(button:not(.link))")
    expect(missed).to_contain_text(["The valleys", "Mara Quill"])
    press(page, "Ask about The valleys")
    expect(missed).to_have_count(1)
    assert review.saved.questions[-1].answer in ("lake", "barley")


def test_a_rejected_draft_comes_back_with_its_reason(page, review):
    page.get_by_role("tab", name="Set aside").click()
    expect(page.locator("#aside-panel li")).to_contain_text("It seems a weak question.")
    press(page, "Bring back")
    expect_stems(page, review, [*STEMS, DRAFT])
    expect(card(page, 4)).to_contain_text("Was rejected. It seems a weak question.")
    expect(page.locator("mark.answer")).to_have_text("barley")
    assert not review.saved.documents[0].report.rejected


def test_slow_work_that_fails_says_why_and_can_be_tried_again_or_stopped(page, review):
    review.model.fault = QGenError("The model is out.")
    press(page, "Ask one more")
    expect(page.locator("#jobs")).to_contain_text("The model is out.")
    review.model.fault = None
    press(page, "Try again")
    expect(page.locator("#questions > li")).to_have_count(4)
    review.model.may_write.clear()
    press(page, "Ask one more")
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Stop")
    expect(page.locator("#jobs li")).to_have_count(0)
    review.model.may_write.set()
    reword(page, 1, "Who built the dam?")  # its check waits for the stopped job
    press(page, "Save")
    checked(page)
    assert len(review.saved.questions) == 4


def test_downloads_take_the_title_the_version_and_the_accepted_questions(page, review):
    page.get_by_label("Title of the quiz").fill("Week 3")
    on(page, 3, "Accept")
    expect(card(page, 3)).to_contain_text("Accepted")
    press(page, "Download")
    page.get_by_label("Version").select_option("B")
    sheet = download(page, "Student sheet, to print")
    assert sheet.name == "Week-3-sheet-B.html" and "Week 3" in sheet.read_text(encoding="utf-8")
    assert len(zipfile.ZipFile(download(page, "All sheets and keys")).namelist()) == 8
    page.get_by_role("combobox", name="Questions").select_option("Only the 1 accepted")
    page.get_by_label("Moodle category").fill("Dams")
    gift = download(page, "Moodle GIFT").read_text(encoding="utf-8")
    assert "Dams" in gift and [stem in gift for stem in STEMS] == [False, False, True]
    assert review.saved.title == "Week 3"


def test_a_question_that_cannot_be_graded_is_saved_and_named_by_the_download(page, review):
    on(page, 2, "Edit")
    press(page, "Remove option B")
    press(page, "Save")
    expect(card(page, 2).locator(".warning")).to_contain_text("cannot be graded")
    press(page, "Download")
    press(page, "Canvas")
    expect(page.locator("#download-note")).to_contain_text("Question 2 of dam.md")


def test_a_second_tab_overwrites_nothing_unasked(page, show, review):
    other = show(review)
    reword(page, 1, "Who made the dam?")
    reword(other, 1, "Who raised the dam?")
    press(other, "Save")
    expect_stems(other, review, ["Who raised the dam?", *STEMS[1:]])
    press(page, "Save")
    expect(page.locator(".editor [role=alert]")).to_contain_text("It now reads: Who raised the dam?")
    assert review.saved.questions[0].text == "Who raised the dam?"
    press(page, "Save")
    expect_stems(other, review, ["Who made the dam?", *STEMS[1:]])
    reword(page, 3, "What came loose?")
    on(other, 3, "Drop")
    expect(page.locator("#summary")).to_contain_text("of 2 questions")
    press(page, "Save")
    expect(page.locator(".editor [role=alert]")).to_contain_text("dropped meanwhile")
    press(page, "Save")
    expect_stems(page, review, ["Who made the dam?", STEMS[1], "What came loose?"])


def test_a_change_on_disk_is_announced_and_can_be_undone(page, review):
    on(page, 1, "Drop")
    expect_stems(page, review, STEMS[1:])
    write_set()  # an editor saves its stale copy
    expect(page.locator("#notice")).to_contain_text("dam.jsonl was changed on disk")
    expect_stems(page, review, STEMS)
    press(page, "Undo")
    expect_stems(page, review, STEMS[1:])
    expect(page.locator("#notice")).to_contain_text("kept as dam.quiz.jsonl")
    assert [each.text for each in read_set("dam.quiz.jsonl").questions] == STEMS


def test_all_by_keyboard(page, review):
    keys = page.keyboard

    def tab_to(selector, key="Tab"):
        for _ in range(25):
            keys.press(key)
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"{key} does not reach {selector}")

    for key in ("a", "ArrowDown", "Alt+ArrowDown"):
        keys.press(key)
    expect_stems(page, review, [STEMS[0], STEMS[2], STEMS[1]])
    keys.press("d")
    expect_stems(page, review, [STEMS[0], STEMS[2]])
    for key in ("e", "Control+a", *"Why?", "Enter"):
        keys.press(key)
    expect_stems(page, review, [STEMS[0], "Why?"])
    expect(card(page, 2)).to_be_focused()
    keys.press("Control+z")
    expect_stems(page, review, [STEMS[0], STEMS[2]])
    tab_to("#text", "Shift+Tab")
    for _ in range(3):
        keys.press("ArrowDown")
    expect(page.locator("#passage-words")).to_contain_text("Three dry valleys")
    tab_to("#ask-passage")
    keys.press("Enter")
    expect(page.locator("#questions > li")).to_have_count(3)
    keys.press("ArrowLeft")
    expect(page.locator("#aside-panel")).to_contain_text(STEMS[1])
    assert marks_of(review.saved.questions[0]).accepted


@pytest.mark.parametrize("size", [(320, 640), (640, 360)], ids=["narrow", "zoomed to 200%"])
def test_a_small_window_needs_no_sideways_scrolling(page, review, size):
    def fits():
        return page.evaluate("""[...document.querySelectorAll("html, main *, dialog[open]")]
            .filter(each => each.checkVisibility() && !each.matches("input, #passage-words"))
            .every(each => each.scrollWidth <= each.clientWidth + 1 || !each.clientWidth)""")

    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    expect(card(page, 1).locator("blockquote")).to_be_visible()
    on(page, 2, "Edit")
    assert fits()
    press(page, "Cancel")
    press(page, "Show text")
    expect(page.locator("mark.answer")).to_be_in_viewport()
    select(page, "Farmers on the terraces mostly grow")
    assert fits()
    press(page, "Ask about this")
    expect(card(page, 4)).to_be_visible()
    press(page, "Download")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert fits() and download(page, "ragas").stat().st_size


@pytest.mark.parametrize("source", ["file", "pasted"])
def test_with_no_set_the_page_makes_the_quiz(show, serve, source):
    page = show(review := serve(None))
    press(page, "Make the quiz")
    expect(page.locator("#start-error")).to_have_text("Choose a file, or paste some text.")
    if source == "file":
        page.get_by_label("Your chapter").set_input_files(
            {"name": "dam.md", "mimeType": "", "buffer": TEXT.encode()}
        )
    else:
        page.get_by_label("Or paste the text").fill(TEXT)
    page.get_by_label("Number of questions").fill("2")
    for kind in ("Multiple choice", "Fill in the blank", "True or false", "Why or how"):
        page.get_by_label(kind).uncheck()
    review.model.may_write.clear()
    press(page, "Make the quiz")
    expect(page.get_by_role("progressbar", name="Writing the quiz")).to_be_visible()
    expect(page.locator("#text")).to_contain_text("The old wooden ferry")
    if source == "pasted":
        press(page, "Stop")
        review.model.may_write.set()
        press(page, "Start over with a file or text")
        press(page, "Make the quiz")
    review.model.may_write.set()
    expect(page.locator("#questions > li")).to_have_count(2)
    assert Path("dam.quiz.jsonl" if source == "file" else "Pasted text.quiz-2.jsonl").exists()
    assert [each.kind for each in review.saved.questions] == ["short", "short"]


def test_a_set_of_the_last_release_opens_without_its_text(show, serve):
    page = show(review := serve(shutil.copy(ROOT / "tests/released/0.1.0/questions.jsonl", "old.jsonl")))
    expect(page.locator("#text")).to_contain_text("saved without its text")
    reword(page, 1, "The dam dates from _____.")
    press(page, "Save")
    checked(page)
    on(page, 2, "Replace")
    expect(page.locator("#toast")).to_contain_text("does not hold its text")
    assert len(review.saved.questions) == 4 and review.saved.questions[0].text == "The dam dates from _____."
    press(page, "Download")
    assert "The dam dates from" in download(page, "Moodle XML").read_text(encoding="utf-8")
