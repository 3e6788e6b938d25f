"""The words that a quiz adds to its questions."""

from typing import NamedTuple


class Phrasebook(NamedTuple):
    true: str = "True"
    false: str = "False"
    true_or_false: str = "True or false?"
    choose: str = "Choose one"
    fill_in: str = "Fill in the blank"
    quiz: str = "Quiz"
    questions: str = "Questions"
    questions_on: str = "Questions on {}"
    name: str = "Name"
    date: str = "Date"
    version: str = "Version {}"
    key: str = "Answer key"
    key_of_version: str = "Answer key, version {}"
    answer: str = "Answer"
    possible_answer: str = "A possible answer: {}"
    answers_vary: str = "Answers will vary."
    also_accept: str = "Also accept"
    why: str = "Why"
    evidence: str = "Evidence"
    in_version_a: str = "In version A"
    question: str = "question {}"
    page: str = "page {}"
    page_of: str = "Page {} of {}"
    highlight: str = "Highlight answers"
    covered: str = "Covered"
    not_covered: str = "Not covered"
    quoted: str = "“{}”"
    colon: str = ":"

    def word_for(self, key: str) -> str:
        """For "true" or "false"."""
        return {"true": self.true, "false": self.false}.get(key, key)
