import json
from pathlib import Path

import pytest
from spacy.cli._util import parse_config_overrides
from spacy.util import load_config
from support import ROOT

from scripts.prepare_commonsense import TEST_SETS
from scripts.steps import Step
from scripts.study_report import report
from scripts.study_results import read
from scripts.study_runs import PARTS, RUNS, TRAINED, run_study, runs_of
from spacy_qgen.research.evaluation.estimates import mean, rate
from spacy_qgen.research.evaluation.measures import Item, Judges, measure

CONFIG = ROOT / "configs/commonsense-cpu.cfg"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("smaller", [None, "small"])
def test_each_run_differs_from_the_full_model_by_its_own_switches(smaller):
    for file in (TRAINED / "model-best/qgen/generator/weights.safetensors", TEST_SETS / "cosmos_qa.jsonl"):
        file.parent.mkdir(parents=True)
        file.touch()
    base, changed = load_config(CONFIG, {"vars.knowledge": True, "vars.adversarial": True}, True), {}
    for name, (step, *_) in runs_of(CONFIG, "both", 7, "auto", smaller).items():
        if step.name == "train":
            config = load_config(CONFIG, parse_config_overrides(list(map(str, step.command[5:]))), True)
            model = (
                config["components"]["qgen"]["model"].items() - base["components"]["qgen"]["model"].items()
            )
            changed[name] = (
                Path(config["paths"]["corpus"]).name,
                config["training"]["max_steps"],
                dict(model),
            )
    switches = {"short": {}, **{f"no_{part}": {part: False} for part in PARTS}}
    shared = {"adversarial_after": 1} | ({"decoder": smaller, "strong_reader": smaller} if smaller else {})
    assert changed == {
        "plain_prefix": ("both", base["training"]["max_steps"], {"latents": False, "adversarial": False}),
        **{
            f"{name}_{seed}": ("cosmos_qa", 7, shared | own | seeded)
            for name, own in switches.items()
            for seed, seeded in enumerate([{}, {"seed": 1}])
        },
    }


def write(name, step, result):
    Path(name).mkdir(parents=True, exist_ok=True)
    Path(name, f"{step}.json").write_text(json.dumps({"cosmos_qa": result}))
    Path(name, f"{step}.done").touch()


def save(name, decoding, *texts):
    """Two pairs whose reference is "a b c d". Natural Instructions has the first."""
    texts = [*texts, None, None][:3] * 2
    measures = measure([Item("", "a b c d", text) for text in texts], Judges(), outputs=3)
    ids = ["valid.csv:3"] * 3 + ["valid.csv:1"] * 3
    write(
        name,
        decoding,
        [{"id": i, "prediction": t, **m} for i, t, m in zip(ids, texts, measures, strict=True)],
    )


def rows_of(text):
    return [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")]


def test_systems_are_compared_under_one_decoding_and_at_one_diversity():
    save("full", "greedy", "a b c d")
    save("full", "latent", "a b c d", "a b | x y", "a b c z")
    save("untuned", "greedy", "a b x y")
    save("untuned", "temperature_0.6", "e", "f", "g")
    text = report(Path(), Path("none.json"))
    rows = {tuple(cells[:2]): cells[2:] for cells in rows_of(text)}
    assert rows["`greedy`", "`untuned`"][-1].startswith("50.0")
    full = read(Path(), "full", "latent")["cosmos_qa"]
    assert 0 < full.self_bleu < 1  # between sampling's 0, at a ROUGE-L of 0, and greedy's 100, at 50
    assert f"lead over `untuned` is {75 - 50 * full.self_bleu:.1f}" in text
    assert "## cosmos_qa, 2 pairs" in text and "not in Natural Instructions, 1 pairs" in text
    assert rows["`valid.csv:3`", "a b c d"] == [r"a b \| x y", "a b c z"]


@pytest.mark.parametrize(("rises", "right", "is_tested"), [([1.0, 1.1], 8, True), ([1.0, -0.5], 6, False)])
def test_an_ablation_counts_only_where_its_part_could_act(rises, right, is_tested):
    swap = {"own": mean([3.0, 5.0]), "contexts": mean([1.0, 1.0]), "graphs": mean(rises)}
    record = {"first": rate(right, 10), "later": rate(7, 10), "updates": 30}
    for seed, text in enumerate(["a b c z", "a b y z"]):
        write(f"short_{seed}", "probe", {"swap": swap, "record": record})
        for decoding in ("greedy", "latent"):
            save(f"short_{seed}", decoding, "a b c d")
            for part in ("knowledge", "prefix", "adversarial"):
                save(f"no_{part}_{seed}", decoding, text)
    rows = {cells[0]: cells[1:] for cells in rows_of(report(Path(), Path("none.json")))}
    assert rows["`no_prefix`"][:3] == ["-6.6", "-37.5 (-37.5 to -37.5)", "-25.0, -50.0"]
    assert rows["`no_disentangle`"][1] == "not finished"
    for part in ("knowledge", "adversarial"):
        assert rows[f"`no_{part}`"][1] == (rows["`no_prefix`"][1] if is_tested else "not tested")


def test_a_part_that_the_probe_finds_idle_is_not_ablated_and_reads_not_tested():
    swap = {"own": mean([3.0, 5.0]), "contexts": mean([1.0, 1.0]), "graphs": mean([1.0, -0.5])}
    write(
        "given", "probe", {"swap": swap, "record": {"first": rate(8, 10), "later": rate(7, 10), "updates": 3}}
    )

    def copying(name, step):
        output = RUNS / name / f"{step}.json"
        return [Step(step, ["json.tool", "given/probe.json", output], output, [])]

    runs = {f"no_{part}_{seed}": copying(f"no_{part}_{seed}", "train") for part in PARTS for seed in (0, 1)}
    run_study({**runs, "short_0": copying("short_0", "probe")}, "cpu", 1)
    assert {each.name for each in RUNS.iterdir()} == {"short_0", *runs} - {"no_knowledge_0", "no_knowledge_1"}
    rows = {cells[0]: cells[2] for cells in rows_of(report(RUNS, Path("none.json")))}
    assert (rows["`no_knowledge`"], rows["`no_adversarial`"]) == ("not tested", "not finished")


def test_an_ablation_of_other_settings_is_forgotten_even_if_an_earlier_run_fails():
    write(RUNS / "no_prefix_0", "greedy", [])
    runs = {
        name: [Step("greedy", ["json.tool", "missing.json"], RUNS / name / "greedy.json", ["new settings"])]
        for name in ("short_0", "no_prefix_0")
    }
    with pytest.raises(SystemExit):
        run_study(runs, "cpu", 1)
    assert not list((RUNS / "no_prefix_0").iterdir())
