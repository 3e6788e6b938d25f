import os
import shutil
import subprocess
import sys
from unittest.mock import Mock

import ctranslate2
import pytest
import spacy
import torch
from spacy.training import Example
from support import ask, generator_of, needs_gpu, texts

from spacy_qgen import QGenError, Request
from spacy_qgen.models.seq2seq.convert import converted
from spacy_qgen.models.seq2seq.templates import check_template, fill

pytestmark = pytest.mark.usefixtures("empty_cache")

TEXT = "Mara built the dam in 1931."
QUESTIONS = ["Who built the dam?", "When did Mara build the dam?"]
only_t5 = pytest.mark.parametrize("checkpoint", ["t5"], indirect=True)


def build(checkpoint, engine="fast", **config):
    wrapped = {"@architectures": "spacy-qgen.Seq2SeqModel.v1", "name": str(checkpoint)}
    model = str(checkpoint) if engine == "fast" else {"@misc": "spacy-qgen.ThincSeq2Seq.v1", "model": wrapped}
    nlp = spacy.blank("en")
    nlp.add_pipe("qgen", config={"model": model, "verify": False, "device": "cpu", **config})
    return nlp


def questions(nlp):
    generator_of(nlp).spells = lambda text: True  # a vocabulary of whole words spells no single letter
    return texts(ask(nlp, TEXT, ["Mara", "1931"]))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize("engine", ["fast", "thinc"])
def test_each_architecture_runs_on_each_engine_with_highlights(checkpoint, engine, device):
    assert questions(build(checkpoint, engine, device=device)) == QUESTIONS


@pytest.mark.parametrize("engine", ["fast", "thinc"])
def test_openings_are_forced_and_long_prompts_are_not_cut(checkpoint, engine):
    requests = [Request(TEXT, (0, 4), opening="When"), Request(TEXT * 200, (0, 4))]
    forced, too_long = generator_of(build(checkpoint, engine)).generate(requests, "cpu")
    assert {draft.text.split()[0] for draft in forced} == {"When"}
    assert too_long == []


@only_t5
@pytest.mark.parametrize("engine", ["fast", "thinc"])
def test_a_saved_pipeline_needs_neither_checkpoint_nor_cache(checkpoint, engine, tmp_path, empty_cache):
    copy = shutil.copytree(checkpoint, tmp_path / "copy")
    build(copy, engine).to_disk(tmp_path / "saved")
    shutil.rmtree(copy)
    shutil.rmtree(empty_cache, ignore_errors=True)
    assert questions(spacy.load(tmp_path / "saved")) == QUESTIONS


@only_t5
def test_a_saved_pipeline_keeps_its_template_and_yields_to_another_model(checkpoint, tmp_path):
    build(checkpoint, template='{{"q"}} {answer}: {context}').to_disk(tmp_path)
    assert generator_of(spacy.load(tmp_path)).prompt(Request("a b", (0, 1))) == '{"q"} a: a b'
    with pytest.raises(QGenError, match=r"no model folder '\./other'"):
        questions(spacy.load(tmp_path, config={"components.qgen.model": "./other"}))
    (tmp_path / "qgen/manifest.json").write_text('{"format": 2}')
    with pytest.raises(QGenError, match="upgrade"):
        spacy.load(tmp_path)


@only_t5
def test_training_another_pipe_keeps_the_thinc_models_weights(checkpoint):
    nlp = build(checkpoint, "thinc")
    module = generator_of(nlp).engine.model.initialize().layers[0].shims[0]._model
    module.shared.weight.data += 1  # as training would leave it: not what the checkpoint holds
    before = [weights.clone() for weights in module.parameters()]
    nlp.add_pipe("textcat")
    examples = [Example.from_dict(nlp.make_doc(TEXT), {"cats": {"a": 1.0, "b": 0.0}})]
    nlp.update(examples, sgd=nlp.initialize(lambda: examples))
    after = generator_of(nlp).engine.model.initialize().layers[0].shims[0]._model.parameters()
    assert all(map(torch.equal, before, after))


@only_t5
def test_a_killed_conversion_and_concurrent_ones_leave_one_whole_model(checkpoint, empty_cache):
    convert = (
        "import sys; from spacy_qgen.models.seq2seq import convert; print(convert.converted(sys.argv[1]))"
    )
    die = "import os; from spacy_qgen.models.seq2seq import convert; convert.asdict = lambda _: os._exit(9); "
    assert (
        subprocess.run([sys.executable, "-c", die + convert, checkpoint], capture_output=True).returncode == 9
    )
    assert [file.parent.suffix for file in empty_cache.rglob("model.bin")] == [".partial"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen([sys.executable, "-c", convert, checkpoint], **pipes) for _ in range(2)]
    outputs = [run.communicate() for run in runs]
    (model,) = empty_cache.rglob("model.bin")
    assert [out.strip() for out, _ in outputs] == [str(model.parent)] * 2
    assert sum(err.count("Converting") for _, err in outputs) == 1
    assert questions(build(checkpoint)) == QUESTIONS


@only_t5
def test_a_changed_checkpoint_is_converted_again(checkpoint, tmp_path, empty_cache):
    copy = shutil.copytree(checkpoint, tmp_path / "copy")
    first = converted(str(copy))
    assert converted(str(copy)) == first and first.is_relative_to(empty_cache)
    os.utime(copy / "model.safetensors", (1, 1))
    assert converted(str(copy)) != first


@only_t5
def test_a_missing_gpu_is_named(checkpoint):
    with pytest.raises(QGenError, match="'cuda:99' is not available"):
        questions(build(checkpoint, device="cuda:99"))


@pytest.fixture
def gpu(monkeypatch, request):
    """PyTorch sees a GPU, with which CTranslate2 works, or fails at the step that the parameter names."""
    real, used = ctranslate2.Translator, []
    missing = RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")

    def translator(folder, device, **options):
        if (device, request.param) == ("cuda", "load"):
            raise ValueError("This CTranslate2 package was not compiled with CUDA support")
        inner = real(folder, device="cpu", **options)

        def translate_batch(*args, **options):
            if (device, request.param) == ("cuda", "first use"):
                raise missing
            used.append(device)
            return inner.translate_batch(*args, **options)

        return Mock(device=device, num_translators=1, translate_batch=translate_batch)

    monkeypatch.setattr(
        "spacy_qgen.models.seq2seq.ct2.resolve_device", lambda d: d if d == "cpu" else "cuda:0"
    )
    monkeypatch.setattr(ctranslate2, "Translator", translator)
    return used


@only_t5
@pytest.mark.parametrize(
    ("gpu", "device"), [("load", "cpu"), ("first use", "cpu"), ("never", "cuda")], indirect=["gpu"]
)
def test_auto_takes_a_gpu_only_if_it_works_and_else_says_one_line(checkpoint, gpu, device, caplog):
    nlp = build(checkpoint, device="auto")
    assert questions(nlp) == questions(nlp) == QUESTIONS and set(gpu) == {device}
    lines = [line for line in caplog.messages if "Converting" not in line]
    assert ["cuBLAS 12. It runs on the CPU" in line for line in lines] == [True] * (device == "cpu")


@only_t5
@pytest.mark.parametrize("gpu", ["load", "first use"], indirect=True)
def test_a_named_gpu_that_does_not_work_is_an_error(checkpoint, gpu):
    with pytest.raises(QGenError, match=r"^.* cannot use the GPU .*cuBLAS 12.*--device cpu.*\Z"):
        questions(build(checkpoint, device="cuda"))


def test_templates():
    assert fill("q: {highlighted}", Request("By {Mara}.", (3, 9))) == "q: By <hl> {Mara} <hl>."
    assert check_template("{context} {answer}") and not check_template("{context}")
    for faulty in ("{answer}", "{context} {topic}", "{context", "{context} {}"):
        with pytest.raises(QGenError, match="must hold"):
            check_template(faulty)
