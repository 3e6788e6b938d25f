import json
from pathlib import Path

import pytest
from spacy.cli._util import parse_config_overrides
from spacy.util import load_config
from support import ROOT

from scripts.prepare_commonsense import TEST_SETS
from scripts.study_report import report
from scripts.study_runs import TRAINED, runs_of
from spacy_qgen.research.evaluation.estimates import mean
from spacy_qgen.research.evaluation.measures import Item, Judges, measure

CONFIG = ROOT / "configs/commonsense-cpu.cfg"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_run_differs_from_the_full_model_by_its_own_switches():
    for file in (TRAINED / "model-best/qgen/generator/weights.safetensors", TEST_SETS / "cosmos_qa.jsonl"):
        file.parent.mkdir(parents=True)
        file.touch()
    base, changed = load_config(CONFIG, {"vars.knowledge": True, "vars.adversarial": True}, True), {}
    for name, (*training, _) in runs_of(CONFIG, "both", 7, "auto").items():
        for step in training:
            config = load_config(CONFIG, parse_config_overrides(list(map(str, step.command[5:]))), True)
            model = (
                config["components"]["qgen"]["model"].items() - base["components"]["qgen"]["model"].items()
            )
            changed[name] = (
                Path(config["paths"]["corpus"]).name,
                config["training"]["max_steps"],
                dict(model),
            )
    brief = {"adversarial_after": 1}
    assert changed == {
        "plain_prefix": ("both", base["training"]["max_steps"], {"latents": False, "adversarial": False}),
        "short": ("cosmos_qa", 7, brief),
        **{
            f"no_{part}": ("cosmos_qa", 7, brief | {part: False})
            for part in ("knowledge", "disentangle", "prefix", "adversarial")
        },
        "gpt2": ("cosmos_qa", 7, brief | {"decoder": "openai-community/gpt2"}),
        "default": ("cosmos_qa", 7, brief | {"knowledge": False, "adversarial": False}),
    }


def save(name, *decodings, **more):
    """Two pairs whose reference is "a b c d"."""
    results = []
    for temperature, texts in decodings:
        measures = measure([Item("", "a b c d", text) for text in texts * 2], Judges(), outputs=3)
        items = [
            {"id": "x", "prediction": text, **own} for text, own in zip(texts * 2, measures, strict=True)
        ]
        results.append({"set": "cosmos_qa", "temperature": temperature, "items": items, **more})
    Path(name).mkdir()
    Path(name, "scores.json").write_text(json.dumps({"results": results}))


def test_the_report_of_the_finished_runs():
    swap = {"own": mean([3.0, 5.0]), "rise": mean([1.0, 1.0])}
    save("full", (0.0, ["a b c d", "a b | x y", "a b c z"]), swap=swap)
    save("untuned", (0.0, ["a b c d", "w", "x"]))
    save("plain_prefix", (0.0, ["a b c d", None, None]), (1.0, ["e", "f", "g"]))
    text = report(Path(), Path("none.json"))
    rows = {cells[0]: cells[1:] for line in text.splitlines() if (cells := line.strip("| ").split(" | "))}
    assert rows["`full`"][2] == "75.0 (75.0 to 75.0)"
    assert rows["`untuned`"][3].startswith("-41.7") and rows["`untuned`, first beam"][3].startswith("25.0")
    assert "has a self-BLEU of 75.0" in text  # three quarters of the way from sampling's 0 to greedy's 100
    assert rows["cosmos_qa"][1:] == ["100.0 (34.2 to 100.0)", "4.00", "1.00 (1.00 to 1.00)"]
    assert (
        rows["`x`"] == ["a b c d", r"a b \| x y", "a b c z"] and "Not finished: short, no_knowledge" in text
    )
