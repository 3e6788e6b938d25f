import re

import pytest
import spacy
from chatting import Script, chat, recite
from support import ask, pipeline, reasons

import spacy_qgen
from spacy_qgen.ask.records import Source
from spacy_qgen.pipeline.assembly import source_of
from spacy_qgen.plan.ideas import ideas_of
from spacy_qgen.text.passages import Outline

CHAPTER = """# Rivers

By the end of this section, you will be able to:
* Explain why a delta forms
* Understand how floods feed the soil

A river has a source, a meander or two, and often a levee. Painters have always loved rivers.

## Bends

**Note:** rivers are long. A **meander** is a wide bend that a slow river cuts into a flat valley.
The outer bank of a bend wears away, whereas the inner bank gains sand.

Try This

Old bends are left behind as lakes. Herons often nest beside the lakes.

## Floods

Floods spread silt over the fields, and silt makes the soil rich.
A **levee** is a raised bank that keeps high
water away from farms and towns.

## The mouth

At the sea the river drops its mud, because the current slows.
The mud builds a fan of new land, the **delta**.

## Summary

Rivers bend, flood and build land from mud.

## Glossary

levee
: a raised bank beside a river

oxbow
: a lake in an old bend
"""


@pytest.fixture
def read(tmp_path):
    def read(nlp, text=CHAPTER):
        (tmp_path / "chapter.md").write_text(text)
        return next(spacy_qgen.read(tmp_path / "chapter.md", nlp))[0]

    return read


def ideas(doc, topics=()):
    source = source_of(doc, (), lambda doc: [])
    return {
        (idea.source, idea.name): " ".join(doc.text[each.start : each.end] for each in idea.places[:1])
        for idea in ideas_of(source, topics)
    }


def test_the_ideas_are_the_objectives_terms_and_headings(read):
    assert [each for each in ideas(read(chat(recite))) if each[1]] == [
        ("objective", "Explain why a delta forms"),
        ("objective", "Understand how floods feed the soil"),
        *(("term", name) for name in ("meander", "levee", "delta", "oxbow")),
        *(("heading", name) for name in ("Bends", "Floods", "The mouth")),
    ]


def test_each_idea_has_the_passage_that_explains_it(read):
    found = ideas(read(chat(recite)))
    assert "because the current slows" in found["objective", "Explain why a delta forms"]
    assert "silt" in found["objective", "Understand how floods feed the soil"]
    assert "keeps high water" in found["term", "levee"] and "Painters" not in found["term", "levee"]
    assert found["term", "oxbow"] == "oxbow: a lake in an old bend"


def test_a_topic_is_a_term_or_a_phrase_and_may_be_missing(read):
    found = ideas(read(chat(recite)), ["Meanders", "nesting herons", "volcanic glass", "?"])
    assert "wide bend" in found["topic", "Meanders"] and "Herons" in found["topic", "nesting herons"]
    assert not found["topic", "volcanic glass"] and not found["topic", "?"]


def test_the_objectives_go_first_and_the_report_says_what_is_covered(read):
    script = Script(*[recite] * 9)
    nlp = chat(script, n=2)
    doc = nlp(read(nlp))
    asked = [re.search("Test this objective: (.*?)\\.", each)[1] for each in script.last_messages()]
    assert sorted(asked) == ["Explain why a delta forms", "Understand how floods feed the soil"]
    coverage = {each.idea: each.questions for each in doc._.qgen_report.coverage}
    assert {*coverage["Floods"], *coverage["The mouth"]} == {each.id for each in doc._.questions}
    assert coverage["Understand how floods feed the soil"] == coverage["Floods"]
    assert coverage["Bends"] == coverage["oxbow"] == ()


def test_no_objective_is_asked_about_as_a_fact(read):
    script = Script()
    nlp = chat(script, n=20)
    nlp(read(nlp))
    assert not [each for each in script.last_messages() if re.search(r"(?m)^\d\. Understand", each)]


def test_a_topic_steers_and_a_draft_on_another_is_rejected(read):
    script = Script("Q: What makes the soil rich?\nA: silt\nQ: What keeps high water from farms?\nA: a levee")
    nlp = chat(script, n=2, topics=["levee", "volcanoes"])
    doc = nlp(read(nlp))
    assert [each.answer for each in doc._.questions] == ["A levee"]
    assert 'Ask about "levee".' in script.last_messages()[0]
    report = doc._.qgen_report
    assert "does not speak of 'volcanoes'" in report.reason
    assert [(each.idea, len(each.questions)) for each in report.coverage] == [("levee", 1), ("volcanoes", 0)]
    script = Script("Q: What makes the soil rich?\nA: silt")
    assert reasons(chat(script, topics=["levee"])(read(nlp)))[0] == "off_topic"


def test_a_topic_steers_the_small_writer_too(read):
    nlp = pipeline(n=2, kind="cloze", topics=["levee"])
    questions = nlp(read(nlp))._.questions
    assert questions and all("levee" in f"{each.text} {each.answer}" for each in questions)


def test_a_cloze_blanks_a_term_where_it_is_defined(read):
    nlp = chat(Script(), n=2, kind="cloze")
    assert [(each.text[:20], each.answer) for each in nlp(read(nlp))._.questions] == [
        ("A/an _____ is a wide", "meander"),
        ("A/an _____ is a rais", "levee"),
    ]


def test_a_deep_question_starts_from_a_reason_or_a_contrast(read):
    script = Script()
    nlp = chat(script, n=2, kind="deep")
    nlp(read(nlp))
    why, compare = script.last_messages()[:2]
    assert "1. At the sea" in why and "why or how" in why and "Start from sentence 1." in why
    assert "how two things differ" in compare and "whereas" in compare


def test_without_marked_terms_those_that_the_prose_defines_are_ideas():
    text = "Snow piles up on the peaks each winter. The pressed snow turns into a grainy ice called firn."
    assert [each.idea for each in chat(Script())(text)._.qgen_report.coverage] == ["firn"]


@pytest.mark.parametrize("make", [pipeline, lambda **config: chat(Script(), **config)])
def test_a_supplied_term_is_asked_where_it_is_defined_and_an_offset_where_it_points(make):
    text = "Grey herons nest on the levee in spring. A bank that keeps water from farms is called a levee."
    doc = ask(make(kind="cloze"), text, ["levee", {"text": "levee", "start": text.index("levee")}])
    assert [each.answer_start for each in doc._.questions] == [text.rindex("levee"), text.index("levee")]


def test_a_row_of_a_file_keeps_the_difference(tmp_path):
    text = "Herons nest on the levee in spring. A bank that keeps high water from farms is called a levee."
    (tmp_path / "rows.jsonl").write_text(f'{{"text": "{text}", "answers": ["levee"]}}')
    nlp = chat(Script("Q: Which bank keeps water from farms?"))
    ((doc, _),) = nlp.pipe(spacy_qgen.read(tmp_path / "rows.jsonl", nlp), as_tuples=True)
    assert doc._.questions[0].answer_start == text.rindex("levee")


def test_documents_share_one_quiz_by_their_length_and_repeat_nothing():
    mill = (
        "The mill was rebuilt with oak. The miller grew rye. The wheel was made of elm. The roof has slates."
    )
    docs = list(chat(recite, total=4).pipe([mill, "The barn was rebuilt with brick.", ""]))
    assert [len(doc._.questions) for doc in docs] == [3, 1, 0]
    first, second = chat(recite, total=2).pipe(["The barn was rebuilt with brick."] * 2)
    assert (len(first._.questions), reasons(second)[0]) == (1, "duplicate")


def test_a_topic_goes_to_the_document_that_explains_it():
    texts = ["The herons nest on a levee.", "A levee is a raised bank that holds back floods."]
    docs = list(chat(recite, total=1, topics=["levee", "lava"]).pipe(texts))
    assert [len(doc._.questions) for doc in docs] == [0, 1]
    assert [[each.idea for each in doc._.qgen_report.coverage] for doc in docs] == [["lava"], ["levee"]]


def test_the_kinds_of_a_mix_take_turns_across_documents():
    script = Script()
    list(chat(script, total=3, kind="mix").pipe([f"The {each} was rebuilt with oak." for each in "ABC"]))
    first, second, third = script.last_messages()[:3]
    assert "under eight words" in first and "under eight words" not in second and "why or how" in third


def test_a_supplied_name_stays_at_its_first_mention_where_nothing_defines_it():
    text = "The young chemist was born in Warsaw. In Warsaw, the long winters were bitterly cold."
    assert ask(pipeline(kind="cloze"), text, ["Warsaw"])._.questions[0].answer_start == text.index("Warsaw")


def test_facts_that_a_reader_will_learn_are_no_objectives():
    script = Script()
    doc = chat(script)("Here you will learn two facts:\n- Herons eat fish.\n- Otters eat crabs.")
    assert "Herons eat fish" in script.last_messages()[0] and not doc._.qgen_report.coverage


def test_an_acronym_is_not_blanked_beside_its_full_name(tmp_path):
    start = "Rich farmers in the northern valleys paid for a large new society of breeders, the"
    path, nlp = tmp_path / "a.md", chat(Script(), kind="cloze")

    def keys(name):
        path.write_text(f"{start} {name}, to record their finest cattle.")
        ((doc, _),) = nlp.pipe(spacy_qgen.read(path, nlp), as_tuples=True)
        return [each.answer for each in doc._.questions]

    assert keys("**NCB**") == ["NCB"]
    assert "NCB" not in keys("Northern Cattle Board (**NCB**)")


@pytest.mark.parametrize("typed", ["G2 phase", "G₂ phase"])
def test_a_subscript_tells_terms_apart_and_may_be_typed_plainly(typed):
    text = "The first gap is called the G₁ phase. The second gap is called the G₂ phase."
    terms = Source(Outline(spacy.blank("en")(text))).terms
    assert [text[slice(*span)] for span in terms.mentions(typed)] == ["G₂ phase"]
