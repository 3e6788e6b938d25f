"""Where a quiz goes: to its question set, to the file of -o, and to the terminal."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from ..errors import QGenError
from ..exporting.formats import FORMATS, QUIZ_LISTING, Format, as_one_quiz
from ..exporting.listing import printable
from ..exporting.output import Output, claim_new_set
from ..reading.document import Result
from .console import say

_SET = FORMATS["jsonl"]


@dataclass(frozen=True)
class Handout:
    paths: Sequence[str]
    chosen: Format
    output: Output

    def check(self) -> None:
        """Before the work."""
        with self._claim_set() as place:
            if place.files[0].exists() and not place.force:
                raise QGenError(f"{place.path} exists. Choose another output, or add --force to replace it.")

    def deliver(self, for_people: Sequence[Result], for_programs: Sequence[Result]) -> None:
        if not any(result.questions for result in for_people):
            raise QGenError(f"The quiz has no question, so nothing was saved. {_why_empty(for_people)}")
        chosen = as_one_quiz(self.chosen)
        is_listed = self.output.path is not None or chosen is QUIZ_LISTING  # or else stdout is for a program
        try:
            with self._claim_set() as place:
                _SET.save(for_programs, place)
            if place is not self.output and (self.output.path or not is_listed):
                chosen.save(for_people if chosen.is_for_people else for_programs, self.output)
        finally:  # after the files, which `| head` would cut short, but also when a full disk refused them
            if is_listed:
                QUIZ_LISTING.save(for_people, Output())
        lines = map(printable, self._way_on(place))
        if is_listed:
            print("", *lines, sep="\n", flush=True)
        else:
            say(" ".join(lines))

    def _claim_set(self) -> AbstractContextManager[Output]:
        """A name is chosen anew for saving, since the user may have taken the first during the run."""
        if self.chosen is _SET and not self.output.is_stream:
            return nullcontext(self.output)
        folder = Path() if self.output.path is None or self.output.is_stream else self.output.path.parent
        return claim_new_set(folder, self.paths[0], self.paths)

    def _way_on(self, place: Output) -> Iterator[str]:
        if place is self.output or self.output.is_stream:
            yield f"Saved the question set as {place.path}."
        else:
            yield f"Saved the quiz as {self.output.path}, and its question set as {place.path}."
        name = shlex.quote(str(place.path))
        yield f"To read, edit and hand it out: python -m spacy qgen review {name}"
        yield f"For Moodle, as it is: python -m spacy qgen export {name} -o quiz.xml"


def _why_empty(results: Sequence[Result]) -> str:
    reasons = (each.error or f"{each.id}: {each.report.reason}" for each in results if each.report.reason)
    return next(reasons, "The documents have nothing to ask about.")
