import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import safetensors.torch
import spacy
import torch
from spacy.util import import_file
from support import ROOT, ask, generator_of, needs_gpu, qgen, recognizer, texts
from thinc.api import Adam
from tiny import save_base

from scripts import study_measure
from spacy_qgen import QGenError, Request
from spacy_qgen.models.seq2seq.templates import INSTRUCTION
from spacy_qgen.research.commonsense.completion import Completer
from spacy_qgen.research.commonsense.conceptnet import build_index
from spacy_qgen.research.commonsense.design import Design
from spacy_qgen.research.commonsense.discriminator import Discriminator
from spacy_qgen.research.commonsense.fitted_discriminator import FittedDiscriminator
from spacy_qgen.research.commonsense.knowledge import concepts_of
from spacy_qgen.research.training.adversary import Adversary
from spacy_qgen.research.training.commonsense import TrainableCommonsense
from spacy_qgen.research.training.pairs import Pair, write_pairs

import_file("stopping", Path(__file__).with_name("stopping.py"))
FERRY, PLANTS = "The ferry sank in the night.", "The plants turned brown."
WORDINGS = ["Why did it sink?", "What made it go down?", "How was it lost?"]
PAIRS = [
    *(
        Pair(text, FERRY, text, free_answer="A storm hit the ferry", wrong_answers=("Rust",))
        for text in WORDINGS
    ),
    Pair("dry", PLANTS, "What did they lack?", free_answer="Water", wrong_answers=("Sun",)),
]
STORM = ("storm", "Causes", "wave")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A corpus, an index, and tiny models. The T5 can write the questions, as a real one writes English."""
    folder = tmp_path_factory.mktemp("commonsense")
    words = [text for pair in PAIRS for text in (pair.text, pair.question, pair.free_answer)]
    words += ["Based on the context and the answer, generate a question. Context: Answer:"]
    for kind in ("roberta", "t5", "gpt2"):
        save_base(kind, words * 3, folder / kind)
    write_pairs(folder / "train.jsonl", PAIRS)
    write_pairs(folder / "dev.jsonl", PAIRS[-1:])
    recognizer().to_disk(folder / "ner")
    build_index([(STORM, 1), (("plant", "Desires", "water"), 1)], folder / "index.sqlite")
    teach(folder / "t5")
    return folder


def teach(folder):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    prompts = tokenizer([FERRY] * len(PAIRS), return_tensors="pt").input_ids
    labels = tokenizer([pair.question for pair in PAIRS], padding=True, return_tensors="pt").input_ids
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(60):
        noise = torch.randint(4, len(tokenizer), prompts.shape)
        model(noise, labels=labels.masked_fill(labels == 0, -100)).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)


def overrides_for(home, steps, decoder="t5", **more):
    return {
        "paths.corpus": str(home),
        "paths.conceptnet": str(home / "index.sqlite"),
        "paths.comet": str(home / "t5"),
        "paths.cache": None,
        "vars.encoder": str(home / "roberta"),
        "vars.decoder": str(home / decoder),
        "vars.strong_reader": str(home / "t5"),
        "vars.device": "cpu",
        "vars.knowledge": True,
        "vars.adversarial": True,
        "components.qgen.entailment": "auto",
        "components.qgen.model.width": 32,
        "training.max_steps": steps,
        "training.eval_frequency": steps,
        "training.optimizer.learn_rate.warmup_steps": 1,
        **{key.replace("__", "."): value for key, value in more.items()},
    }


def learner(home, **settings):
    names = {"encoder": "roberta", "decoder": "t5", "strong_reader": "t5", "conceptnet": "index.sqlite"}
    design = Design(**{role: str(home / name) for role, name in names.items()}, width=32, device="cpu")
    generator = TrainableCommonsense(replace(design, **settings))
    torch.manual_seed(0)
    generator.prepare(PAIRS)
    return generator


def take_steps(generator, count, rate=0.01):
    for _ in range(count):
        generator.learn(PAIRS, 0.0)
        generator.step(Adam(rate, L2=0.0, use_averages=False))


def train_long(home, train, name, **more):
    overrides = overrides_for(
        home,
        150,
        training__optimizer__learn_rate__initial_rate=0.02,
        components__qgen__model__spread=1.0,
        components__qgen__model__adversarial_every=25,
        paths__cache=str(home / "cache"),
        **more,
    )
    return train(home / name, overrides, "commonsense-cpu")


@pytest.fixture(scope="module")
def trained(home, train):
    return train_long(home, train, "trained")


def test_it_asks_in_several_ways_and_shows_its_triples(trained):
    questions = ask(spacy.load(trained), FERRY, ["A storm hit the ferry"])._.questions
    assert sorted(question.text for question in questions) == sorted(WORDINGS)
    assert {question.kind for question in questions} == {"deep"}
    triples = questions[0].meta["triples"]
    assert list(STORM) in triples and any(relation == "xWant" for _, relation, _ in triples)


def test_drafts_follow_the_seed_and_not_the_batch(trained):
    generator = generator_of(spacy.load(trained))
    request = Request(FERRY, drafts=8, free_answer="A storm hit the ferry")

    def drafts(*requests):
        return [draft.text for draft in generator.generate(requests, "cpu")[-1]]

    assert drafts(request) == drafts(Request(PLANTS, (4, 10)), request)
    assert drafts(replace(request, seed=1)) != drafts(request) != drafts(replace(request, retry=1))


def test_the_saved_pipeline_holds_only_what_was_trained(trained, home, tmp_path):
    folder = trained / "qgen/generator"
    assert sorted(file.name for file in (trained / "qgen").rglob("*") if file.is_file()) == [
        "commonsense.json",
        "conceptnet.sqlite",
        "manifest.json",
        "weights.safetensors",
    ]
    parts = {name.split(".")[0] for name in safetensors.torch.load_file(folder / "weights.safetensors")}
    assert parts == {"latents", "steer", "discriminator", "shallow_reader", "steps"}
    assert json.loads((folder / "commonsense.json").read_text())["bases"]["decoder"] == str(home / "t5")
    nlp = spacy.load(shutil.copytree(trained, tmp_path / "copy"))
    nlp.to_disk(tmp_path / "copy")
    expected = texts(ask(spacy.load(trained), FERRY, ["A storm"]))
    assert texts(ask(spacy.load(tmp_path / "copy"), FERRY, ["A storm"])) == expected != []
    assert texts(ask(pickle.loads(pickle.dumps(nlp)), FERRY, ["A storm"])) == expected


def test_it_loads_from_another_folder_and_writes_nothing_there(home, train, tmp_path, monkeypatch):
    monkeypatch.chdir(home)
    saved = train(tmp_path / "out", overrides_for(Path(), 1, paths__cache="features"), "commonsense-cpu")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert generator_of(spacy.load(saved)).generate([Request(FERRY, (4, 9))], "cpu")[0]
    assert not list(Path().iterdir())


def test_training_loads_no_verifier_and_the_saved_pipeline_has_one(home, train, tmp_path):
    overrides = overrides_for(home, 1, components__qgen__entailment=str(tmp_path / "absent"))
    assert (
        spacy.load(train(tmp_path / "out", overrides, "commonsense-cpu")).get_pipe("qgen").settings.verifier
    )


def test_the_laptop_s_default_needs_no_knowledge_and_no_reader(home, train, tmp_path):
    absent = {
        key: str(tmp_path / "none") for key in ("paths.comet", "paths.conceptnet", "vars.strong_reader")
    }
    overrides = overrides_for(home, 1) | absent
    del overrides["vars.knowledge"], overrides["vars.adversarial"]
    generator = generator_of(spacy.load(train(tmp_path / "out", overrides, "commonsense-cpu")))
    (drafts,) = generator.generate([Request(FERRY, (4, 9))], "cpu")
    assert drafts and not any(draft.triples for draft in drafts)


def test_what_cannot_run_says_why(trained, tmp_path):
    with pytest.raises(QGenError, match="do not fit the config"):
        ask(spacy.load(trained, config={"components.qgen.model.knowledge": False}), FERRY, ["Wind"])
    with pytest.raises(QGenError, match="cannot be trained further"):
        generator_of(spacy.load(trained)).learn(PAIRS, 0.0)
    (shutil.copytree(trained, tmp_path / "copy") / "qgen/generator/weights.safetensors").write_bytes(b"cut")
    with pytest.raises(QGenError, match="is damaged"):
        ask(spacy.load(tmp_path / "copy"), FERRY, ["Wind"])
    (tmp_path / "copy/qgen/generator/commonsense.json").write_text("{}")
    with pytest.raises(QGenError, match="is damaged"):
        spacy.load(tmp_path / "copy")
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "qgen", config={"kind": "deep", "model": {"@misc": "spacy-qgen.Commonsense.v1", "knowledge": False}}
    )
    with pytest.raises(QGenError, match="is not trained"):
        ask(nlp, FERRY, ["Wind"])


def test_evaluate_averages_over_a_pair_s_questions_and_trains_qa_models(trained, home, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_qgen.research.evaluation.judges.build_recognizer", recognizer)
    write_pairs(tmp_path / "test.jsonl", PAIRS[:1])
    options = ["--per-pair", 3, "--quick", "--qae", home / "train.jsonl", "--qae-model", home / "t5"]
    result = qgen(
        "evaluate", tmp_path / "test.jsonl", "--pipeline", trained, *options, "-o", tmp_path / "s.json"
    )
    assert result.exit_code == 0, result.stderr
    metrics = json.loads((tmp_path / "s.json").read_text())["results"][0]["metrics"]
    assert metrics["rougeL"]["value"] == pytest.approx((1 + 2 / 9 + 2 / 8) / 3)  # the others share "it"
    assert (metrics["qae"]["total"], metrics["r_qae"]["total"]) == (1, 3)


def measured(monkeypatch, output, *options):
    monkeypatch.setattr("sys.argv", ["", *map(str, [*options, "--device", "cpu", "--output", output])])
    study_measure.main()
    return json.loads(output.read_text())["train"]


def test_the_study_scores_drafts_as_evaluate_does_and_probes_the_parts(train, home, tmp_path, monkeypatch):
    # With clusters, the passage alone settles z_u, and the graph's effect is as small as a rounding error.
    trained = train_long(home, train, "entangled", vars__disentangle=False)
    monkeypatch.setattr("spacy_qgen.research.evaluation.judges.build_recognizer", recognizer)
    options, file = [home / "train.jsonl", "--pipeline", trained], tmp_path / "scores.json"
    qgen("evaluate", *options, "--device", "cpu", "-o", file, "--per-pair", 3, "--quick", "--decoding", "top")
    theirs = json.loads(file.read_text())["results"][0]["items"]
    ours = measured(monkeypatch, file, *options)
    assert all(own.items() <= full.items() for own, full in zip(ours, theirs, strict=True))
    swap, record = measured(monkeypatch, file, *options, "--decoding", "probe").values()
    assert record["updates"] == 4  # before step 100, and at 100, 125 and 150
    assert swap["graphs"]["total"] == len(PAIRS) and swap["graphs"]["value"] > 0


def test_the_study_s_untuned_decoder_is_the_frozen_model(home, tmp_path, monkeypatch):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    options = [home / "train.jsonl", "--model", home / "t5", "--decoding"]
    greedy, beams = (measured(monkeypatch, tmp_path / "s", *options, each) for each in ("greedy", "beams"))
    model, tokenizer = (each.from_pretrained(home / "t5") for each in (AutoModelForSeq2SeqLM, AutoTokenizer))
    prompt = tokenizer(INSTRUCTION.format(context=FERRY, answer=PAIRS[0].free_answer), return_tensors="pt")
    for found, width in ((greedy, 1), (beams, 3)):
        search = {"num_beams": width, "num_return_sequences": width, "early_stopping": width > 1}
        ids = model.generate(prompt.input_ids, max_new_tokens=48, **search)
        assert [each["prediction"] for each in found[:width]] == tokenizer.batch_decode(ids, True)


@pytest.mark.parametrize("graph_text", [True, False])
def test_the_decoder_reads_the_graph_only_as_text(graph_text, home):
    """The new prefix is all zeros, so nothing comes through the latents yet."""
    generator = learner(home, adversarial=False, graph_text=graph_text)
    assert bool(study_measure.swap_losses(generator, PAIRS)["graphs"]["value"]) == graph_text
    request = Request(FERRY, free_answer="A storm")
    assert (
        concepts_of(request, [STORM, ("ferries", "IsA", "boat"), ("wave", "IsA", "sea")])
        == "Related: wave, boat, sea"
    )


def test_validation_by_the_prior_does_not_hear_the_posterior(home):
    for validation, hears in (("prior", False), ("posterior", True)):
        generator = learner(home, adversarial=False, validation=validation)
        take_steps(generator, 3)
        before = generator.loss(PAIRS)
        generator.weights().latents.expression.posterior[-1].bias.data += 1
        assert (generator.loss(PAIRS) != before) == hears


@pytest.mark.parametrize(
    ("settings", "absent"),
    [
        ({}, ["tuned"]),
        ({"mmd": "printed"}, ["tuned"]),
        ({"graph_text": True, "expression_prior": "answer"}, ["tuned"]),
        ({"knowledge": False}, ["tuned", "latents.gcn"]),
        ({"adversarial": False}, ["tuned", "discriminator"]),
        ({"latents": False}, ["tuned", "latents"]),
        ({"prefix": False}, ["steer.places"]),
    ],
)
def test_every_part_that_a_switch_leaves_is_trained(settings, absent, home):
    generator = learner(home, free_bits=0.0, **settings)
    network, encoder = generator.weights(), generator.decoder.model.get_encoder()
    before = {name: each.clone() for name, each in network.named_parameters() if each.requires_grad}
    frozen = [each.clone() for each in encoder.parameters()]
    take_steps(generator, 2)
    parts = ["tuned", "steer.places", "latents", "latents.gcn", "discriminator"]
    assert [part for part in parts if not any(name.startswith(part) for name in before)] == [
        part for part in parts if part.startswith(tuple(absent))
    ]
    assert [name for name, old in before.items() if torch.equal(old, network.get_parameter(name))] == []
    assert all(map(torch.equal, frozen, encoder.parameters()))


def test_without_disentangling_the_priors_are_standard(home):
    generator = learner(home, disentangle=False)
    take_steps(generator, 1)
    generator.learn(PAIRS, 0.0)
    latents = generator.weights().latents
    assert not latents.expression.means.any() and latents.expression.posterior[0].weight.grad.any()
    assert latents.content_information.critic.weight.grad is None


def loss_after_rewards(generator):
    """That of the question with "How", as a share of what it was."""
    requests, questions = generator._lessons(PAIRS * 4)
    before = generator.loss(PAIRS[2:3])
    optimizer = torch.optim.Adam(generator.weights().parameters(), 0.01)
    for _ in range(10):
        generator._adversary.loss(requests, questions, generator.inputs(requests, "cpu")).backward()
        optimizer.step()
        optimizer.zero_grad()
    return generator.loss(PAIRS[2:3]) / before


def test_the_reward_moves_the_generator_towards_what_scores_high(home, monkeypatch):
    generator = learner(home, latents=False)

    def score(self, requests, questions, is_real):
        return torch.tensor([0.5 if is_real else 0.1 + 0.8 * text.startswith("How") for text in questions])

    monkeypatch.setattr(Adversary, "_score", score)
    assert loss_after_rewards(generator) < 0.8


def test_the_fitted_discriminator_learns_before_its_first_reward(home, monkeypatch):
    generator = learner(home, discriminator_pairs=8, adversarial_after=2)
    discriminator, forward, seen = generator.weights().discriminator, FittedDiscriminator.forward, []
    monkeypatch.setattr(
        FittedDiscriminator,
        "forward",
        lambda own, leads: seen.append(own.weights.any()) or forward(own, leads),
    )
    take_steps(generator, 2)
    assert not seen and not discriminator.memory.any()
    take_steps(generator, 2)
    assert seen and all(seen) and discriminator.record()["updates"] == 3


def test_the_fitted_discriminator_rewards_what_it_takes_for_real(home, monkeypatch):
    generator = learner(home, latents=False, discriminator_pairs=64)

    def clues(self, requests, questions, is_real):
        """Every real question reads as those that start with "How"."""
        return torch.tensor([[float(is_real or text.startswith("How"))] * 19 for text in questions])

    monkeypatch.setattr(Adversary, "_clues", clues)
    assert loss_after_rewards(generator) < 0.8


def test_the_discriminator_sees_the_given_answer_and_each_reader_s(home, monkeypatch):
    generator, seen = learner(home), []
    adversary = generator._adversary
    monkeypatch.setattr(
        adversary._strong, "complete", lambda prompts, device: [p.split()[4] for p in prompts]
    )
    monkeypatch.setattr(adversary._shallow, "answer", lambda passages, questions, embed: ["brown"])
    monkeypatch.setattr(Discriminator, "forward", lambda self, answers: seen.append(answers))
    adversary._score([Request(PLANTS, free_answer="Water")], ["Sun or rain?"], is_real=False)
    found = torch.cat([seen[0].given, seen[0].strong, seen[0].shallow])
    assert torch.equal(found, generator.encoder.words(["water", "sun", "brown"], "cpu"))


def test_comet_and_the_strong_reader_choose_their_own_device_under_auto(home, monkeypatch):
    devices = []
    monkeypatch.setattr(Completer, "complete", lambda _, new, device: devices.append(device) or list(new))
    settings = {"knowledge": True, "adversarial": True, "adversarial_after": 0, "adversarial_every": 1}
    generator = learner(home, comet=str(home / "t5"), device="auto", **settings)
    take_steps(generator, 1)
    before = len(devices)
    generator.generate([Request("The dam broke.", (4, 7), drafts=1)], "auto")
    assert set(devices) == {"auto"} and len(devices) > before > 1


def test_a_fine_tuned_decoder_moves_at_its_own_rate(home):
    generator = learner(home, prefix=False, adversarial=False)
    moving = (generator.weights().tuned[0], generator.weights().steer.output.weight)
    before = [each.clone() for each in moving]
    take_steps(generator, 1)  # Adam's first step is as long as the rate
    moved = [(new - old).abs().max().item() for new, old in zip(moving, before, strict=True)]
    assert moved == pytest.approx([0.001, 0.01], rel=0.01)


@pytest.mark.parametrize("changed", ["index.sqlite", "t5"])
def test_a_run_is_not_resumed_with_other_knowledge(changed, home, train, tmp_path):
    shutil.copy(home / "index.sqlite", tmp_path)
    comet = shutil.copytree(home / "t5", tmp_path / "t5")
    overrides = overrides_for(
        home, 2, paths__conceptnet=str(tmp_path / "index.sqlite"), paths__comet=str(comet)
    )
    train(tmp_path / "out", overrides, "commonsense-cpu")
    if changed == "t5":
        teach(comet)
    else:
        build_index([(STORM, 1)], tmp_path / changed)
    train(tmp_path / "out", overrides, "commonsense-cpu")
    assert len(list((tmp_path / "out").glob("resume-*.pt"))) == 2


def test_adversarial_steps_keep_to_their_schedule(home, monkeypatch):
    generator, steps, forward = (
        learner(home, adversarial_after=2, adversarial_every=3),
        set(),
        Discriminator.forward,
    )
    monkeypatch.setattr(
        Discriminator, "forward", lambda *a: steps.add(int(generator.weights().steps)) or forward(*a)
    )
    take_steps(generator, 7)
    assert steps == {2, 5}


@pytest.mark.parametrize(("prefix", "pairs"), [(True, 0), (False, 0), (True, 8)])
def test_the_paper_s_config_trains_gpt2_and_resumes(prefix, pairs, home, train, tmp_path, monkeypatch):
    overrides = overrides_for(
        home,
        4,
        "gpt2",
        training__eval_frequency=2,
        vars__prefix=prefix,
        vars__fraction=0.5,
        components__qgen__model__discriminator_pairs=pairs,
        paths__comet=None,
        training__before_update={"@callbacks": "test.Stop.v1"},
    )
    train(tmp_path / "whole", overrides, "commonsense-paper")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setenv("INTERRUPT_AT", "3")
        train(tmp_path / "broken", overrides, "commonsense-paper")
    train(tmp_path / "broken", overrides, "commonsense-paper")
    whole, broken = (tmp_path / name / "model-last" for name in ("whole", "broken"))
    file = "qgen/generator/weights.safetensors"
    assert (whole / file).read_bytes() == (broken / file).read_bytes()
    loaded = generator_of(spacy.load(whole))
    assert len(loaded.weights().latents.expression.means) == 2
    likelihood = json.loads((whole / "meta.json").read_text())["performance"]["qgen_likelihood"]
    assert torch.tensor(-loaded.loss(PAIRS[-1:])).exp() == pytest.approx(likelihood)


def test_the_paper_s_settings():
    config = spacy.util.load_config(ROOT / "configs/commonsense-paper.cfg").interpolate()
    training, model = config["training"], config["components"]["qgen"]["model"]
    assert [training[key] for key in ("max_steps", "eval_frequency", "patience")] == [10_000, 200, 200]
    optimizer = training["optimizer"]
    assert (optimizer["L2"], optimizer["grad_clip"], optimizer["learn_rate"]["warmup_steps"]) == (
        0.01,
        1.0,
        5000,
    )
    assert (model["gamma"], model["prototypes"], config["components"]["qgen"]["per_answer"]) == (0.3, 10, 3)


@pytest.mark.parametrize(("is_wanted", "has_instructions"), [(True, True), (True, False), (False, True)])
def test_a_cpu_uses_bfloat16_only_to_train(home, monkeypatch, is_wanted, has_instructions):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_instructions)
    generator, seen = learner(home, cpu_bfloat16=is_wanted, adversarial=False), []
    generator.decoder.model.lm_head.register_forward_hook(lambda *call: seen.append(call[2].dtype))
    take_steps(generator, 1)
    generator.loss(PAIRS)
    generator.generate([Request(FERRY, (4, 9))], "cpu")
    assert seen[0] == (torch.bfloat16 if is_wanted and has_instructions else torch.float32)
    assert set(seen[1:]) == {torch.float32}


@needs_gpu
def test_it_trains_and_asks_on_a_gpu(home):
    generator = learner(home, device="cuda")
    before = generator.loss(PAIRS)
    take_steps(generator, 20)
    assert generator.loss(PAIRS) < before and generator.generate([Request(FERRY, (4, 9))], "cuda")[0]
