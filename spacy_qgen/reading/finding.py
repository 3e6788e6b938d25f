"""From the paths on a command line to the files that are read."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import QGenError
from .decoding import STDIN
from .sources import ENDINGS


def find_files(paths: Sequence[str], *outputs: Path | None) -> tuple[list[str], list[str]]:
    """The files to read, and the files in folders that are of no known format."""
    files: list[str] = []
    skipped: list[str] = []
    for name in paths:
        path = Path(name)
        if name != STDIN and not path.exists():
            raise QGenError(f"{name}: no such file or folder.")
        if name == STDIN or not path.is_dir():
            if _is_output(path, outputs):
                raise QGenError(f"{name} is both input and output: choose another output file.")
            files.append(name)
            continue
        inside = [file for file in _walk(path) if not _is_output(file, outputs)]
        known = [str(file) for file in inside if file.suffix.lower() in ENDINGS]
        if not known:
            raise QGenError(f"{name}: the folder has no file that ends in {', '.join(ENDINGS)}.")
        files += known
        skipped += (str(file) for file in inside if file.suffix.lower() not in ENDINGS)
    return files, skipped


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        # Word keeps a hidden "~$" file beside a document that is open.
        if path.is_file() and not any(p.startswith((".", "~$")) for p in path.relative_to(folder).parts):
            yield path


def _is_output(path: Path, outputs: Sequence[Path | None]) -> bool:
    return path.exists() and any(each and each.is_file() and path.samefile(each) for each in outputs)
