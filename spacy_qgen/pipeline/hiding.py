"""Which of a document's names no model may see."""

from functools import cache
from typing import NamedTuple

from spacy.tokens import Doc

from ..delex.placeholders import Mention
from ..delex.strategies import get_strategy, is_masking, mentions_of
from ..errors import QGenError
from ..extensions import stored
from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..models.hub import logger
from ..protocols import Strategy
from ..text.passages import Outline, entities_for


class Hidden(NamedTuple):
    strategy: str
    mentions: list[Mention]
    is_by_delex: bool


def hidden_names(
    doc: Doc, outline: Outline, own: Strategy | None, is_for_chat: bool, trained: str | None = None
) -> Hidden:
    """As the component or `qgen_delex` was told to, or else as the generator was trained."""
    if own is None and (delex := stored(doc, "delex")) and delex["explicit"]:
        hidden = Hidden(delex["strategy"], [Mention(*mention) for mention in delex["mentions"]], True)
    else:
        strategy = own or get_strategy(trained or "none")
        is_on = is_masking(strategy.name)
        entities = entities_for(doc, outline.lang, outline.is_annotated, is_wary=True) if is_on else []
        hidden = Hidden(strategy.name, mentions_of(entities, strategy), False)
    has_ner = outline.is_annotated and doc.has_annotation("ENT_IOB")
    if is_for_chat and is_masking(hidden.strategy) and not has_ner:
        if outline.lang is ENGLISH:
            raise QGenError(
                f"The strategy {hidden.strategy!r} hides the names that NER finds: "
                "add an NER component first."
            )
        check_capitals(outline.lang)
    return hidden


@cache
def check_capitals(lang: LanguageRules) -> None:
    """Without NER, names show only by their capitals. Where there are none, all would reach the model."""
    if not lang.has_capitals:
        raise QGenError(f"Names in {lang.name} can be hidden only with a spaCy pipeline for it that has NER.")
    logger.warning(
        f"Names in {lang.name} are hidden by their capitals, so one that looks ordinary may be sent."
    )
