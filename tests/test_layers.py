"""The shape of the package: which way its imports point, and how small its loop is."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import ROOT

from spacy_qgen.kinds.catalog import KINDS

PACKAGE = ROOT / "spacy_qgen"
# A module may import only from its own package and those of the layers before it.
LAYERS = [
    {"errors", "question"},
    {"limits", "protocols", "lang"},
    {"text"},
    {"delex"},
    {"models", "ask", "extensions"},
    {"checks", "plan", "reading"},
    {"kinds", "exporting"},
    {"writers", "sets"},
    {"pipeline"},
    {"corpus"},
    {"research", "retrieval", "review"},
    {"cli", "__init__"},
]
RANKS = {name: place for place, layer in enumerate(LAYERS) for name in layer}
EXCEPTIONS = {
    ("pipeline.registry", "research"),  # spaCy finds the research parts here, by name
    ("protocols", "__init__"),  # for one annotation, which is resolved only on demand
}
DYNAMIC = ("import_module", "__import__")


def imported(source, module):
    """The absolute name of all that a module imports, in whichever way."""
    package = module.rpartition(".")[0]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(DYNAMIC):
            names = (each.value for each in node.args[:1] if isinstance(each, ast.Constant))
            yield from (resolve_name(name, package) for name in names)


def wrong_imports(source, module):
    own = module.split(".")[1]
    for top, *rest in (name.split(".") for name in imported(source, module)):
        if top == "spacy_qgen":
            other = rest[0] if rest and rest[0] in RANKS else "__init__"
            is_allowed = (module.removeprefix("spacy_qgen."), other) in EXCEPTIONS
            if other != own and RANKS[other] >= RANKS[own] and not is_allowed:
                yield f"{module} imports {other}"


def modules():
    for file in sorted(PACKAGE.rglob("*.py")):
        yield file.read_text(encoding="utf-8"), ".".join(file.relative_to(ROOT).with_suffix("").parts)


def test_imports_point_one_way():
    assert [wrong for each in modules() for wrong in wrong_imports(*each)] == []


@pytest.mark.parametrize(
    "line",
    [
        "from ..cli import generate",
        "from ..cli.console import say",
        "from .. import cli",
        "from .. import load",
        "import spacy_qgen.cli",
        "import os, spacy_qgen.cli.console as console",
        "from spacy_qgen import cli",
        "from spacy_qgen.cli import generate",
        "def later():\n    from ..cli import generate",
        "importlib.import_module('spacy_qgen.cli')",
        "import_module('..cli', __package__)",
        "__import__('spacy_qgen.cli')",
    ],
)
def test_every_form_of_import_is_seen(line):
    assert list(wrong_imports(line, "spacy_qgen.checks.guard"))
    assert not list(
        wrong_imports(line.replace("cli", "text").replace("load", "text"), "spacy_qgen.checks.guard")
    )


def test_only_models_and_research_import_torch():
    users = {module for source, module in modules() for name in imported(source, module) if "torch" in name}
    assert {module.split(".")[1] for module in users} == {"models", "research"}


def test_the_loop_is_short_and_its_package_names_no_kind():
    assert len((PACKAGE / "ask/loop.py").read_text(encoding="utf-8").splitlines()) < 60
    trees = (ast.parse(source) for source, module in modules() if module.startswith("spacy_qgen.ask."))
    strings = {node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    assert "duplicate" in strings and not strings & KINDS.keys()


def test_all_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = (each for name, own in project["optional-dependencies"].items() if name != "dev" for each in own)
    declared = {canonicalize_name(Requirement(each).name) for each in (*project["dependencies"], *extras)}
    tops = {name.partition(".")[0] for each in modules() for name in imported(*each)}
    providers = packages_distributions()
    assert not [
        top
        for top in tops - {"spacy_qgen", *sys.stdlib_module_names}
        if not declared & set(map(canonicalize_name, providers.get(top, [top])))
    ]
