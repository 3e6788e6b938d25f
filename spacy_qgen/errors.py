"""The one exception that the package raises on purpose."""


class QGenError(ValueError):
    """A wrong setting, bad input or unavailable model. The message is one line that says what to do."""


def first_line(error: BaseException) -> str:
    """The gist of another library's error, to quote inside a one-line message."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__
