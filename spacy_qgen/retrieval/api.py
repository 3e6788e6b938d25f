"""`spacy_qgen.make_testset`."""

import os
from collections.abc import Iterable
from typing import Any

from ..corpus.order import Order
from ..corpus.run import choose_engine
from ..errors import QGenError
from ..exporting.output import claim
from ..models.hub import logger
from ..pipeline.load import with_preset
from ..reading.finding import find_files
from ..reading.sources import read_documents
from .brief import NEIGHBOURS, OVERLAP, Brief
from .making import make
from .mix import Styles, weights_of
from .query_set import QuerySet, folder_format

File = str | os.PathLike[str]
_SETTINGS = (
    "writer",
    "model",
    "endpoint",
    "device",
    "strategy",
    "prompts",
    "transcript",
    "entailment",
    "min_score",
    "seed",
    "language",
)


def make_testset(
    paths: File | Iterable[File],
    total: int,
    output: File | None = None,
    *,
    format: str | Iterable[str] | None = None,
    style: Styles | None = None,
    multi_hop: float = 0.0,
    unanswerable: float = 0.0,
    audience: str | None = None,
    examples: Iterable[str] = (),
    subject: str | None = None,
    overlap: float = OVERLAP,
    chunk_size: int | None = None,
    neighbours: int = NEIGHBOURS,
    input_format: str | None = None,
    markdown: bool = False,
    pages: str | None = None,
    engine: str = "local",
    ray_address: str | None = None,
    workers: int | None = None,
    batch_size: int | None = None,
    entities: str = "auto",
    preset: str | None = None,
    **settings: Any,
) -> QuerySet:
    """`total` queries on the documents of files or folders, as `qgen testset` makes them.

    With `output`, the set is written to that folder, and a stopped run resumes. `settings` are the writer's,
    as in `load`. A document that cannot be read is an error, raised before any model runs.
    """
    if unknown := sorted(settings.keys() - _SETTINGS):
        raise QGenError(f"A test set has no setting {unknown[0]!r}.")
    names = [os.fspath(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    given = {
        name: os.fspath(each) if isinstance(each, os.PathLike) else each
        for name, each in settings.items()
        if each is not None
    }
    brief = Brief(
        total,
        styles=None if style is None else weights_of(style),
        multi_hop=multi_hop,
        unanswerable=unanswerable,
        audience=audience or "",
        examples=[examples] if isinstance(examples, str) else list(examples),
        subject=subject,
        overlap=overlap,
        chunk_size=chunk_size,
        neighbours=neighbours,
        order=Order(with_preset(preset, given), entities=entities, preset=preset),
    )
    chosen, own_engine = folder_format(format), choose_engine(engine, ray_address, workers, batch_size)
    with claim(None if output is None else os.fspath(output), chosen.files, names) as claimed:
        files, skipped = find_files(names, *claimed.files)
        for line in skipped:
            logger.warning(line)
        with read_documents(files, input_format, markdown, pages, keeps_columns=True) as documents:
            if error := next((each.error for each in documents if each.error), None):
                raise QGenError(error)
            return make(documents, brief, own_engine, chosen, claimed)
