"""Prompt templates."""

from string import Formatter

from ...errors import QGenError
from ...protocols import Request

INSTRUCTION = "Based on the context and the answer, generate a question. Context: {context} Answer: {answer}"
HIGHLIGHT = "<hl>"


def check_template(template: str) -> bool:
    """Whether a template takes an answer. A faulty one is an error."""
    try:
        fields = {name for _, name, _, _ in Formatter().parse(template) if name is not None}
        template.format(context="", answer="", highlighted="")
    except (ValueError, LookupError, AttributeError):
        fields = set()
    if not fields & {"context", "highlighted"}:
        raise QGenError(
            f"The template {template!r} must hold {{context}} or {{highlighted}}, may hold {{answer}}, "
            "and must double any other brace."
        )
    return bool(fields & {"answer", "highlighted"})


def default_template(model_type: str, knows_highlight: bool, takes_answer: bool = True) -> str:
    """A vocabulary with `<hl>` marks a published question generator. Those built on T5 expect a prefix."""
    if takes_answer and not knows_highlight:
        return INSTRUCTION
    passage = "{highlighted}" if takes_answer else "{context}"
    return f"generate question: {passage}" if "t5" in model_type else passage


def qa_prompt(passage: str, question: str) -> str:
    """The question comes first, so that a passage that is cut does not take it along."""
    return f"Answer the question. Question: {question} Context: {passage}"


def fill(template: str, request: Request) -> str:
    if request.free_answer and "{highlighted}" in template:
        raise QGenError(
            f"The answer {request.free_answer!r:.60} is not in its text, so it cannot be highlighted."
        )
    text = request.passage
    start, end = request.answer or (0, 0)
    highlighted = f"{text[:start]}{HIGHLIGHT} {text[start:end]} {HIGHLIGHT}{text[end:]}"
    return template.format(context=text, answer=request.answer_text or "", highlighted=highlighted)
