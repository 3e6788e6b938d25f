"""Telling a chat model which language to write in."""

from functools import cache

from ..lang.base import LanguageRules
from ..lang.en import ENGLISH
from ..models.chat_download import CHAT_LANGUAGES, CHAT_MODEL
from ..models.hub import logger


def language_request(model: str, lang: LanguageRules, what: str) -> str:
    """The last of a prompt's notes. The prompts are in English, so English needs none."""
    if lang is ENGLISH:
        return ""
    if model == CHAT_MODEL and lang.code not in CHAT_LANGUAGES:
        _warn(lang.name)
    return f"Write {what} in {lang.name}. {lang.request}".strip()


@cache
def _warn(name: str) -> None:
    logger.warning(
        f"{CHAT_MODEL} writes poorly in {name}. For better questions, name another model or an endpoint."
    )
