"""An exception as a short message that a model can act on."""

import builtins
import difflib
import re
import traceback
from collections.abc import Iterable, Mapping

import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from clinagent.analysis.sandbox.run import ERROR_CHARACTERS, MEMORY_BYTES
from clinagent.markup import encodable

FILENAME = "<analysis>"
_QUOTED = re.compile(r"'([^']+)'")


def describe(error: BaseException, code: str, names: Mapping[str, object]) -> str:
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    parts = [f"{kind}: {message[:300]}" if message else kind]
    lines = code.split("\n")
    if (number := _line_number(error)) and number <= len(lines):
        parts.append(f"Line {number}: {lines[number - 1].strip()[:150]}")
    parts.append(_advice(error, names))
    return encodable("\n".join(parts).strip())[:ERROR_CHARACTERS]


def _line_number(error: BaseException) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return error.lineno
    calls = reversed(list(traceback.walk_tb(error.__traceback__)))
    return next((line for call, line in calls if call.f_code.co_filename == FILENAME), None)


def _advice(error: BaseException, names: Mapping[str, object]) -> str:
    frames = {name: value for name, value in names.items() if isinstance(value, pd.DataFrame)}
    columns = [str(column) for frame in frames.values() for column in frame.columns]
    match error:
        case MemoryError():
            return f"The memory limit is {MEMORY_BYTES / 2**30:g} GB."
        case ImportError() | OSError() if "matplotlib" in str(error):
            return "Code cannot draw. End with the data, and give the tool's `chart` argument."
        case ImportError():
            return "Only pandas, numpy, scipy.stats and common standard modules are available."
        case OSError():
            return "Code here cannot use files, the network or other processes."
        case KeyError() if type(error) is KeyError:
            wrong = _QUOTED.findall(str(error)) or [""]
            wrong = [name.rpartition(": ")[2] for name in wrong]
            if known := [name for name in wrong if name in columns]:
                owners = [name for name, frame in frames.items() if known[0] in frame.columns]
                return f"{known[0]!r} is a column of: {', '.join(owners)}."
            return _nearest(wrong, columns) or f"Columns: {', '.join(dict.fromkeys(columns))}"
        case pd.errors.UndefinedVariableError():
            return _nearest(_QUOTED.findall(str(error)), columns)
        case NameError(name=str(name)):
            return _nearest([name], [*names, *dir(builtins)]) or f"Frames: {', '.join(frames)}"
        case AttributeError(name=str(name), obj=owner):
            tabular = isinstance(owner, pd.DataFrame | DataFrameGroupBy)
            return _nearest([name], [*dir(owner), *(columns if tabular else [])])
    return ""


def _nearest(wrong: Iterable[str], right: Iterable[str]) -> str:
    choices = {name.lower(): name for name in right if not name.startswith("_")}
    found = []
    for name in map(str.lower, filter(None, wrong)):
        close = difflib.get_close_matches(name, choices, n=1, cutoff=0.7)
        found += close or [choice for choice in choices if name in choice][:3]
    return f"Did you mean {' or '.join(repr(choices[name]) for name in found)}?" if found else ""
