"""The manual: it names all that is public, its examples run, and its links lead somewhere."""

import ast
import json
import re
import shlex
import shutil
from dataclasses import fields
from importlib.metadata import distribution

import numpy
import pytest
import spacy
import typer
from chatting import chat, recite
from querying import Birder
from support import ROOT, TEXT, needs_sm, texts

import spacy_qgen
from spacy_qgen.cli import qgen_cli
from spacy_qgen.exporting.formats import FORMATS
from spacy_qgen.kinds.catalog import KINDS
from spacy_qgen.lang.base import LanguageRules
from spacy_qgen.lang.catalog import rules_for
from spacy_qgen.models.entailment import Entailment, Stance
from spacy_qgen.models.function import FunctionModel

PAGES = [
    path.relative_to(ROOT).as_posix()
    for path in (ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md")))
]
COMMANDS = typer.main.get_command(qgen_cli).commands
NEED_MODELS = ["README.md", "docs/guides/spacy.md", "docs/reference/models.md"]
NEED_NONE = ["docs/guides/your-own-model.md"]
NEEDS_QUERIES = "docs/guides/retrieval.md"
ON_LANGUAGES = "docs/guides/languages.md"
NEEDS_A_SET = "docs/guides/review.md"
NEED_TRAINING = ["docs/research/commonsense.md"]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", read(page))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", read(page))


def section(page, heading):
    """Up to the next heading of its level or above."""
    level = heading.index(" ")
    return re.split(rf"(?m)^#{{1,{level}}} ", prose(page).split(f"\n{heading}\n")[1])[0]


def missing(names, text):
    return [name for name in names if not re.search(rf"`(spacy_qgen\.)?{re.escape(name)}[` (]", text)]


def options(command):
    own = (each for each in COMMANDS[command].params if each.param_type_name == "option")
    return {flag for each in own for flag in (*each.opts, *each.secondary_opts)}


def reason_codes():
    for file in (ROOT / "spacy_qgen").rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and ast.unparse(call.func) in ("Rejection", "Dismissal"):
                for code in call.args[1:2]:
                    if isinstance(code, ast.JoinedStr):
                        assert ast.unparse(code) == "f'unfaithful_{fact.kind}'"
                        yield from ("unfaithful_name", "unfaithful_number")
                    else:
                        yield from (each.value for each in ast.walk(code) if isinstance(each, ast.Constant))
            elif isinstance(call, ast.Call) and ast.unparse(call.func).endswith(".rejected"):
                yield from (each.value for each in call.args[:1] if isinstance(each, ast.Constant))


def test_the_api_has_every_public_name_setting_and_field():
    api = "docs/reference/api.md"
    assert not missing([*spacy_qgen.__all__, "__version__"], read(api))
    settings = spacy.Language.get_factory_meta("qgen").default_config
    assert not missing(settings, section(api, "### `qgen`"))
    relex = spacy.Language.get_factory_meta("qgen_relex").default_config
    assert not missing(relex, section(api, "### `qgen_relex`"))
    records = (
        getattr(spacy_qgen, name)
        for name in ("Question", "Entity", "Evidence", "Report", "Rejection", "Coverage")
    )
    assert not missing(
        [each.name for record in records for each in fields(record)], section(api, "## Records")
    )


def test_the_reference_has_every_registry_name_kind_and_format():
    names = [point.name for point in distribution("spacy-qgen").entry_points]
    reference = read("docs/reference/api.md") + read("docs/reference/models.md")
    assert names and not [name for name in names if name not in reference]
    assert not missing(KINDS, section("docs/reference/questions.md", "## Kinds"))
    assert not missing(FORMATS, section("docs/reference/formats.md", "## Output"))


def test_the_reason_codes_are_those_of_the_code():
    table = section("docs/reference/questions.md", "## Why a draft is rejected")
    listed = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| ([^|]+)\|", table)))
    assert set(listed) == set(reason_codes()) >= {"unfaithful_number", "other_answer", "no_distractors"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_its_command_s_section(command):
    assert not missing(options(command), section("docs/reference/commands.md", f"## {command.capitalize()}"))


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_in_examples_exist_and_take_their_options(page):
    shell = "".join(blocks(page, "sh")).replace("\\\n", "")
    for command, rest in re.findall(r"spacy qgen (\w+)(.*)", shell):
        flags = {word for word in shlex.split(rest, comments=True) if re.match(r"-+[a-z]", word)}
        assert flags <= options(command)


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(target))
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                link
            )


def test_the_readme_leads_to_every_page():
    assert not [page for page in PAGES[1:] if f"({page})" not in read("README.md") and "/tables/" not in page]


def test_the_pages_that_the_code_names_exist():
    patterns = ("project.yml", "configs/*.cfg", "benchmarks/*.py", "scripts/*.py", "spacy_qgen/**/*.py")
    files = (file for pattern in patterns for file in ROOT.glob(pattern))
    assert {page for file in files for page in re.findall(r"docs/[\w/-]+\.md", read(file))} <= set(PAGES)


def test_every_python_example_has_a_test():
    assert {page for page in PAGES if blocks(page, "python")} == {
        *NEED_MODELS,
        *NEED_NONE,
        *NEED_TRAINING,
        NEEDS_A_SET,
        NEEDS_QUERIES,
        ON_LANGUAGES,
    }


def test_the_examples_on_languages_run(capsys, monkeypatch):
    monkeypatch.setitem(LanguageRules.known, "nl", LanguageRules)  # so that the example's is taken out again
    for block in blocks(ON_LANGUAGES, "python"):
        exec(block, {})
    assert "_____" in capsys.readouterr().out and rules_for("nl").phrasebook.true == "Waar"


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A folder with the demo text, in which a function stands in for the embedded chat model."""
    (tmp_path / "assets").mkdir()
    shutil.copy(ROOT / "assets/lighthouse.md", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_qgen.models.embedded.embedded_model", lambda *_: FunctionModel(recite))
    monkeypatch.setattr(Entailment, "judge", lambda _, pairs: [Stance(1.0, 0.0)] * len(pairs))
    monkeypatch.setattr(Entailment, "read", lambda _, triples: [numpy.zeros(2048)] * len(triples))
    return tmp_path


@needs_sm
@pytest.mark.parametrize(
    "page", [*NEED_NONE, *(pytest.param(page, marks=pytest.mark.models) for page in NEED_MODELS)]
)
def test_the_python_examples_run(page, clone, capsys):
    namespace = {}
    for block in blocks(page, "python"):
        exec(block, namespace)
    assert "?" in capsys.readouterr().out


def test_the_examples_of_a_test_set_run(clone, monkeypatch, capsys):
    def draft(last):
        line = re.search(r"(?m)^1\. (.*)", last)[1]
        return f"Q: What about {' '.join(line.split()[1:4]).strip(',')}?\nA: {line}"

    model = FunctionModel(Birder(draft=draft, question="", reword="", answers="Yes"))
    monkeypatch.setattr("spacy_qgen.models.embedded.embedded_model", lambda *_: model)
    for block in blocks(NEEDS_QUERIES, "python"):
        exec(block, {})
    assert capsys.readouterr().out.count("? [('assets/lighthouse.md', ") == 2


def test_the_example_that_edits_a_set_runs(clone):
    spacy_qgen.export(chat(recite, n=2)(TEXT), "lighthouse.quiz.jsonl")
    exec(*blocks(NEEDS_A_SET, "python"), {})
    assert spacy_qgen.read_set("week3.jsonl").questions[1].text.startswith("Bonus: ")
    assert (clone / "sheet-B.docx").exists()


def test_the_example_config_builds(clone):
    (config,) = blocks("docs/guides/spacy.md", "ini")
    nlp = spacy.util.load_model_from_config(spacy.util.load_config_from_str(config), auto_fill=True)
    assert nlp.pipe_names == ["qgen_ents", "qgen"]


def test_the_example_prompt_works(clone):
    (prompt,) = blocks("docs/reference/models.md", "text")
    (clone / "short.txt").write_text(prompt, encoding="utf-8")
    assert texts(chat(recite, prompts=str(clone))(TEXT))


def test_the_example_row_has_the_fields_of_a_real_one(clone):
    (shown,) = map(json.loads, blocks("docs/reference/formats.md", "json"))
    spacy_qgen.export(chat(recite)(TEXT), "out.jsonl")
    real = json.loads(read(clone / "out.jsonl"))
    assert (list(shown), shown["format"]) == (list(real), real["format"])
    assert list(shown["questions"][0]) == list(real["questions"][0])
