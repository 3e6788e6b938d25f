"""Install en_core_web_sm into this environment: from conda-forge if micromamba is here, else by spaCy."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

NAME, VERSION = "en_core_web_sm", "3.8.0"


def from_conda_forge() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        prefix = Path(temporary) / "prefix"
        options = ["--yes", "--quiet", "--no-deps", "--prefix", str(prefix), "--channel", "conda-forge"]
        subprocess.run(["micromamba", "create", *options, f"spacy-model-{NAME}={VERSION}"], check=True)
        (info,) = prefix.rglob(f"{NAME}-*.dist-info")
        for folder in (info, info.with_name(NAME)):
            shutil.copytree(folder, Path(sysconfig.get_path("purelib")) / folder.name, dirs_exist_ok=True)


if __name__ == "__main__" and not find_spec(NAME):
    if shutil.which("micromamba"):
        from_conda_forge()
    else:
        sys.exit(
            subprocess.call([sys.executable, "-m", "spacy", "download", "--direct", f"{NAME}-{VERSION}"])
        )
