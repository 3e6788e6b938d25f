"""The largest job that one document may be. Past them, the work is refused before it starts."""

from .errors import QGenError

MAX_CHARS = 10_000_000  # a book of 500 pages has about 1.2 million
MAX_UNZIPPED = 50_000_000  # bytes of markup in a Word, PowerPoint or EPUB file, without its pictures
MAX_PAGE = 100_000_000  # bytes of a web page, which may hold its pictures
MAX_TAGS = 2_000_000  # of any of these, since a parser needs up to a kilobyte for each
MAX_QUESTIONS = 100_000


def check_length(chars: int) -> None:
    if chars > MAX_CHARS:
        raise QGenError(f"The text has over {MAX_CHARS:,} characters, the limit for a document. Split it.")


def check_count(setting: str, count: int) -> None:
    if count < 1:
        raise QGenError(f"{setting} must be 1 or more, not {count}.")
    if count > MAX_QUESTIONS:
        raise QGenError(f"{setting} must be at most {MAX_QUESTIONS:,}, not {count:,}.")
