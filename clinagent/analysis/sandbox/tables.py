"""A DataFrame or a Series as plain columns and rows."""

import math
from datetime import datetime, time
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_integer_dtype, is_numeric_dtype, is_scalar

from clinagent.analysis.sandbox.run import TABLE_ROWS
from clinagent.answer import Cell
from clinagent.markup import encodable


def table(
    data: "pd.DataFrame | pd.Series[Any]", given: set[str]
) -> tuple[list[str], list[list[Cell]]]:
    """`given` names the columns of the frames that the code started from."""
    if isinstance(data, pd.Series):
        data = data.to_frame("value" if data.name is None else data.name)
    shown = data.head(TABLE_ROWS)
    if not _has_row_numbers(data, given):
        shown = shown.set_axis([_heading(label) for label in shown.columns], axis="columns")
        shown = shown.reset_index(allow_duplicates=True)
    rows = [[_cell(value) for value in row] for row in shown.itertuples(index=False, name=None)]
    return [_heading(label) for label in shown.columns], rows


def _has_row_numbers(frame: pd.DataFrame, given: set[str]) -> bool:
    """Whether the index is only what filtering and sorting leave behind."""
    index = frame.index
    if index.name is not None or not is_integer_dtype(index.dtype):
        return False
    # Beside nothing but new figures, unnamed integers are labels, such as years.
    return (
        set(index) == set(range(len(index)))
        or not given.isdisjoint(map(str, frame.columns))
        or not all(map(is_numeric_dtype, frame.dtypes))
    )


def _heading(label: object) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    cells = ["missing" if (cell := _cell(part)) is None else str(cell) for part in parts]
    return " ".join(cells).strip()


def _cell(value: Any) -> Cell:
    if is_scalar(value) and pd.isna(value):
        return None
    match value:
        case bool() | np.bool_():
            return "yes" if value else "no"
        case int() | np.integer():
            return int(value)
        case float() | np.floating() | Decimal():
            return float(value) if math.isfinite(value) else str(value)
        case datetime() if value.time() == time.min:
            return value.date().isoformat()
        case list() | tuple() | np.ndarray() | pd.api.extensions.ExtensionArray():
            return "; ".join(str(cell) for item in value if (cell := _cell(item)) is not None)
        case set() | frozenset():
            return _cell(sorted(value, key=str))
    return encodable(str(value))
