import pytest
import spacy
from support import generator_of, needs_sm, pipeline, ranked

from benchmarks.squad import Paragraph
from scripts.train_ranker import train
from spacy_qgen.plan.targets import spans
from spacy_qgen.plan.targets.ranker import Ranker, rank_targets

FACT = "The old ferry sank in 1931."


@pytest.fixture(scope="module", params=["blank", pytest.param("parsed", marks=needs_sm)])
def nlp(request):
    return spacy.blank("en") if request.param == "blank" else spacy.load("en_core_web_sm")


def best(doc, ranker=rank_targets):
    return [doc.text[each.start : each.end] for each in sorted(ranker(doc), key=lambda each: -each.score)]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("There are many ways for things to move. The spread of a gas is called diffusion.", "diffusion"),
        ("An isotope is an atom that has extra neutrons in its core.", "isotope"),
        ("People say that the bridge was built by Ivo Brandt for some reason.", "Ivo Brandt"),
        ("In most cases the wire carries 120 volts.", "120 volts"),
    ],
)
def test_the_key_term_name_or_quantity_comes_first(nlp, text, answer):
    assert best(nlp(text))[0] == answer


def test_a_cause_is_a_target_and_a_piece_of_a_word_is_none(nlp):
    found = best(nlp("The X-15 was grounded because its fuel tank leaked."))
    assert "its fuel tank leaked" in found and not {"15", "X"} & set(found)


@pytest.mark.parametrize(
    ("text", "is_whole"),
    [
        ("It is {3} - 8 miles thick.", False),
        ("It is 3 - {8 miles} thick.", False),
        ("It differs by {less than} 1%.", False),
        ("It goes to the {top-} and stops.", False),
        ("It is {3 - 8 miles} thick.", True),
        ("She lived {1856} – 1943.", True),
        ("It is in {Toronto}.", True),
    ],
)
def test_a_key_is_not_cut_off(text, is_whole):
    bare = text.replace("{", "").replace("}", "")
    assert spans.is_whole(bare, text.index("{"), text.index("}") - 1) == is_whole


@pytest.mark.parametrize(
    "aside",
    [
        "# Zorn in Winter",
        "Figure 3.2: A boat. The pier of Zorn is behind the boat.",
        "Table 1. The boats of Zorn.",
        "Figure 4 shows the pier of Zorn.",
        "More on Zorn is at https://example.org/pier today.",
        "Zorn, A. (1990). Boats and their piers. Harbour Press.",
        "References\n\nThe pier of Zorn was long.",
        "The pier was long (Zorn et al., 2001).",
        "The pier was long (credit: Zorn).",
        "Zorn Harbour The pier was long.",
        "Who was Zorn?",
    ],
)
def test_asides_are_not_asked_about_whatever_the_ranker(aside):
    nlp = pipeline({"*": []}, target_ranker=ranked({"Zorn": 1, "1931": 0.5}))
    nlp(f"{FACT}\n\n{aside}\n\n# Later\n\nAll was calm.")
    assert [request.answer_text for call in generator_of(nlp).calls for request in call] == ["1931"]


@pytest.mark.parametrize("text", [f"Washington, D.C., is on a river. {FACT}", f"# Sources\n\n{FACT}"])
def test_prose_that_looks_like_an_aside_is_asked_about(text):
    assert pipeline(target_ranker=ranked({"1931": 1}))(text)._.questions[0].answer == "1931"


def test_the_text_after_the_references_counts_again():
    nlp = pipeline(target_ranker=ranked({"1931": 1}))
    assert nlp(f"# References\n\nA book.\n\n# Ferries\n\n{FACT}")._.questions[0].answer == "1931"


@pytest.mark.parametrize("answer", ["Mara", "Oslo"])
def test_training_learns_what_people_chose(answer):
    text, blank = "The prize went to Mara at the fair in Oslo.", spacy.blank("en")
    paragraphs = [Paragraph("", article, text, [], [], [answer]) for article in range(20)]
    ranker = Ranker.from_bytes(train(paragraphs, [blank(text)] * 20).to_bytes())
    assert best(blank(text), ranker)[0] == answer
