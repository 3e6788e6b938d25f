"""ConceptNet as an SQLite index, and the triples around a text's concepts."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import chain, zip_longest
from pathlib import Path

import regex
from nltk.stem import PorterStemmer

from ...errors import QGenError
from ...lang.en.words import FUNCTION_WORDS
from ...models.process import PerProcess
from ...protocols import Triple

FORMAT = 1
_MAX_WORDS = 4  # of a concept that is looked for in a text
_LEFT_OUT = frozenset({"a", "an", "the", "my", "your", "his", "her", "its", "our", "their"})
_SCHEMA = f"""
PRAGMA user_version = {FORMAT};
CREATE TABLE triples (id INTEGER PRIMARY KEY, head TEXT, relation TEXT, tail TEXT);
CREATE TABLE links (concept TEXT, triple INTEGER, other TEXT, PRIMARY KEY (concept, triple)) WITHOUT ROWID;
"""
_LINKS = """
SELECT other, head, relation, tail FROM links JOIN triples ON id = triple
WHERE concept = ? ORDER BY triple LIMIT ?
"""
_stem = lru_cache(50_000)(PorterStemmer().stem)


def key_of(concept: str) -> str:
    """What "eating my apples" and "eat apple" share."""
    return " ".join(map(_stem, _words(concept)))


def _words(text: str) -> list[str]:
    return [word for word in regex.findall(r"\w+", text.lower()) if word not in _LEFT_OUT]


def build_index(scored: Iterable[tuple[Triple, float]], file: Path) -> int:
    """Write the index, and return how many triples it has. They are numbered from the most trusted on."""
    triples = list(dict.fromkeys(triple for triple, _ in sorted(scored, key=lambda each: -each[1])))
    if not triples:
        raise QGenError("There is no ConceptNet tuple to build an index from.")
    partial = file.with_name(file.name + ".partial")
    partial.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial)) as database, database:
        database.executescript(_SCHEMA)
        for number, (head, relation, tail) in enumerate(triples):
            database.execute("INSERT INTO triples VALUES (?, ?, ?, ?)", [number, head, relation, tail])
            one, other = key_of(head), key_of(tail)
            if one != other:
                links = [(one, number, other), (other, number, one)]
                database.executemany("INSERT INTO links VALUES (?, ?, ?)", links)
    partial.replace(file)
    return len(triples)


class ConceptNet:
    def __init__(self, file: str, hops: int, triples_per_hop: int, hub_size: int) -> None:
        self.file = Path(file).expanduser()
        self._hops = hops
        self._triples_per_hop = triples_per_hop
        self._hub_size = hub_size
        self._database = PerProcess(self._connect)

    def triples(self, passage: str, answer: str) -> list[Triple]:
        """Each hop takes the concepts' best triples, by turns one that leads into the text and one out of it.

        A hub, such as "person", offers only its first `hub_size` links, and no path goes on through one.
        """
        frontier = list(dict.fromkeys([*_phrases(answer), *_phrases(passage)]))
        in_text, visited = set(frontier), set(frontier)
        found: dict[Triple, str] = {}
        for hop in range(self._hops):
            ranked = [
                (rank, place, other, triple)
                for place, concept in enumerate(frontier)
                for rank, (other, triple) in enumerate(self._links(concept, is_in_text=not hop))
                if triple not in found
            ]
            new = {triple: other for *_, other, triple in sorted(ranked)}
            # A long passage has enough links within itself to fill every hop, and would learn nothing new.
            inward = [each for each in new.items() if each[1] in in_text]
            outward = [each for each in new.items() if each[1] not in in_text]
            taken = list(filter(None, chain(*zip_longest(inward, outward))))[: self._triples_per_hop]
            found.update(taken)
            frontier = list(dict.fromkeys(other for _, other in taken if other not in visited))
            visited.update(frontier)
        return list(found)

    def _links(self, concept: str, is_in_text: bool) -> list[tuple[str, Triple]]:
        rows = self._database.get("cpu").execute(_LINKS, [concept, self._hub_size + 1]).fetchall()
        if len(rows) > self._hub_size and not is_in_text:
            return []
        return [(other, (head, relation, tail)) for other, head, relation, tail in rows[: self._hub_size]]

    def _connect(self, device: str) -> sqlite3.Connection:
        try:
            uri = f"{self.file.resolve().as_uri()}?mode=ro"
            database = sqlite3.connect(uri, uri=True, check_same_thread=False)
            database.execute(_LINKS, ["", 1])
        except sqlite3.Error as error:
            raise QGenError(
                f"{self.file} is no ConceptNet index ({error}): make one with "
                "`python -m spacy qgen prepare --dataset conceptnet`."
            ) from error
        if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise QGenError(f"{self.file} has format {version}: upgrade spacy-qgen to read it.")
        return database


def _phrases(text: str) -> Iterator[str]:
    """The keys of a text's word runs, the longest first, within clauses and not of function words alone."""
    clauses = [_words(clause) for clause in regex.split(r"[.,;:!?]", regex.sub(r"['’]\w+", "", text))]
    for size in range(_MAX_WORDS, 0, -1):
        for run in (
            words[start : start + size] for words in clauses for start in range(len(words) - size + 1)
        ):
            if any(len(word) > 2 and word not in FUNCTION_WORDS for word in run):
                yield " ".join(map(_stem, run))
