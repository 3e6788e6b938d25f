import json
import shutil

import pytest
import spacy
import torch
from spacy.pipeline import TrainablePipe
from spacy.training import Example
from spacy.util import load_config
from support import ROOT, ask, generator_of, needs_gpu, qgen, read_jsonl, texts, write_jsonl
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from spacy_qgen import QGenError
from spacy_qgen.delex.strategies import STRATEGIES
from spacy_qgen.models.seq2seq.ct2 import CTranslate2Engine
from spacy_qgen.models.seq2seq.wrapped import module_of
from spacy_qgen.research.training.corpus import Corpus

pytestmark = pytest.mark.usefixtures("empty_cache")
QUICK = {"training__accumulate_gradient": 1, "training__optimizer__learn_rate__initial_rate": 0.01}
DAM, FERRY = "Ivo Brandt built the dam in 1952.", "The old ferry sank near Oslo, they say."
ASKED = ["Why did Ivo Brandt's dam hold in 1952?", "What sank near Oslo, and how?"]


@pytest.fixture(scope="module")
def masked(train, settings, tmp_path_factory):
    return train(tmp_path_factory.mktemp("masked"), settings(steps=120, vars__strategy="multiple", **QUICK))


def weights(model, name):
    return AutoModelForSeq2SeqLM.from_pretrained(model / "qgen/generator").state_dict()[name]


def test_a_trained_pipeline_puts_new_names_into_what_it_learned(masked):
    nlp = spacy.load(masked)
    assert isinstance(nlp.get_pipe("qgen"), TrainablePipe)
    assert [texts(nlp(text))[0] for text in (DAM, FERRY)] == ASKED
    assert nlp(DAM)._.questions[0].answer is None
    assert isinstance(generator_of(nlp).engine, CTranslate2Engine)
    assert nlp.meta["performance"]["qgen_rouge_l"] == 1.0
    assert nlp.meta["performance"]["qgen_likelihood"] > 0.5


def test_a_placeholder_is_one_token_in_ctranslate2_too(masked):
    engine = generator_of(spacy.load(masked)).engine
    tokenizer, _ = engine.describe()
    vocabulary = json.loads((engine._folder() / "shared_vocabulary.json").read_bytes())
    for placeholder in ("[PERSON 0]", "[WORK_OF_ART 99]"):  # the second is not in the corpus
        (token,) = tokenizer.encode(placeholder, add_special_tokens=False)
        assert vocabulary[token] == placeholder


def test_the_command_runs_it_by_pipeline_and_by_its_generator_s_folder(masked, corpus, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": DAM}])
    for options in (
        ["--pipeline", masked],
        ["--pipeline", corpus / "ner", "--model", masked / "qgen/generator"],
    ):
        assert qgen("generate", source, *options, "-o", tmp_path / "out.jsonl").exit_code == 0
        assert read_jsonl(tmp_path / "out.jsonl")[0]["questions"][0]["text"] == ASKED[0]


def test_its_strategy_survives_saving_in_int8_and_cannot_be_changed(masked, corpus, tmp_path):
    nlp = spacy.load(corpus / "ner")
    nlp.add_pipe(
        "qgen", config={"model": str(shutil.copytree(masked / "qgen/generator", tmp_path / "moved"))}
    )
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "moved")
    assert texts(spacy.load(tmp_path / "saved")(DAM)) == ASKED[:1]
    with pytest.raises(QGenError, match=r"'name', but .* was trained with 'multiple'"):
        spacy.load(masked, config={"components.qgen.model.strategy": "name"})


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize("kind", ["bart", "pegasus"])
def test_the_paper_s_configs_train_tiny_models(kind, device, train, settings, base, tmp_path):
    own = {"components__qgen__draft_ranker__name": base("gpt2"), "training__optimizer__learn_rate": 0.01}
    overrides = settings(
        kind, 150, vars__strategy="name_push", vars__device=device, training__dropout=0.0, **own
    )
    nlp = spacy.load(train(tmp_path, overrides, f"{kind}-large"))
    assert len(nlp(DAM)._.questions) == 1  # which beam is up to a random GPT-2
    likeliest = {"components.qgen.draft_ranker": {"@misc": "spacy-qgen.DraftRanker.v1"}}
    assert texts(spacy.load(tmp_path / "model-best", config=likeliest)(DAM)) == ASKED[:1]


@pytest.mark.parametrize("name", ["google/pegasus-large", "facebook/bart-large"])
def test_the_paper_s_configs_have_its_settings(name):
    config = load_config(ROOT / "configs" / f"{name.split('/')[1]}.cfg", interpolate=True)
    training, component = config["training"], config["components"]["qgen"]
    assert (training["max_steps"], training["eval_frequency"]) == (100_000, 10_000)
    assert (training["batcher"]["size"], training["optimizer"]["learn_rate"]) == (12, 1e-5)
    assert component["model"]["model"]["name"] == name
    assert component["keep_unfaithful"] and not component["model"]["takes_answer"]


@needs_gpu
def test_cuda_computes_in_bfloat16(masked, corpus):
    nlp = spacy.load(masked, config={"components.qgen.model.device": "cuda"})
    seen = []
    module_of(nlp.get_pipe("qgen").model).lm_head.register_forward_hook(lambda *a: seen.append(a[2].dtype))
    nlp.update(list(Corpus(corpus / "train.jsonl", False, 0)(nlp)))
    assert seen == [torch.bfloat16]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_strategy_trains_and_keeps_t5_s_own_output_layer(strategy, train, settings, base, tmp_path):
    model = train(tmp_path, settings(vars__strategy=strategy))
    before = AutoModelForSeq2SeqLM.from_pretrained(base("t5")).lm_head.weight
    after = weights(model, "lm_head.weight")[: len(before)]
    assert 0 < (after - before).abs().max() < 0.01
    generator = generator_of(spacy.load(model))
    assert generator.strategy == strategy
    assert ("mooring" in generator.rare_words) == (strategy == "rare_word")
    added = AutoTokenizer.from_pretrained(model / "qgen/generator").get_added_vocab()
    assert ("[Name 0]" in added, "[GPE 0]" in added) == ("name" in strategy, "multiple" in strategy)


def test_the_switch_trains_a_generator_that_takes_answers(train, settings, tmp_path):
    nlp = spacy.load(
        train(tmp_path, settings(steps=150, vars__strategy="none", vars__takes_answer=True, **QUICK))
    )
    (question,) = ask(nlp, "A storm tore the mooring loose.", ["A storm"])._.questions
    assert (question.text, question.answer) == ("What tore the mooring loose?", "A storm")


def test_accumulated_parts_make_the_whole_batch_s_step(train, settings, tmp_path):
    whole, parts = (
        weights(train(tmp_path / str(n), settings(training__accumulate_gradient=n)), "lm_head.weight")
        for n in (1, 3)
    )
    assert torch.allclose(whole, parts, atol=1e-6)


def test_another_pipe_s_training_leaves_it_alone_and_its_own_goes_on(masked, corpus):
    nlp = spacy.load(masked)
    head = module_of(nlp.get_pipe("qgen").model).lm_head.weight
    before = head.detach().clone()
    nlp.add_pipe("textcat")
    other = [Example.from_dict(nlp.make_doc(DAM), {"cats": {"a": 1.0, "b": 0.0}})]
    with nlp.select_pipes(disable="ner"):
        optimizer = nlp.initialize(lambda: other)
    optimizer.learn_rate = 0.01
    nlp.update(other, sgd=optimizer)
    assert torch.equal(head, before) and texts(nlp(DAM)) == ASKED[:1]
    nlp.update(list(Corpus(corpus / "train.jsonl", False, 0)(nlp)), sgd=optimizer, exclude=["textcat"])
    assert not torch.equal(head, before)
    assert not isinstance(generator_of(nlp).engine, CTranslate2Engine)  # it would hold the old weights


def test_a_model_from_a_gpu_is_scored_without_one(masked, corpus):
    nlp = spacy.load(masked, config={"components.qgen.model.device": "cuda:99"})
    assert nlp.evaluate(Corpus(corpus / "dev.jsonl", False, 0)(nlp))["qgen_likelihood"] > 0.5


def test_bytes_would_lose_the_weights(masked):
    with pytest.raises(QGenError, match=r"use nlp\.to_disk"):
        spacy.load(masked).to_bytes()


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ({"vars__strategy": "rare"}, "Unknown strategy 'rare'"),
        ({"vars__device": "cuda:99"}, "'cuda:99' is not available"),
        ({"paths__train": "absent.jsonl"}, "no corpus file absent.jsonl"),
        ({"paths__train": str(ROOT / "assets/sample.jsonl")}, "line 1: this is no prepared pair"),
        ({"training__score_weights__qgen_rougeL": 1.0}, "Unknown score 'qgen_rougeL'"),
        ({"training__optimizer__use_averages": True}, "Adam.v1 only"),
        ({"components__qgen__model__template": "{context} {answer}"}, "takes_answer is false"),
    ],
)
def test_a_wrong_setting_is_named(override, message, train, settings, tmp_path):
    with pytest.raises(QGenError, match=message):
        train(tmp_path, settings(**override))
