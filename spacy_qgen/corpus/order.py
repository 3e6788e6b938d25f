"""What a run was asked to do, in a form that can be sent to a worker and compared with an earlier run's."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from spacy.language import Language
from spacy.util import get_package_version

from ..pipeline.load import build, load_named, takes_spacy_model
from ..reading.document import Document


@dataclass(frozen=True)
class Order:
    settings: Mapping[str, object] = field(default_factory=dict)  # of `qgen`, where the user gave them
    pipeline: str | None = None
    entities: str = "auto"
    is_for_people: bool = False  # the results hold the clean text in place of the user's

    def load(self) -> Language:
        settings = dict(self.settings)
        return load_named(self.pipeline, settings) if self.pipeline else build(self.entities, None, settings)

    def digest(self, documents: Iterable[Document]) -> str:
        """The same only for the same settings, model files and input.

        It names unfinished runs on users' disks, so what goes into it must stay as it is.
        """
        settings = {name: value for name, value in self.settings.items() if name != "device"}
        source = self.pipeline or takes_spacy_model(self.entities)
        versions = [_version(str(name)) for name in (self.pipeline, settings.get("model")) if name]
        digest = hashlib.sha256(
            json.dumps([settings, source, versions, self.is_for_people], sort_keys=True).encode()
        )
        for each in documents:
            own = [each.id, each.text, each.answers, each.is_markdown, each.pages, bool(each.error)]
            digest.update(json.dumps(own, sort_keys=True).encode())
        return digest.hexdigest()[:16]


def _version(name: str) -> object:
    """Of a package, or of a folder that may be trained further in place."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return get_package_version(name)
    files = {file.relative_to(folder): file.stat() for file in sorted(folder.rglob("*")) if file.is_file()}
    return [
        (path.as_posix(), stat.st_size, stat.st_mtime_ns)
        for path, stat in files.items()
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)  # the run itself writes such
    ]
