"""Runs code as a notebook cell would. Nothing here is a defence: `confinement` is."""

import ast
import mmap
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from clinagent.analysis.sandbox import display, faults, tables
from clinagent.analysis.sandbox.run import Run

# Held while the code runs, so that there is room left to report that memory ran out.
RESERVE_BYTES = 16 * 2**20


def execute(code: str, frames: Mapping[str, pd.DataFrame]) -> Run:
    names: dict[str, Any] = {"__name__": "__main__", "pd": pd, "np": np, "stats": stats, **frames}
    given = {str(column) for frame in frames.values() for column in frame.columns}
    printed, shown = display.Page(), display.Page()
    try:
        with redirect_stdout(printed), mmap.mmap(-1, RESERVE_BYTES):
            value = _evaluate(code, names)
        if value is not None:
            print(value, file=shown)
        output = (printed.text() + shown.text()).rstrip()
        if isinstance(value, pd.DataFrame | pd.Series):
            return Run(output=output, table=tables.table(value, given), total_rows=len(value))
        return Run(output=output)
    except BaseException as error:
        return Run(error=faults.describe(error, code, names), output=printed.text().rstrip())


def _evaluate(code: str, names: dict[str, Any]) -> object:
    """Run the code, and return its last statement's value if that is an expression."""
    module = ast.parse(code, faults.FILENAME)
    last = ast.parse("None", mode="eval")
    if module.body and isinstance(statement := module.body[-1], ast.Expr):
        module.body.pop()
        last = ast.Expression(statement.value)
    exec(compile(module, faults.FILENAME, "exec"), names)
    return eval(compile(last, faults.FILENAME, "eval"), names)
