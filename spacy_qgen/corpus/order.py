"""What a run was asked to do, in a form that can be sent to a worker and compared with an earlier run's."""

import hashlib
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from spacy.language import Language
from spacy.util import get_package_version
from srsly import is_json_serializable

from ..errors import QGenError, first_line
from ..models.hub import GENERATOR
from ..pipeline.load import build, build_checker, load_named, takes_spacy_model, without_lemmas
from ..reading.document import Document
from ..reading.sets import SetRow


@dataclass(frozen=True)
class Order:
    settings: Mapping[str, object] = field(default_factory=dict)  # of `qgen`, where the user gave them
    pipeline: str | None = None
    entities: str = "auto"
    is_for_people: bool = False  # the results hold the clean text in place of the user's
    code: Sequence[str] = ()  # the user's Python files, which register parts
    is_check: bool = False  # the documents bring their questions, and `settings` are those of `qgen_relex`
    preset: str | None = None  # that chose the model in `settings`

    def __post_init__(self) -> None:
        for name, value in self.settings.items():
            if isinstance(value, int) and not is_json_serializable(value):  # so no config can hold it
                raise QGenError(f"{name} must fit in 64 bits, and {value} does not.")

    def import_code(self) -> None:
        for file in self.code:
            _import(Path(file).expanduser().resolve())

    def load(self) -> Language:
        self.import_code()
        settings = dict(self.settings)
        if self.is_check:
            return build_checker(self.entities, settings)
        if self.pipeline:
            return load_named(self.pipeline, settings)
        return without_lemmas(build(self.entities, None, settings))

    def digest(self, documents: Iterable[Document]) -> str:
        """The same only for the same settings, model files and input.

        It names unfinished runs on users' disks, so what goes into it must stay as it is.
        """
        settings = {
            name: value for name, value in self.settings.items() if name not in ("device", "transcript")
        }
        if self.preset == "default":
            settings["model"] = GENERATOR  # as it is in the resume files of format 1
        source = self.pipeline or takes_spacy_model(self.entities)
        named = (self.pipeline, settings.get("model"), settings.get("prompts"), *self.code)
        versions = [_version(str(name)) for name in named if name]
        digest = hashlib.sha256(
            json.dumps([settings, source, versions, self.is_for_people], sort_keys=True).encode()
        )
        for each in documents:
            own = [each.id, each.text, each.answers, each.is_markdown, each.pages, bool(each.error)]
            questions = [each.questions] if isinstance(each, SetRow) else []
            digest.update(json.dumps([*own, *questions], sort_keys=True).encode())
        return digest.hexdigest()[:16]


@cache
def _import(file: Path) -> None:
    """Once in each process, and into `sys.modules`, where spaCy and dataclasses look for it."""
    name = f"spacy_qgen_code_{hashlib.sha256(bytes(file)).hexdigest()[:8]}"
    if not file.is_file() or (spec := spec_from_file_location(name, file)) is None or spec.loader is None:
        raise QGenError(f"--code takes a Python file, and {file} is none.")
    sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(sys.modules[name])
    except Exception as error:
        raise QGenError(f"Cannot import {file}: {type(error).__name__}: {first_line(error)}") from error


def _version(name: str) -> object:
    """Of a package, or of a file or folder that may be changed in place."""
    folder = Path(name).expanduser()
    if folder.is_file():
        return folder.stat().st_size, folder.stat().st_mtime_ns
    if not folder.is_dir():
        return get_package_version(name)
    files = {file.relative_to(folder): file.stat() for file in sorted(folder.rglob("*")) if file.is_file()}
    return [
        (path.as_posix(), stat.st_size, stat.st_mtime_ns)
        for path, stat in files.items()
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)  # the run itself writes such
    ]
