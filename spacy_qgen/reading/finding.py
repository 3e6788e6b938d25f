"""From the paths on a command line to the files that are read."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from ..errors import QGenError
from .decoding import STDIN
from .earlier import is_earlier_output
from .sources import ENDINGS

_UNKNOWN = "file(s) of no known format"
_EARLIER = "earlier output(s) of qgen"
_CLOSED = "folder(s) that cannot be read, or link(s) that are broken or lead to a folder above"


def find_files(paths: Sequence[str], *outputs: Path) -> tuple[list[str], list[str]]:
    """The files to read, and a line on each sort of thing in the folders that is not read.

    A file that is named is always read. One that is found in a folder is read once, unless it is among
    this run's `outputs`.
    """
    files: list[str] = []
    skipped: dict[str, list[Path]] = {_UNKNOWN: [], _EARLIER: [], _CLOSED: []}
    seen = set(map(os.path.realpath, paths))
    for name in paths:
        if name != STDIN and not Path(name).exists():
            raise QGenError(f"{name}: no such file or folder.")
        if name == STDIN or not Path(name).is_dir():
            files.append(name)
            continue
        inside, new = list(_documents(Path(name), outputs, skipped)), []
        if not inside:
            other = " other" * bool(skipped[_EARLIER] or any(lies_in(each, Path(name)) for each in outputs))
            none = f"{name}: the folder has no{other} file that ends in {', '.join(ENDINGS)}."
            raise QGenError(" ".join([none, *_lines(skipped)]))
        for file in inside:
            if (real := os.path.realpath(file)) not in seen:
                seen.add(real)
                new.append(file)
        files += map(str, sorted(new))
    return files, _lines(skipped)


def lies_in(file: Path, folder: Path) -> bool:
    """At any depth, or where one of the folder's links leads. The file need not exist."""
    real = Path(os.path.realpath(file))
    own = [path.stat() for path in (real, *real.parents, file.parent) if os.path.exists(path)]
    return any(os.path.samestat(status, each) for _, status in _walk(folder) if status for each in own)


def _documents(folder: Path, outputs: Sequence[Path], skipped: dict[str, list[Path]]) -> Iterator[Path]:
    """What is not a document is added to `skipped`."""
    written = [each.stat() for each in outputs if each.is_file()]
    for path, status in _walk(folder):
        if status is None:
            skipped[_CLOSED].append(path)
        elif S_ISDIR(status.st_mode) or any(os.path.samestat(status, each) for each in written):
            continue
        elif not S_ISREG(status.st_mode) or path.suffix.lower() not in ENDINGS:
            skipped[_UNKNOWN].append(path)
        elif is_earlier_output(path):
            skipped[_EARLIER].append(path)
        else:
            yield path


def _walk(top: Path) -> Iterator[tuple[Path, os.stat_result | None]]:
    """Each file and folder, with no status if it is closed to us.

    Links come last, so that what can be reached without one is first met under its own name.
    """
    waiting, entered = deque([top]), set()
    while waiting:
        path = waiting.popleft()
        try:
            status, inside = path.stat(), []
            if S_ISDIR(status.st_mode):
                if (real := path.resolve()) in entered:
                    continue
                # A link to a folder above is a loop too, and would take in all that lies around the input.
                if path != top and any(real in each.resolve().parents for each in (top, path.parent)):
                    yield path, None
                    continue
                entered.add(real)
                # Word keeps a hidden "~$" file beside a document that is open.
                inside = sorted(each for each in path.iterdir() if not each.name.startswith((".", "~$")))
        except OSError:
            yield path, None
            continue
        yield path, status
        for each in inside:
            (waiting.append if os.path.islink(each) else waiting.appendleft)(each)


def _lines(skipped: dict[str, list[Path]]) -> list[str]:
    return [f"Skipped {len(set(own))} {what}, such as {min(own)}" for what, own in skipped.items() if own]
