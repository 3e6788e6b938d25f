"""What the installed plugin adds to a `spacy.load` that does not use it."""

import compileall
import subprocess
import sys
from statistics import median

import spacy_qgen

_ROUNDS = 40
# spaCy finds plugins through catalogue, so one that it does not list is as good as not installed.
_PROGRAM = """
import sys, time, catalogue
from importlib.metadata import EntryPoints
every, hidden = catalogue.AVAILABLE_ENTRY_POINTS, tuple(sys.argv[1:])
groups = (each for group in every.groups for each in every.select(group=group))
catalogue.AVAILABLE_ENTRY_POINTS = EntryPoints(each for each in groups if not each.module.startswith(hidden))
started = time.perf_counter()
import spacy
imported = time.perf_counter()
spacy.load("en_core_web_sm")
print(time.perf_counter() - started, time.perf_counter() - imported)
assert ("spacy_qgen" in sys.modules) != ("spacy_qgen" in hidden)
"""


def seconds(*hidden: str) -> list[float]:
    # spacy-transformers, of the `commonsense` extra, would drown any difference.
    command = [sys.executable, "-c", _PROGRAM, "spacy_transformers", *hidden]
    return list(map(float, subprocess.check_output(command).split()))


def main() -> None:
    compileall.compile_dir(spacy_qgen.__path__[0], quiet=1)  # as pip does, unless the install is editable
    rounds = [(seconds("spacy_qgen"), seconds()) for _ in range(_ROUNDS)]
    for place, name in enumerate(("import spacy and spacy.load", "spacy.load alone")):
        # A shared machine's noise is larger than the difference, and only ever adds time.
        for pick in (min, median):
            without, with_it = (pick([each[side][place] for each in rounds]) for side in (0, 1))
            change = f"{without:.3f} s without, {with_it:.3f} s with ({with_it / without - 1:+.1%})"
            print(f"{name}, {pick.__name__}: {change}")


if __name__ == "__main__":
    main()
