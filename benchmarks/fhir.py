"""Reading a patient's FHIR file: how time and memory grow with its size."""

import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from benchmarks.figure import Figure
from benchmarks.scaling import peak_megabytes
from clinagent.screening import fhir
from tests.fakes.fhir import bundle, observation

SIZES = (4, 40)
RUNS = 3
TOO_LARGE = 51


def measure() -> Iterator[Figure]:
    runs = []
    for size in SIZES:
        record = _record(size)
        facts, times, peaks = zip(*(_run(record) for _ in range(RUNS)), strict=True)
        seconds, megabytes = statistics.median(times), statistics.median(peaks)
        if not all(facts):
            raise RuntimeError(f"The bundle of {size} MB gave no facts")
        runs.append((seconds, megabytes))
        yield Figure(f"Time, {size} MB", seconds, "s CPU", 1 if size == SIZES[0] else None)
        yield Figure(f"Memory added, {size} MB", megabytes, "MB")
    for what, small, large in zip(("Time", "Memory"), *runs, strict=True):
        yield Figure(f"{what} grows by", large / small, "times", at_most=12)
    facts, seconds, _ = _run(b" " * TOO_LARGE * 10**6 + bundle())
    if facts is not None:
        raise RuntimeError(f"A bundle of {TOO_LARGE} MB was read")
    yield Figure(f"Refused: {TOO_LARGE} MB", seconds, "s CPU", 1)


def _record(megabytes: int) -> bytes:
    """All of it is results, which cost the most to read: 100 tests, each done daily."""

    def result(number: int) -> dict[str, object]:
        day = date(2020, 1, 1) + timedelta(days=number // 100)
        return observation(f"{number % 100}-0", f"Test {number % 100}", number, "mg/dL", str(day))

    each = (len(bundle(*map(result, range(1_000)))) - len(bundle())) / 1_000
    return bundle(*map(result, range(int(megabytes * 10**6 / each))))


def _run(data: bytes) -> tuple[int | None, float, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "record.json"
        path.write_bytes(data)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            return pool.apply(_read, [path])


def _read(path: Path) -> tuple[int | None, float, float]:
    before, started = peak_megabytes(), time.process_time()
    try:
        facts = len(fhir.read(path.read_bytes()).facts)
    except fhir.FhirError:
        facts = None
    return facts, time.process_time() - started, peak_megabytes() - before
