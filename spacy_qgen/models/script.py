"""A prompt as a file: messages under lines such as "## user", with fields such as $passage."""

from collections.abc import Collection, Mapping
from copy import copy
from importlib.resources.abc import Traversable
from pathlib import Path
from string import Template

import regex

from ..errors import QGenError, first_line
from .chat import Message, Prompt

_ROLE = regex.compile(r"(?m)^## (system|user|assistant)[ \t]*$")


def _messages_in(file: Traversable) -> list[Message]:
    try:
        _, *parts = _ROLE.split(file.read_text(encoding="utf-8-sig"))  # notes may stand before the first
    except (OSError, UnicodeError) as error:
        raise QGenError(f"Cannot read the prompt {file} as UTF-8: {first_line(error)}") from error
    return [
        {"role": role, "content": text.strip()} for role, text in zip(parts[::2], parts[1::2], strict=True)
    ]


class Script:
    def __init__(self, file: Traversable, fields: Collection[str]) -> None:
        """The last message may hold `fields`, and must hold the first of them."""
        self._messages = _messages_in(file)
        if not self._messages or self._messages[-1]["role"] != "user":
            raise QGenError(f'The prompt {file} must end in a message under the line "## user".')
        self._last = Template(self._messages.pop()["content"])
        used, needed = set(self._last.get_identifiers()), next(iter(fields))
        if needed not in used or not used <= set(fields):
            known = ", ".join(f"${name}" for name in fields)
            raise QGenError(
                f"The last message of {file} must hold ${needed}, and no other fields than {known}."
            )

    def with_examples(self, file: Traversable) -> "Script":
        """Those of another file, in place of its own."""
        other = copy(self)
        other._messages = [
            *(each for each in self._messages if each["role"] == "system"),
            *_messages_in(file),
        ]
        return other

    def prompt(self, max_tokens: int, **values: object) -> Prompt:
        last = self._last.safe_substitute(values).strip()
        return Prompt([*self._messages, {"role": "user", "content": last}], max_tokens)


def scripts_in(
    folder: str | None, ours: Traversable, fields: Mapping[str, Collection[str]]
) -> dict[str, Script]:
    """By name: the files of the user's folder, and ours for those that it lacks.

    A file such as short.de.txt, beside short.txt, has that prompt's examples for one language.
    """
    names = {name: f"{name}.txt" for name in fields}
    path = None if folder is None else Path(folder).expanduser()
    own = {name: path / file for name, file in names.items() if path and (path / file).is_file()}
    if path and not own:
        raise QGenError(
            f"prompts must be a folder with one of {', '.join(names.values())}, and {path} is not."
        )
    scripts = {name: Script(own.get(name) or ours / file, fields[name]) for name, file in names.items()}
    for name in names:
        for file in (path if path and name in own else ours).iterdir():
            if found := regex.fullmatch(rf"({name}\.[a-z]{{2,3}})\.txt", file.name):
                scripts[found[1]] = scripts[name].with_examples(file)
    return scripts
