"""The real default models, as users run them."""

import json
import os
import subprocess
import sys

import pytest
import spacy
import torch
from support import ask, assert_offsets, needs_sm, texts

import spacy_qgen
from spacy_qgen.corpus.order import Order
from spacy_qgen.models.seq2seq.tuned import Brief, Pair
from spacy_qgen.pipeline.load import with_preset

pytestmark = pytest.mark.models

TEXT = (
    "Marie Curie was born in Warsaw in 1867. She moved to Paris to study physics at the Sorbonne. "
    "Her notebooks are still radioactive, and are kept in boxes lined with lead."
)


@pytest.mark.parametrize("entities", [pytest.param("spacy", marks=needs_sm), "hub"])
def test_the_main_job_with_either_source_of_entities(entities):
    doc = spacy_qgen.load(3, entities=entities)(TEXT)
    assert {("Marie Curie", "PERSON"), ("1867", "DATE")} <= {
        (entity.text, entity.label_) for entity in doc.ents
    }
    assert len(set(texts(doc))) == 3
    assert_offsets(TEXT, doc._.questions)


def test_a_missing_spacy_model_is_announced_in_one_line(monkeypatch, caplog):
    monkeypatch.setattr(spacy.util, "is_package", lambda name: False)
    assert "qgen_ents" in spacy_qgen.load().pipe_names
    (line,) = caplog.messages
    assert "dslim/distilbert-NER" in line and "python -m spacy download en_core_web_sm" in line


@pytest.mark.parametrize(
    ("text", "answer", "wanted"),
    [
        ("The Łódź tram line opened in 1898.", "1898", "Łódź"),
        ("Nurse Imke gave 5 µg of the drug at −4 °C in 1998.", "1998", "5 µg"),
        ("The Brindle™ kettle heats ﬁltered water in ninety seconds.", "ninety seconds", "Brindle™"),
        ("Type </s> or <pad> to end the tape. The archive in Tarnby holds 400 tapes.", "400", "Tarnby"),
        (
            "The dam opened in 1931 near Port\nAlder. It supplies three valleys with water.",
            "port alder",
            "dam",
        ),
        ("The set {2, 4} satisfies x < 5 and was first listed by Mara Quill.", "Mara Quill", "Who"),
        ("The rod is 3.75 m long and is coated with Ca(OH)2.", "3.75 m", "rod"),
        ("Hall 112 seats 12 pupils.", "12", "How many"),
        (
            "Shed 1 holds crates of pears. " * 120 + "The last ferry leaves from Gull Pier.",
            "Gull Pier",
            "ferry",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_awkward_text(default_nlp, text, answer, wanted):
    (question,) = ask(default_nlp, text, [answer])._.questions
    assert wanted in question.text
    assert_offsets(text, [question])


def test_three_answers_from_one_sentence(default_nlp):
    answers = ["Orla River", "Lake Fenn", "Stonewick"]
    doc = ask(default_nlp, "The Orla River joins Lake Fenn at Stonewick.", answers)
    assert len(set(texts(doc))) == 3
    assert not [answer for answer, question in zip(answers, texts(doc), strict=True) if answer in question]


def test_a_text_that_repeats_itself_gives_one_question_and_a_reason(default_nlp):
    doc = default_nlp("The pump runs at dawn. The pump runs at dawn. At dawn, the pump runs.")
    assert len(texts(doc)) == 1 and doc._.qgen_report.reason


def test_bullets_keep_their_heading(default_nlp):
    doc = default_nlp("Copper\n- melts at 1085 °C\nTin\n- melts at 232 °C")
    pairs = {
        ("tin" in question.text.lower().replace("melting", ""), question.answer)
        for question in doc._.questions
    }
    assert pairs == {(False, "1085 °C"), (True, "232 °C")}


def test_the_reader_reads_past_its_window_and_can_find_nothing(default_nlp):
    passage = "Pears are kept in crates. " * 150 + "The last ferry leaves from Gull Pier."
    pairs = [("Where does the last ferry leave from?", passage), ("Who invented the telephone?", TEXT)]
    readings = default_nlp.get_pipe("qgen").settings.reader.read(pairs, "cpu")
    assert [reading.text for reading in readings] == ["Gull Pier", ""]


def test_the_thinc_model_writes_what_the_fast_path_writes():
    nlp = spacy.blank("en")
    model = {"@misc": "spacy-qgen.ThincSeq2Seq.v1", "model": {"@architectures": "spacy-qgen.Seq2SeqModel.v1"}}
    nlp.add_pipe("qgen", config={"model": model, "verify": False})
    slow, fast = (ask(each, TEXT, ["Warsaw"]) for each in (nlp, spacy_qgen.load(model="google/flan-t5-base")))
    assert texts(slow) == texts(fast) == ["Where was Marie Curie born?"]


def test_pytorch_keeps_its_threads():
    threads = torch.get_num_threads()
    nlp = spacy.blank("en")
    nlp.add_pipe("qgen", config={"n": 1, "verify": False})
    assert texts(nlp(TEXT)) and torch.get_num_threads() == threads


def run_python(code, *args, **env):
    # The timeout turns a hang into a failure; it is no test of speed.
    command = [sys.executable, "-c", code, *map(str, args)]
    return json.loads(subprocess.check_output(command, env={**os.environ, **env}, timeout=300))


def test_a_saved_pipeline_runs_offline_with_an_empty_cache(tmp_path):
    nlp = spacy_qgen.load(2, entities="hub")
    nlp.to_disk(tmp_path / "first")
    spacy.load(tmp_path / "first").to_disk(tmp_path / "first")  # over the folder that it reads from
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    code = """
import json, spacy, sys
print(json.dumps([q.text for q in spacy.load(sys.argv[1])(sys.argv[2])._.questions]))
"""
    cache = str(tmp_path / "cache")
    offline = run_python(
        code, moved, TEXT, HF_HUB_OFFLINE="1", HF_HOME=cache, HF_HUB_CACHE=cache, HF_ASSETS_CACHE=cache
    )
    assert offline == texts(nlp(TEXT)) != []


def test_two_processes_do_not_hang_after_the_parent_has_run_and_dropped_models():
    code = """
import gc, json, os, spacy_qgen, sys
gc.disable()  # so that the dropped pipeline is left for the children to collect
os.register_at_fork(after_in_child=gc.collect)
spacy_qgen.load(1, entities="hub")(sys.argv[1])
nlp = spacy_qgen.load(1, entities="hub")
docs = [nlp(sys.argv[1]), *nlp.pipe([sys.argv[1]] * 2, n_process=2, batch_size=1)]
print(json.dumps([doc._.questions[0].text for doc in docs]))
"""
    alone, *forked = run_python(code, TEXT)
    assert forked == [alone, alone]


@pytest.mark.parametrize("kernels", [{}, {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}])
def test_drafts_do_not_depend_on_their_batch(kernels):
    code = f"""
from spacy_qgen.pipeline.registry import make_seq2seq
generator = make_seq2seq()
prompts = ["Who is this? " + " ".join({TEXT!r}.split()[:count]) for count in (2, 5, 9, 14, 20, 27, 33)]
alone = [generator.complete([prompt], 2, "cpu")[0] for prompt in prompts]
print(sum(a == b for a, b in zip(alone, generator.complete(prompts, 2, "cpu"))))
"""
    # MKL, which CTranslate2 picks on Intel's processors, rounds a score's last digit by the batch's size.
    env = os.environ | kernels | {"CT2_USE_MKL": "0"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env).strip() == b"7"


def test_the_tuned_model_copies_its_answer_and_tells_right_from_wrong(default_nlp):
    model, born = default_nlp.get_pipe("qgen").settings.generator, "Marie Curie was born in Warsaw in 1867."
    ([(pair, _)],) = model.pairs([Brief("", born)], "cpu")
    assert pair.answer in born and pair.question.endswith("?")
    trials = [Pair("Where was Marie Curie born?", answer).trial(TEXT) for answer in ("Warsaw", "Paris")]
    right, wrong = model.judge(trials, "cpu")
    assert right.right > 0.5 > wrong.right


def test_the_untuned_model_still_asks():
    doc = spacy_qgen.load(3, model="google/flan-t5-base")(TEXT)
    assert len(set(texts(doc))) == 3
    assert_offsets(TEXT, doc._.questions)


@needs_sm
def test_only_the_command_does_without_lemmas():
    assert set(spacy_qgen.load().pipe_names) - set(Order().load().pipe_names) == {"lemmatizer"}


def test_a_run_with_the_default_preset_is_still_found_to_resume():
    earlier = Order({"model": "google/flan-t5-base"}).digest([])
    assert Order(with_preset("default", {}), preset="default").digest([]) == earlier
    assert Order({"model": "qgen-t5-base"}).digest([]) != earlier
