"""What a test set is to be like, and which models make it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..corpus.order import Order
from ..errors import QGenError
from ..lang.catalog import code_of
from ..limits import check_count

OVERLAP = 0.68  # a little under that of people's queries in Natural Questions
NEIGHBOURS = 4
_LEAST_CHUNK = 100


@dataclass(frozen=True)
class Brief:
    total: int
    styles: Mapping[str, float] | None = None  # None for a mix that suits the corpus
    multi_hop: float = 0.0
    unanswerable: float = 0.0
    audience: str = ""
    examples: Sequence[str] = ()
    subject: str | None = None
    overlap: float = OVERLAP
    chunk_size: int | None = None
    neighbours: int = NEIGHBOURS
    order: Order = field(default_factory=Order)  # the writer and its models, as `generate` takes them

    def __post_init__(self) -> None:
        check_count("total", self.total)
        for name in ("multi_hop", "unanswerable", "overlap"):
            if not 0 <= (share := getattr(self, name)) <= 1:
                raise QGenError(f"{name} is a share from 0 to 1, such as 0.2, and not {share:g}.")
        if self.multi_hop + self.unanswerable > 1:
            raise QGenError("The shares multi_hop and unanswerable add up to more than 1.")
        if self.chunk_size is not None and self.chunk_size < _LEAST_CHUNK:
            raise QGenError(f"chunk_size counts characters, and must be {_LEAST_CHUNK} or more.")
        if self.neighbours < (1 if self.unanswerable else 0):
            raise QGenError("neighbours must be 0 or more, and 1 or more for unanswerable queries.")
        is_plain = self.styles is None or not any(
            self.styles[each] for each in self.styles.keys() - {"question"}
        )
        wishes = (self.multi_hop, self.unanswerable, self.audience, self.examples)
        if not self.is_by_chat and (any(wishes) or not is_plain):
            raise QGenError(
                "Other styles than question, multi-hop and unanswerable queries, an audience and examples "
                "need the chat writer."
            )

    @property
    def is_by_chat(self) -> bool:
        return self.order.settings.get("writer", "seq2seq" if self.order.preset else "chat") == "chat"

    @property
    def language(self) -> str | None:
        return code_of(str(self.order.settings.get("language") or ""))

    @property
    def seed(self) -> int:
        return int(str(self.order.settings.get("seed", 0)))
