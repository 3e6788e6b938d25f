import json
from pathlib import Path

import pytest
from pytest import approx
from support import ROOT

from scripts import compare_runs
from scripts.compare_plot import plot
from scripts.compare_report import report
from scripts.compare_results import POOLED, RUNS, Contrast, has_wrong, read_results
from spacy_qgen.delex.strategies import STRATEGIES
from spacy_qgen.models.seq2seq.recipe import Recipe
from spacy_qgen.research.training.pairs import Pair, write_pairs


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def compare(monkeypatch):
    """Runs the script with a spaCy that only makes each command's output, and returns the commands."""
    for name in ("corpus/eli5/train.jsonl", "corpus/test/eli5.jsonl"):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text("pairs")
    Path("a.cfg").write_text("[training]\nmax_steps = 1\n")
    monkeypatch.setattr("sys.argv", ["", "a.cfg", "--best", "name", "--device", "cpu", "--jobs", "2"])

    def compare(failing=None):
        ran = []

        def call(command, **options):
            output = Path(command[command.index("--output") + 1])
            is_training = command[3] == "train"
            ran.append((output.name, "train") if is_training else (output.parent.name, command[4]))
            if is_training:
                (output / "model-best" / output.name).mkdir(parents=True, exist_ok=True)
            else:
                output.write_text("{}")
            return (output.name, command[3]) == failing

        monkeypatch.setattr("subprocess.call", call)
        compare_runs.main()
        return set(ran)

    return compare


def test_only_what_is_unfinished_or_outdated_runs_again(compare):
    with pytest.raises(SystemExit):
        compare(failing=("name", "train"))  # it leaves a model-best, as a killed run does
    assert compare() == {("name", "train"), ("name", "evaluate")}
    assert compare() == set() and (RUNS / "model-best/name").exists()
    Path("corpus/test/eli5.jsonl").write_text("other pairs")
    assert compare() == {("untuned", "generate"), *((name, "evaluate") for name in ("untuned", *STRATEGIES))}
    Path("a.cfg").write_text("[training]\nmax_steps = 2\n")
    assert compare() == {(name, step) for name in STRATEGIES for step in ("train", "evaluate")}


def item(wrong, rouge=0.2):
    counts = {"predicted": 1, "wrong": wrong, "reference": 1, "shared": 1 - wrong}
    means = {"rouge1": 0.3, "rouge2": 0.1, "rougeL": rouge, "cosine": 0.5, "perplexity": 40.0}
    return {**means, "entities": counts, "second_entities": counts}


def test_a_contrast_is_paired():
    # Seven items are mended and one is spoilt: p = 2 (1 + 8) / 2⁸. The last has no question on one side.
    base = [*[item(1)] * 7, item(0), item(1), item(0), item(1)]
    other = [*[item(0, 0.3)] * 7, item(1), item(1), item(0), {}]
    both = Contrast(base, other)
    assert both.counts(has_wrong) == approx((8, 2, 18 / 256))
    assert both.change("rougeL")["value"] == approx(0.07)
    assert both.f1_change()["value"] == approx(0.8 - 0.2)


def test_the_table_and_the_plot_of_the_finished_runs():
    for name in ("eli5", "sciq"):
        write_pairs(
            Path(f"{name}.jsonl"), [Pair("a", text, "Why?") for text in ("Aster.", "So.", "So.", "So.")]
        )
    (RUNS / "rare_word/model-best/qgen/generator").mkdir(parents=True)
    Recipe("{context}", "rare_word", ["aster"]).write(RUNS / "rare_word/model-best/qgen/generator")
    for name, wrong in [("none", [1, 1, 0, 0]), ("rare_word", [1, 0, 0, 0])]:
        items = [{"id": "a", "prediction": "Why aster?", **item(each)} for each in wrong]
        results = [
            {"set": s, "decoding": d, "items": items} for s in ("eli5", "sciq") for d in ("top", "multi")
        ]
        (RUNS / name).mkdir(exist_ok=True)
        (RUNS / name / "scores.json").write_text(json.dumps({"results": results}))
    results = read_results(RUNS, Path())
    assert [each["leaks"] for each in results["eli5"]["none", "top"]] == [False, True, True, True]
    text = report(results, ROOT / "assets/paper.csv", is_mirrored=True)
    pooled, eli5, _, paired, *_ = (
        line.split(" | ") for line in text.splitlines() if line.startswith("| `rare_word` + multi")
    )
    assert (pooled[7], eli5[7], eli5[-4:]) == ("2 / 8", "1 / 4", ["27.0", "18.4", "0.7", "48.0 |"])  # Table 4
    assert paired[1:3] == ["`none`", "4 to 2, p = 0.500"]
    assert "Not finished: untuned, name," in text and "split anew" in text and "`spancopy`" in text
    plot(results[POOLED], Path("plot.png"))
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
    write_pairs(Path("sciq.jsonl"), [Pair("b", "So.", "Why?")] * 4)
    with pytest.raises(SystemExit, match="is of other test sets"):
        read_results(RUNS, Path())
