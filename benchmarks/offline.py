"""Importing 50,000 studies, and searching them with no network."""

import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import orjson

from benchmarks import generated
from benchmarks.figure import Figure
from clinagent.settings import Settings
from clinagent.sources import Sources, imports
from clinagent.sources.query import TrialQuery

SIZE = 50_000
RUNS = 3
SEARCHES = {
    "a condition that all have": {"condition": "heart failure"},
    "one drug": {"intervention": "Velatrexin-17"},
    "condition, phase and status": {
        "condition": "heart failure",
        "phases": ["PHASE3"],
        "statuses": ["RECRUITING"],
    },
    "words, largest first": {"text": "chronic ejection", "sort": "largest"},
    "a country, newest first": {"place": "Germany", "sort": "newest"},
}


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "studies.jsonl")
        with file.open("wb") as stream:
            stream.writelines(orjson.dumps(study) + b"\n" for study in generated.each(SIZE))
        # A spawned process would inherit this one's peak memory, and hide any growth below it.
        with multiprocessing.get_context("forkserver").Pool(1) as pool:
            seconds, early, late = pool.apply(_import, (file,))
        yield Figure(f"Import, per study ({SIZE / seconds:,.0f}/s)", 1000 * seconds / SIZE, "ms", 2)
        yield Figure("Peak memory after a fifth", early, "MB")
        yield Figure("Peak memory at the end", late, "MB", at_most=round(1.25 * early))
        with closing(_sources(file.parent)) as sources:
            for what, filters in SEARCHES.items():
                times = [_search(sources, TrialQuery(**filters)) for _ in range(RUNS)]
                yield Figure(f"Search: {what}", statistics.median(times), "ms", at_most=200)


def _sources(folder: Path) -> Sources:
    return Sources(Settings(_env_file=None, offline=True, data_dir=folder))


def _import(file: Path) -> tuple[float, float, float]:
    peaks = []

    def note_memory(report: imports.Report) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peaks.append(peak / (2**20 if sys.platform == "darwin" else 2**10))

    with closing(_sources(file.parent)) as sources:
        started = time.perf_counter()
        if (loaded := imports.load([file], sources, note_memory).count("trial")) != SIZE:
            raise RuntimeError(f"Only {loaded:,} studies were imported")
        return time.perf_counter() - started, peaks[len(peaks) // 5], peaks[-1]


def _search(sources: Sources, query: TrialQuery) -> float:
    started = time.perf_counter()
    if not sources.registry.search(query, 50).records:
        raise RuntimeError(f"Nothing matches {query}")
    return 1000 * (time.perf_counter() - started)
