"""What was meant as a setting and has no effect. A misspelt restriction restricts nothing."""

import difflib
import io
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from clinagent.settings import Settings

_DOTENV = Path(".env")
_PREFIX = "CLINAGENT_"
# Each field under its documented name. It is also read with the prefix, as CLINAGENT_PORT is.
_VARIABLES = {
    name.upper(): str(field.validation_alias or _PREFIX + name.upper())
    for name, field in Settings.model_fields.items()
}


def warnings() -> Iterator[str]:
    """A sentence for each. None quotes a value, which may be a key."""
    variables = dict(os.environ)
    for line in _dotenv_lines():
        if line.key and line.value is not None:
            variables.setdefault(line.key, line.value)
        elif line.key or line.error:
            yield f"Line {_number(line)} of .env is ignored. Write it as NAME=value."
    for name, value in sorted(variables.items()):
        rest = name.upper().removeprefix(_PREFIX)
        if value and name.upper().startswith(_PREFIX) and rest not in _VARIABLES:
            yield f"{name} is not a setting, so it is ignored. {_suggestion(rest)}"


def _dotenv_lines() -> list[Binding]:
    # A file that cannot be read is an error when the settings are loaded.
    with suppress(OSError, UnicodeError):
        if _DOTENV.is_file():
            return list(parse_stream(io.StringIO(_DOTENV.read_text("utf-8"))))
    return []


def _number(line: Binding) -> int:
    # The parser counts from the blank lines before it.
    text, first = line.original
    return first + text.removesuffix(text.lstrip()).count("\n")


def _suggestion(name: str) -> str:
    nearest = difflib.get_close_matches(name, _VARIABLES, n=1)
    return f"Did you mean {_VARIABLES[nearest[0]]}?" if nearest else "docs/settings.md lists them."
