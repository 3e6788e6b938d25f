"""`qgen_relex`: restores and guards the questions of any other generator."""

from functools import partial

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..errors import QGenError
from ..extensions import get_delex, get_questions, get_report, set_questions, set_report, store, stored
from .positions import check_order
from .witness import names_in


@Language.factory("qgen_relex", assigns=["doc._.questions", "doc._.qgen_report"])
def make_relex(nlp: Language, name: str) -> "Relexicalizer":
    return Relexicalizer(nlp, name)


class Relexicalizer(Pipe):
    def __init__(self, nlp: Language, name: str) -> None:
        self.name = name
        self._nlp = nlp

    def __call__(self, doc: Doc) -> Doc:
        from ..checks.drafts import check_drafts
        from ..question import Question, Rejection, Report

        check_order(self._nlp)
        questions = get_questions(doc) if stored(doc, "questions") else []
        before = get_report(doc) if stored(doc, "qgen_report") else Report(0, 0)
        # A rerun takes only the drafts that it has not seen.
        seen = stored(doc, "relexed", ())
        drafts = [draft for draft in _drafts(doc) if draft not in seen]
        restored = map(get_delex(doc).restore, drafts) if stored(doc, "delex") else drafts
        verdicts = check_drafts(
            doc, [draft.strip() for draft in restored], questions, partial(names_in, self._nlp)
        )
        questions += (verdict for verdict in verdicts if isinstance(verdict, Question))
        rejected = [verdict for verdict in verdicts if isinstance(verdict, Rejection)]
        shortfall = f"{len(rejected)} of {len(drafts)} supplied drafts were rejected." if rejected else None
        reason = " ".join(filter(None, (before.reason, shortfall))) or None
        set_questions(doc, questions)
        set_report(
            doc, Report(before.requested + len(drafts), len(questions), reason, (*before.rejected, *rejected))
        )
        store(doc, "relexed", [*seen, *drafts])
        return doc


def _drafts(doc: Doc) -> list[str]:
    drafts = doc._.qgen_drafts or []
    drafts = [drafts] if isinstance(drafts, str) else drafts
    if not isinstance(drafts, list | tuple) or not all(isinstance(draft, str) for draft in drafts):
        raise QGenError(f"doc._.qgen_drafts must be a list of strings, not {drafts!r:.80}.")
    return list(drafts)
