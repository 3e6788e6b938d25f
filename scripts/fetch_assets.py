"""Download and verify the assets of project.yml, or copy them from the folder SPACY_QGEN_MIRROR."""

import argparse
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import srsly

VARIABLE = "SPACY_QGEN_MIRROR"
SOURCES = Path("assets/data/sources.json")
_ADVICE = (
    f"Set {VARIABLE} to a folder that holds the files listed in project.yml, or run the `smoke` workflow, "
    "which needs no data: python -m spacy project run smoke"
)
Asset = dict[str, Any]


class AssetError(Exception):
    pass


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(asset: Asset) -> Asset | None:
    if "url" not in asset:
        return None

    def fetch(target: Path) -> None:
        print(f"Downloading {asset['url']}", flush=True)
        with urlopen(asset["url"], timeout=30) as response, target.open("wb") as file:
            shutil.copyfileobj(response, file)

    return _place(Path(asset["dest"]), asset["sha256"], asset["url"], fetch)


def copy_from(mirror: Path, asset: Asset) -> Asset | None:
    """The upstream file where the mirror has it under its own name, or else its stand-in."""
    dest = Path(asset["dest"])
    if "sha256" in asset and (mirror / dest.name).is_file():
        entry = {"path": dest.name, "sha256": asset["sha256"]}
    elif "mirror" in asset and (mirror / asset["mirror"]["path"]).is_file():
        entry = asset["mirror"]
    else:
        return None
    file = mirror / entry["path"]
    source = _place(dest.with_name(file.name), entry["sha256"], file, lambda to: shutil.copyfile(file, to))
    return source | {"options": entry.get("options", [])}


def _place(dest: Path, checksum: str, origin: object, fetch: Callable[[Path], object]) -> Asset:
    """`dest` is only ever whole and verified."""
    if not (dest.is_file() and sha256(dest) == checksum):
        dest.parent.mkdir(parents=True, exist_ok=True)
        partial = dest.with_name(dest.name + ".partial")
        try:
            fetch(partial)
            if (found := sha256(partial)) != checksum:
                raise AssetError(f"{origin} has the SHA-256 {found}, and project.yml expects {checksum}.")
            partial.replace(dest)
        except OSError as error:
            raise AssetError(f"Cannot get {origin}: {error}.") from error
        finally:
            partial.unlink(missing_ok=True)
    return {"file": dest.as_posix(), "sha256": checksum, "options": []}


def gather(assets: list[Asset], mirror: Path | None) -> dict[str, list[Asset]]:
    """The files of each set. Only a set that has no upstream file may be missing."""
    if mirror is not None and not mirror.is_dir():
        raise AssetError(f"{VARIABLE} names {mirror}, which is no folder.")
    sets: dict[str, list[Asset]] = {}
    for asset in assets:
        if source := download(asset) if mirror is None else copy_from(mirror, asset):
            sets.setdefault(_set_of(asset), []).append(source)
            print(f"Verified {source['file']}")
        else:
            print(f"Left out {asset['dest']}: " + ("not in the mirror" if mirror else "only a mirror has it"))
    for asset in assets:
        if "url" in asset and _set_of(asset) not in sets:
            raise AssetError(f"{mirror} has no file for the set {_set_of(asset)}.")
    return sets


def _set_of(asset: Asset) -> str:
    return Path(asset["dest"]).parent.name


def sources_of(group: str | None) -> Path:
    return SOURCES.with_stem(f"{group}_sources") if group else SOURCES


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", nargs="?", help="the assets with this `group`, and not those without one")
    group = parser.parse_args(arguments).group
    assets = [asset for asset in srsly.read_yaml("project.yml")["assets"] if asset.get("group") == group]
    mirror = Path(os.environ[VARIABLE]).expanduser() if os.environ.get(VARIABLE) else None
    try:
        sets = gather(assets, mirror)
    except AssetError as error:
        sys.exit(f"Error: {error} {_ADVICE}")
    sources_of(group).write_text(
        json.dumps({"mirror": bool(mirror), "sets": sets}, indent=2), encoding="utf-8"
    )


if __name__ == "__main__":
    main(sys.argv[1:])
