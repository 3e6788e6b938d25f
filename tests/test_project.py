"""The package as a whole: its entry points, and what importing it loads."""

import subprocess
import sys
from importlib.metadata import distribution

import spacy


def test_every_entry_point_loads_under_its_name():
    points = distribution("spacy-qgen").entry_points
    assert {"qgen", "qgen_delex", "qgen_relex"} <= set(points.select(group="spacy_factories").names)
    for point in points:
        loaded, registry = point.load(), point.group.removeprefix("spacy_")
        if registry == "factories":
            assert spacy.Language.has_factory(point.name)
        elif registry != "cli":
            assert spacy.registry.get(registry, point.name) is loaded


def test_components_are_found_without_an_import_and_load_nothing_heavy():
    code = """
import spacy, sys, types
# Where it is installed, spaCy itself imports spacy-transformers, and that imports transformers.
sys.modules["spacy_transformers.pipeline_component"] = types.SimpleNamespace(make_transformer=None)
nlp = spacy.blank("en")
for name in ("qgen_ents", "qgen_delex", "qgen", "qgen_relex"):
    nlp.add_pipe(name)
print(sorted({"transformers", "ctranslate2", "huggingface_hub", "bs4", "rouge_score"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_load_that_does_not_use_the_plugin_imports_none_of_its_work():
    code = """
import spacy, sys, types
sys.modules["spacy_transformers.pipeline_component"] = types.SimpleNamespace(make_transformer=None)
spacy.blank("en").add_pipe("sentencizer")
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "spacy_qgen.pipeline.qgen" in loaded
    work = ("ask", "checks", "delex", "exporting", "reading", "question", "text", "research.training")
    assert not loaded & {f"spacy_qgen.{name}" for name in work}


def test_the_records_module_is_there_after_a_plain_import():
    code = """
import spacy_qgen, typing
assert spacy_qgen.question.Question is spacy_qgen.Question
assert typing.get_type_hints(spacy_qgen.protocols.Strategy.tag)["entity"] is spacy_qgen.Entity
"""
    subprocess.run([sys.executable, "-c", code], check=True)
