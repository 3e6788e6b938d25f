"""Why a question failed a check, in a teacher's words."""

from ..exporting.listing import printable
from ..question import Rejection

NO_DRAFTS = ("no_draft", "answer_not_in_text")  # what they reject is no question
REASONS = {
    "unfaithful_name": "It has a name that the text lacks",
    "unfaithful_number": "It has a number that the text lacks",
    "placeholder": "It has a left-over placeholder",
    "model_token": "It has a left-over code of the model's",
    "rare_word": "It has a made-up word",
    "dropped_symbol": "It leaves out a symbol",
    "wrong_language": "It is not in the language of the text",
    "not_a_question": "It is no question, or only one of yes or no",
    "generic": "It asks about the text, not about its subject",
    "not_standalone": "It cannot be understood without the text",
    "wrong_cell": "It misreads a table",
    "holds_answer": "It gives its own answer away",
    "duplicate": "It repeats another question",
    "gives_away": "It gives another question away",
    "off_topic": "It misses its topic",
    "key_not_an_option": "Its answer is none of its options",
    "flawed_options": "Its options are flawed",
    "not_a_statement": "Its sentence does not suit this kind of question",
    "no_distractors": "No good wrong options were found",
    "shallow": "It asks for a plain fact, not for why or how",
    "unanswerable": "No answer to it was found",
    "other_answer": "The text gives another answer",
    "ambiguous": "It has more than one right answer",
    "unsupported": "The text does not support it",
    "unverified": "The check could not decide",
    "wrong_style": "It is not in the style that was asked for",
    "one_passage": "It does not need both of its passages",
    "answerable": "It was meant to have no answer, and may have one",
    "low_score": "It seems a weak question",
}
# Their details are sentences that say all that the reason does.
_TOLD = ("unfaithful_name", "unfaithful_number", "unsupported", "flawed_options", "off_topic", "unverified")


def why(rejection: Rejection) -> str:
    detail = (
        "" if rejection.reason in ("low_score", "holds_answer") else printable(rejection.detail).rstrip(".")
    )
    if detail and rejection.reason in _TOLD:
        return f"{detail[0].upper()}{detail[1:]}."
    reason = REASONS.get(rejection.reason) or rejection.reason.replace("_", " ").capitalize()
    if rejection.reason == "not_standalone" and detail.isalpha():
        return f"{reason}, because of “{detail}”."
    return f"{reason} ({detail})." if detail else f"{reason}."
