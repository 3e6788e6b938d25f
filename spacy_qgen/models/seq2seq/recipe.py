"""How a checkpoint was trained, in a file beside its weights."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ...errors import QGenError

FORMAT = 1
_FILE = "qgen.json"


@dataclass(frozen=True)
class Recipe:
    template: str
    strategy: str
    rare_words: list[str]

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(
            json.dumps({"format": FORMAT, **asdict(self)}, indent=2), encoding="utf-8"
        )

    @classmethod
    def read(cls, folder: Path) -> "Recipe | None":
        """None for a checkpoint that was not trained here."""
        if not (file := folder / _FILE).is_file():
            return None
        try:
            data = json.loads(file.read_bytes())
            recipe = None if data.pop("format") > FORMAT else cls(**data)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise QGenError(f"The model {folder} is damaged: cannot read its {_FILE}.") from error
        if recipe is None:
            raise QGenError(f"The model {folder} has a later format: upgrade spacy-qgen to load it.")
        return recipe
