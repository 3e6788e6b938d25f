"""`qgen_delex`: placeholders for a document's entities."""

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..extensions import store
from ..protocols import Strategy
from .positions import check_order


@Language.factory(
    "qgen_delex", default_config={"strategy": None}, requires=["doc.ents"], assigns=["doc._.delex"]
)
def make_delex(nlp: Language, name: str, strategy: str | Strategy | None) -> "Delexicalizer":
    from ..delex.strategies import get_strategy

    return Delexicalizer(nlp, name, None if strategy is None else get_strategy(strategy))


class Delexicalizer(Pipe):
    def __init__(self, nlp: Language, name: str, strategy: Strategy | None) -> None:
        self.name = name
        self._nlp = nlp
        self._strategy = strategy

    def __call__(self, doc: Doc) -> Doc:
        from ..delex.strategies import is_masking, mentions_of
        from ..text.passages import entities_for
        from .languages import can_read, language_in, rules_of

        check_order(self._nlp)
        strategy = self._strategy or self._follow_generator()
        mentions = []
        if is_masking(strategy.name):
            lang = rules_of(doc, language_in(self._nlp))
            mentions = mentions_of(entities_for(doc, lang, can_read(self._nlp, lang), is_wary=True), strategy)
        store(
            doc, "delex", {"strategy": strategy.name, "explicit": bool(self._strategy), "mentions": mentions}
        )
        return doc

    def _follow_generator(self) -> Strategy:
        from ..delex.strategies import STRATEGIES, get_strategy
        from .component import QuestionGenerator

        for _, pipe in self._nlp.pipeline:
            if isinstance(pipe, QuestionGenerator):
                return pipe.settings.strategy or get_strategy(pipe.settings.trained_strategy or "none")
        return STRATEGIES["multiple"]
