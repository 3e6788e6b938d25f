import itertools
import pickle

import pytest
import spacy
from spacy.training import Example
from support import TEXT, annotator, ask, generator_of, needs_sm, pipeline, reasons, scripted, texts

from spacy_qgen import QGenError

PIPES = ("qgen_delex", "qgen", "qgen_relex")
QGEN = {"model": scripted(), "verify": False, "n": 2}


def build(names, strategy=None, **qgen):
    nlp = annotator()
    for name in names:
        nlp.add_pipe(
            name, config={"qgen": {**QGEN, **qgen}, "qgen_delex": {"strategy": strategy}}.get(name, {})
        )
    return nlp


@pytest.mark.parametrize(
    "names", [order for size in (1, 2, 3) for order in itertools.permutations(PIPES, size)], ids=str
)
def test_every_subset_and_order(names):
    nlp = build(names)
    right = [name for name in PIPES if name in names]
    if list(names) != right:
        with pytest.raises(QGenError, match=f"wrong order: add them as {', '.join(right)},"):
            nlp(TEXT)
        return
    doc = ask(nlp, TEXT, drafts=["What tore the mooring?", "Who is Zorn?"])
    expected = texts(build(["qgen"])(TEXT)) * ("qgen" in names) + ["What tore the mooring?"] * (
        "qgen_relex" in names
    )
    if "qgen_delex" in names:
        assert doc._.delex.restore(doc._.delex.text) == TEXT
    if names != ("qgen_delex",):
        report = doc._.qgen_report
        assert texts(doc) == expected and report.returned == len(expected) > 0
        assert (texts(nlp(doc)), doc._.qgen_report) == (expected, report)  # a rerun changes nothing


def test_entities_must_come_first():
    nlp = annotator()
    nlp.add_pipe("qgen_delex", first=True)
    with pytest.raises(QGenError, match="add it after entity_ruler"):
        nlp(TEXT)


def test_delex_alone_is_multiple():
    delex = build(["qgen_delex"])(TEXT)._.delex
    assert delex.text.startswith("[PERSON 0] built the dam at [GPE 0].")
    assert (delex.entities["[GPE 0]"].text, delex.entities["[GPE 0]"].label_) == ("Port Alder", "GPE")
    assert delex.restore("[gpe0] or [GPE 1]") == "Port Alder or [GPE 1]"


@pytest.mark.parametrize(
    ("trained", "explicit", "on_doc", "seen"),
    [
        (None, None, "Mara Quill", "Mara Quill built the dam at Port Alder."),
        (None, "rare_word", "Mara Quill", "Mara Quill built the dam at Port Alder."),
        (None, "name", "[Name 0]", "Varnok built the dam at Telnok."),
        ("name", None, "[Name 0]", "[Name 0] built the dam at [Name 1]."),
        ("multiple", "multiple", "[PERSON 0]", "[PERSON 0] built the dam at [GPE 0]."),
    ],
)
def test_the_strategy_follows_the_generator(trained, explicit, on_doc, seen):
    nlp = build(PIPES[:2], explicit, model=scripted(strategy=trained))
    doc = ask(nlp, TEXT, ["Mara Quill"])
    assert doc._.delex.text.startswith(on_doc)
    assert generator_of(nlp).calls[0][0].passage.startswith(seen)
    assert texts(doc) == ["What built the dam at Port Alder?"]


def test_an_explicit_conflict_is_an_error():
    with pytest.raises(QGenError, match="trained with 'name'"):
        build(PIPES[:2], "multiple", model=scripted(strategy="name"))(TEXT)


def test_a_config_swaps_the_strategy():
    class People:
        name = "people"

        def tag(self, entity):
            return "Someone" if entity.label == "PERSON" else None

        def unknown(self, own, known, rare_words, rng):
            return own

    spacy.registry.misc.register("test.People.v1", func=lambda: People())
    doc = build(["qgen_delex"], {"@misc": "test.People.v1"})(TEXT)
    assert doc._.delex.text.startswith("[Someone 0] built the dam at Port Alder.")


def test_relex_restores_guards_and_reports():
    drafts = [
        "1. Who built [GPE 0]?",
        "who built Port Alder",
        "Who built [GPE 1]?",
        "Was [PERSON 0] there in 1931?",
        " ",
    ]
    doc = ask(build(["qgen_delex", "qgen_relex"]), TEXT, drafts=drafts)
    assert texts(doc) == ["Who built Port Alder?", "Was Mara Quill there in 1931?"]
    assert reasons(doc) == ["duplicate", "placeholder", "not_a_question"]
    assert (doc._.qgen_report.requested, doc._.qgen_report.reason) == (
        5,
        "3 of 5 supplied drafts were rejected.",
    )
    first, both = (TEXT[question.context_start : question.context_end] for question in doc._.questions)
    assert first == TEXT.split("\n")[0] and "Mara Quill" in both and "1931" in both


@needs_sm
def test_the_pipelines_ner_catches_a_lower_case_name():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("qgen_relex")
    assert reasons(ask(nlp, TEXT, drafts=["Who built the dam in the united states?"])) == ["unfaithful_name"]


def test_a_blank_pipeline_asks_too():
    nlp = spacy.blank("en")
    nlp.add_pipe("qgen", config=QGEN)
    assert "1931" in [question.answer for question in nlp(TEXT)._.questions]


@pytest.mark.parametrize(
    "config",
    [
        {"n": 0},
        {"per_answer": 0},
        {"min_score": 85},
        {"kind": "essay"},
        {"device": "tpu"},
        {"model": "x", "template": "{answer}"},
    ],
)
def test_wrong_settings_are_named(config):
    with pytest.raises(QGenError, match=list(config)[-1]):
        pipeline(**config)


def test_pipe_batches_across_documents():
    nlp = pipeline(n=1)
    inputs = [f"The ferry sank in {year}." for year in range(1900, 1906)]
    batched = [doc._.questions for doc in nlp.pipe(inputs)]
    assert [len(call) for call in generator_of(nlp).calls] == [6]
    assert batched == [nlp(text)._.questions for text in inputs]


def test_a_pipeline_can_be_pickled():
    nlp = build(PIPES)
    assert pickle.loads(pickle.dumps(nlp))(TEXT)._.questions == nlp(TEXT)._.questions != []


def test_training_another_pipe_leaves_qgen_alone():
    nlp = spacy.blank("en")
    nlp.add_pipe("textcat")
    nlp.add_pipe("qgen", config=QGEN)
    generator = generator_of(nlp)
    examples = [Example.from_dict(nlp.make_doc(TEXT), {"cats": {"a": 1.0, "b": 0.0}})]
    losses = nlp.update(examples, sgd=nlp.initialize(lambda: examples))
    assert list(losses) == ["textcat"]
    assert generator_of(nlp) is generator and generator.calls == []


def test_a_pipeline_saved_without_the_later_settings_loads(tmp_path):
    pipeline(n=2).to_disk(tmp_path)
    config = spacy.util.load_config(tmp_path / "config.cfg")
    for setting in ("keep_unfaithful", "scorer", "min_score"):
        del config["components"]["qgen"][setting]
    config.to_disk(tmp_path / "config.cfg")
    assert texts(spacy.load(tmp_path)(TEXT)) == texts(pipeline(n=2)(TEXT)) != []
