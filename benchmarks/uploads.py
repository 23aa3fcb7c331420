"""Files past a limit, and the largest within them: each read in a process of its own."""

import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.figure import Figure
from benchmarks.scaling import peak_megabytes
from clinagent.sources import uploads
from clinagent.sources.uploads.workbook import MAX_ROWS
from tests.fakes.workbooks import row, workbook

SECONDS, MEGABYTES = 2, 300
ID = "NCT99000001"
NUMBER = '<c r="A1"><v>1</v></c>'

Files = dict[str, Callable[[], bytes]]


def _ids(count: int) -> Iterator[str]:
    return (f"NCT99{n:06}" for n in range(count))


REFUSED: Files = {
    "A row of 4.9 million empty cells": lambda: workbook(f"<row>{'<c/>' * 4_900_000}</row>"),
    "4.9 million empty rows": lambda: workbook("<row/>" * 4_900_000),
    "A million rows": lambda: workbook(row(ID) * 10**6),
    "A million shared ids": lambda: workbook(
        "", shared="".join(f"<si><t>{nct_id}</t></si>" for nct_id in _ids(10**6))
    ),
    "30,000 ids": lambda: workbook("".join(map(row, _ids(30_000)))),
    "Three sheets of 400,000 cells": lambda: workbook(*[f"<row>{NUMBER * 400_000}</row>"] * 3),
    "20 million other tags": lambda: workbook("<a/>" * 20_000_000),
    "Tags nested 4 million deep": lambda: workbook("<a>" * 4_000_000 + "</a>" * 4_000_000),
    "A tag of 90 MB": lambda: workbook(f'<row a="{"x" * 90_000_000}"/>'),
    "Text of 1,048,576 rows": lambda: f"{ID}\n".encode() * 2**20,
    "CSV of 50 MB": lambda: f"{ID},{'é' * 17}\r\n".encode() * 1_040_000,
}
READ: Files = {
    "10,000 ids in 100,000 cells": lambda: workbook(
        "".join(f"{row(nct_id)}<row>{'<c><v>1</v></c>' * 9}</row>" for nct_id in _ids(10_000))
    ),
    "The most rows and cells allowed": lambda: workbook(
        row(ID).replace("</row>", f"{'<c><v>1</v></c>' * 3}</row>") * MAX_ROWS
    ),
}


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "list"
        for what, write in (REFUSED | READ).items():
            path.write_bytes(write())
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                is_refused, seconds, megabytes = pool.apply(_read, [path])
            if is_refused != (what in REFUSED):
                raise RuntimeError(f"{what} was {'refused' if is_refused else 'read'}")
            outcome = "Refused" if is_refused else "Read"
            yield Figure(f"{outcome}: {what}", seconds, "s CPU", SECONDS if is_refused else None)
            yield Figure("Its peak memory", megabytes, "MB", MEGABYTES if is_refused else None)


def _read(path: Path) -> tuple[bool, float, float]:
    started, is_refused = time.process_time(), False
    try:
        uploads.read(path)
    except uploads.UploadError:
        is_refused = True
    return is_refused, time.process_time() - started, peak_megabytes()
