from types import SimpleNamespace

import pytest
import spacy
from chatting import Script, chat
from lessons import LESSONS, WITH_RULES, reply
from support import generator_of, needs_sm, pipeline, reasons, texts

import spacy_qgen
from spacy_qgen import QGenError
from spacy_qgen.ask.records import Case
from spacy_qgen.lang.catalog import rules_for
from spacy_qgen.lang.detect import language_of
from spacy_qgen.models.entailment import Entailment
from spacy_qgen.models.hub import ENTAILMENT
from spacy_qgen.pipeline.chat import make_chat

pytestmark = pytest.mark.filterwarnings(r"ignore:\[W036\]")  # a ruler with no names
GERMAN = LESSONS["de"]


def scripted(code, *others, **options):
    return Script(*others, reply(*LESSONS[code][1:3]), **options)


@pytest.mark.parametrize("code", LESSONS)
def test_a_question_is_in_the_language_of_its_document(code):
    lesson, script = LESSONS[code], scripted(code)
    (question,) = chat(script, {})(lesson.text)._.questions
    assert (question.text, question.answer, question.meta) == (*lesson[1:3], {"language": code})
    assert lesson.text[question.answer_start : question.answer_end] == lesson.answer
    assert f" in {rules_for(code).name}." in script.last_messages()[0]


@pytest.mark.parametrize("code", LESSONS)
def test_its_numbers_are_guarded(code):
    lesson = LESSONS[code]
    doc = chat(Script(reply(lesson.question.replace("1931", "1932"), lesson.answer)), {})(lesson.text)
    assert not texts(doc) and reasons(doc)[0] == "unfaithful_number"


@pytest.mark.parametrize("code", WITH_RULES)
def test_every_kind(code):
    lesson = LESSONS[code]

    def asked(kind, script):
        (question,) = chat(script, {}, kind=kind)(lesson.text)._.questions
        return question

    choice = asked("choice", scripted(code, distractors=lesson.options))
    assert set(choice.choices) == {lesson.answer, *lesson.options}
    reason = lesson.text.split(". ")[-2].split(" ", 6)[-1]
    assert asked("deep", Script(reply(lesson.why, reason, 2))).text == lesson.why
    cloze = asked("cloze", Script())
    assert cloze.text.replace("_____", cloze.answer) in lesson.text
    statements = [
        chat(Script(), {}, kind="true_false", seed=seed)(lesson.text)._.questions[0] for seed in range(6)
    ]
    assert {(each.answer, each.text in lesson.text) for each in statements} == {
        ("true", True),
        ("false", False),
    }


@pytest.mark.parametrize("code", LESSONS)
def test_a_draft_in_english_is_rejected(code):
    doc = chat(scripted(code, reply("What was built in 1931?", "a dam")), {})(LESSONS[code].text)
    assert (texts(doc), reasons(doc)) == ([LESSONS[code].question], ["wrong_language"])


@pytest.mark.parametrize("answer", ["true", "false"])
def test_the_built_in_verifier_is_asked_only_whether_a_statement_is_true(answer):
    def model(messages):
        return (
            "Yes" if "1931" in messages[-1]["content"] and "Answer: true" in messages[-1]["content"] else "No"
        )

    verifier = make_chat(model, None, "cpu", None, None, ENTAILMENT).multilingual.verifier
    task = SimpleNamespace(mask=lambda: SimpleNamespace(hide=str, placeholders=()))
    right, wrong = verifier([Case(task, f"Der Damm ist von {year}.", answer) for year in (1931, 1940)])
    assert (right > 0.9, wrong > 0.9) == (answer == "true", answer == "false")


def test_each_document_has_its_own_language():
    def write(messages):
        own = (each for each in LESSONS.values() if each.text[:22] in messages[-1]["content"])
        return reply(*next(own, (None, "What sank in 1931?", "the ferry"))[1:3])

    documents = [GERMAN.text, "The old ferry sank in 1931.", LESSONS["fr"].text]
    docs = chat(Script(write, write, write), {}).pipe(documents)
    assert [doc._.questions[0].meta.get("language") for doc in docs] == ["de", None, "fr"]


def test_the_setting_goes_before_the_pipeline_and_that_before_the_text():
    def language_asked(pipeline_language, **config):
        script = Script()
        spacy.registry.misc.register("test.Function.v1", func=lambda: script)
        nlp = spacy.blank(pipeline_language)
        nlp.add_pipe("qgen", config={"model": {"@misc": "test.Function.v1"}, **config})
        nlp(LESSONS["es"].text)
        return script.last_messages()[0].rpartition(" in ")[2].split(".")[0]

    assert language_asked("en") == "Spanish"
    assert language_asked("pt") == "Portuguese"
    assert language_asked("pt", language="French") == "French"
    with pytest.raises(QGenError, match="Unknown language"):
        language_asked("en", language="Klingonisch")


def test_a_passage_in_another_language_than_its_document_is_passed_over():
    english = "The old ferry sank in the harbour, and all of the cargo was lost with it. " * 12
    script = Script()
    doc = chat(script, {}, n=3)(f"{english}\n\n# Damm\n\n{GERMAN.text}")
    assert "A passage in German was passed over" in doc._.qgen_report.reason
    assert not any("Damm" in each for each in script.last_messages())


def test_the_english_entailment_model_reads_no_other_language(monkeypatch):
    monkeypatch.setattr(Entailment, "_each", lambda *_: pytest.fail("It was asked."))

    def score(answer):
        return (
            chat(Script(reply(GERMAN.question, answer)), {}, entailment=ENTAILMENT)(GERMAN.text)
            ._.questions[0]
            .score
        )

    assert score("den Damm") > score(
        "Sie baute den Damm, den das Tal so sehr brauchte, weil der Fluss austrocknete"
    )
    denied = chat(scripted("de", verdict="No"), {}, entailment=ENTAILMENT)(GERMAN.text)
    assert reasons(denied)[0] == "unsupported"


@needs_sm
def test_names_are_hidden_without_the_english_ner():
    script = Script(lambda messages: reply("Welches Bauwerk errichtete [Name 0]?", "den Damm"))
    doc = spacy_qgen.load(1, entities="spacy", strategy="name", model=script)(GERMAN.text)
    assert texts(doc) == ["Welches Bauwerk errichtete Mara Quill?"]
    sent = " ".join(each[-1]["content"] for each in script.sent)
    assert not [name for name in ("Quill", "Möwenau", "1931") if name in sent]
    assert "Das Tal brauchte den Damm, weil der Fluss jeden Sommer austrocknete." in sent


def test_names_without_capitals_are_not_sent_unhidden():
    script = Script()
    with pytest.raises(QGenError, match="Names in Japanese"):
        spacy_qgen.load(1, strategy="name", model=script, language="ja")(LESSONS["ja"].text)
    assert not script.sent


@pytest.mark.parametrize("has_ner", [False, True])
def test_delex_relex_and_cloze_need_no_generator(has_ner, monkeypatch):
    monkeypatch.setattr("spacy_qgen.models.process.PerProcess.get", lambda *_: pytest.fail("A model loaded."))
    nlp = spacy.blank("de")
    if has_ner:
        nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": "Mara Quill"}])
    nlp.add_pipe("qgen_delex", config={"strategy": "multiple"})
    nlp.add_pipe("qgen", config={"kind": "cloze", "n": 2})
    nlp.add_pipe("qgen_relex")
    doc, tag = nlp.make_doc(GERMAN.text), "PER" if has_ner else "NAME"
    doc._.qgen_drafts = [f"Was baute [{tag} 0] am [DATE 0]?"]
    *blanks, draft = nlp(doc)._.questions
    assert draft.text == "Was baute Mara Quill am 3. Mai 1931?"
    assert len(blanks) == 2 and all(each.text.replace("_____", each.answer) in GERMAN.text for each in blanks)


@pytest.mark.parametrize(
    ("text", "config"),
    [
        (GERMAN.text, {}),
        (GERMAN.text, {"kind": "true_false"}),
        ("Mozart war Komponist in Wien. Er starb 1791.", {}),
        ("北京是中国的首都。", {}),
        ("Mara Quill, 1931.", {"language": "de"}),
    ],
)
def test_the_small_writer_names_the_chat_writer(text, config):
    nlp = pipeline(**config)
    doc = nlp(text)
    assert (texts(doc), generator_of(nlp).calls) == ([], [])
    assert "English-only" in doc._.qgen_report.reason and "--writer chat" in doc._.qgen_report.reason


def test_check_takes_a_doc_with_its_language_and_the_words_for_true_and_false():
    drafts = [
        {"text": "Wahr oder falsch? Das Tal brauchte den Damm.", "answer": "Wahr"},
        {"text": GERMAN.question, "answer": GERMAN.answer},
        {"text": "Was baute Goethe?", "answer": GERMAN.answer},
    ]
    for text in (GERMAN.text, spacy.blank("de")(GERMAN.text)):
        doc = spacy_qgen.check(
            text, drafts, model=Script(), **{"language": "de"} if text == GERMAN.text else {}
        )
        kept = [(each.kind, each.text, each.answer) for each in doc._.questions]
        assert kept == [("true_false", "Das Tal brauchte den Damm.", "true"), ("short", *GERMAN[1:3])]
        assert reasons(doc) == ["unfaithful_name"]


def test_a_blank_takes_a_whole_name():
    nlp = spacy.blank("es")
    nlp.add_pipe("qgen", config={"kind": "cloze", "n": 1})
    doc = nlp("El autor más leído del siglo nació en Alcalá de Henares durante una epidemia muy grave.")
    assert doc._.questions[0].answer == "Alcalá de Henares"


@pytest.mark.parametrize("code", WITH_RULES)
def test_the_examples_are_in_the_language_unless_the_prompt_is_the_users(code, tmp_path):
    def examples(**config):
        chat(script := scripted(code), {}, **config)(LESSONS[code].text)
        return [each["content"] for each in script.sent[0] if each["role"] == "assistant"]

    assert language_of(" ".join(examples())).code == code
    (tmp_path / "short.txt").write_text("## system\nAsk.\n## user\n$passage $notes")
    assert examples(prompts=str(tmp_path)) == []
    (tmp_path / f"short.{code}.txt").write_text("## user\nA text\n## assistant\nQ: Mine?")
    assert examples(prompts=str(tmp_path)) == ["Q: Mine?"]
