"""Download and verify the assets of project.yml, or copy them from the folder SPACY_QGEN_MIRROR."""

import argparse
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import srsly
from tqdm import tqdm

VARIABLE = "SPACY_QGEN_MIRROR"
SOURCES = Path("assets/data/sources.json")
_SMOKE = "The `smoke` workflow needs no data: python -m spacy project run smoke"
Asset = dict[str, Any]
Source = dict[str, Any]  # a verified file, and the options with which `qgen prepare` reads it


class AssetError(Exception):
    pass


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def gather(assets: list[Asset], mirror: Path | None) -> dict[str, list[Source]]:
    """The files of each set. A set that the mirror has a part of is not downloaded."""
    if mirror is not None and not mirror.is_dir():
        raise AssetError(f"{VARIABLE} names {mirror}, which is no folder.")
    sets: dict[str, list[Source]] = {}
    wanted: dict[str, list[Asset]] = {}
    for name in dict.fromkeys(map(_set_of, assets)):
        own = [asset for asset in assets if _set_of(asset) == name]
        if mirror and (copied := list(filter(None, (_copy(mirror, asset) for asset in own)))):
            sets[name] = copied
        else:
            wanted[name] = own
    _announce([asset for own in wanted.values() for asset in own])
    # What the workflow cannot do without comes first, so that its failure wastes no other download.
    for name, own in sorted(wanted.items(), key=lambda pair: _is_test_set(pair[1][0])):
        try:
            sets[name] = list(map(_download, own))
        except AssetError as error:
            if "url" in own[0] and not _is_test_set(own[0]):
                raise
            print(f"Warning: going on without the set {name}. {error}", file=sys.stderr, flush=True)
    tests = {_set_of(asset) for asset in assets if _is_test_set(asset)}
    if tests and tests.isdisjoint(sets):
        raise AssetError("No test set could be had. The warnings above say where to put one.")
    return {name: sets[name] for name in map(_set_of, assets) if name in sets}


def _announce(assets: list[Asset]) -> None:
    if missing := [asset for asset in assets if "url" in asset and not _is_in_place(asset)]:
        sizes = [asset.get("megabytes", 0) for asset in missing]
        print(f"To download, about {sum(sizes):,.0f} MB in all:")
        for asset, size in zip(missing, sizes, strict=True):
            print(f"  {asset['dest']}" + f", {size:,} MB" * bool(size), flush=True)


def _download(asset: Asset) -> Source:
    """From the first address that gives the right file, unless that is in place."""
    dest = Path(asset["dest"])
    if "sha256" not in asset:
        raise AssetError(f"Only a folder that {VARIABLE} names can give {asset['mirror']['path']}.")
    failures = []
    for url in [asset["url"], *asset.get("fallbacks", ())] if "url" in asset else ():
        try:
            return _place(dest, asset["sha256"], url, partial(_save, url))
        except AssetError as error:
            failures.append(str(error))
    if _is_in_place(asset):
        return _verified(dest, asset["sha256"])
    if dest.is_file():
        failures.append(f"{dest} is there, but has another SHA-256. A browser may have unpacked it.")
    advice = f"If you can get the file elsewhere, save it as {dest.resolve()} and run this again."
    raise AssetError("\n  ".join([f"Cannot get {dest.name}.", *failures, advice]))


def _save(url: str, target: Path) -> None:
    print(f"Downloading {url}", flush=True)
    with (
        urlopen(url, timeout=30) as response,
        target.open("wb") as file,
        tqdm.wrapattr(file, "write", response.length, delay=3, disable=None) as shown,
    ):
        shutil.copyfileobj(response, shown)


def _copy(mirror: Path, asset: Asset) -> Source | None:
    """The upstream file where the mirror has it under its own name, or else its stand-in."""
    dest = Path(asset["dest"])
    if "sha256" in asset and (mirror / dest.name).is_file():
        entry = {"path": dest.name, "sha256": asset["sha256"]}
    elif "mirror" in asset and (mirror / asset["mirror"]["path"]).is_file():
        entry = asset["mirror"]
    else:
        return None
    file = mirror / entry["path"]
    source = _place(dest.with_name(file.name), entry["sha256"], file, partial(shutil.copyfile, file))
    return source | {"options": entry.get("options", [])}


def _place(dest: Path, checksum: str, origin: object, fetch: Callable[[Path], object]) -> Source:
    """Only a whole and verified file is moved to `dest`."""
    if not (dest.is_file() and sha256(dest) == checksum):
        dest.parent.mkdir(parents=True, exist_ok=True)
        unfinished = dest.with_name(dest.name + ".partial")
        try:
            fetch(unfinished)
            if (found := sha256(unfinished)) != checksum:
                raise AssetError(f"{origin} has the SHA-256 {found}, and project.yml expects {checksum}.")
            unfinished.replace(dest)
        except (OSError, HTTPException) as error:
            raise AssetError(f"{origin} failed: {error}.") from error
        finally:
            unfinished.unlink(missing_ok=True)
    return _verified(dest, checksum)


def _verified(file: Path, checksum: str) -> Source:
    print(f"Verified {file.as_posix()}", flush=True)
    return {"file": file.as_posix(), "sha256": checksum, "options": []}


def _is_in_place(asset: Asset) -> bool:
    return Path(asset["dest"]).is_file() and sha256(Path(asset["dest"])) == asset["sha256"]


def _is_test_set(asset: Asset) -> bool:
    return asset.get("test_set", False)


def _set_of(asset: Asset) -> str:
    return Path(asset["dest"]).parent.name


def _groups_of(asset: Asset) -> list[str | None]:
    group = asset.get("group")
    return group if isinstance(group, list) else [group]


def sources_of(group: str | None) -> Path:
    return SOURCES.with_stem(f"{group}_sources") if group else SOURCES


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", nargs="?", help="the assets with this `group`, and not those without one")
    group = parser.parse_args(arguments).group
    assets = [asset for asset in srsly.read_yaml("project.yml")["assets"] if group in _groups_of(asset)]
    if not assets:
        parser.error(f"project.yml has no assets in the group {group!r}")
    mirror = Path(os.environ[VARIABLE]).expanduser() if os.environ.get(VARIABLE) else None
    try:
        sets = gather(assets, mirror)
    except AssetError as error:
        sys.exit(f"Error: {error}\n{_SMOKE}")
    upstream = {asset.get("sha256") for asset in assets}
    has_parts = any(source["sha256"] not in upstream for sources in sets.values() for source in sources)
    sources_of(group).write_text(json.dumps({"mirror": has_parts, "sets": sets}, indent=2), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
