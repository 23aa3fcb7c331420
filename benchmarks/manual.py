"""Writes a benchmark's figures between its two markers in the manual."""

import os
import platform
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from benchmarks.figure import Figure, Table

PAGE = Path(__file__).resolve().parents[1] / "docs" / "benchmarks.md"


def write(page: Path, name: str, results: Sequence[Figure | Table]) -> None:
    opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
    before, _, rest = page.read_text(encoding="utf-8").partition(opening)
    _, is_marked, after = rest.partition(closing)
    if not is_marked:
        raise SystemExit(f"{page} has no place for {name}. Add the lines {opening} and {closing}.")
    tables = [result for result in results if isinstance(result, Table)]
    rows = [[it.what, it.measured, it.target] for it in results if isinstance(it, Figure)]
    tables.append(Table(["Figure", "Measured", "Target"], rows, _conditions()))
    written = "\n\n".join([opening, *map(str, tables), closing])
    page.write_text(before + written + after, encoding="utf-8")


def _conditions() -> str:
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return f"*{date.today()}, {machine}, Python {platform.python_version()}.*"
