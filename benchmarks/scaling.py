"""How the time and memory of an analysis grow from 1,000 trials to 10,000."""

import multiprocessing
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks import generated
from benchmarks.figure import Figure
from clinagent.analysis.sandbox import Sandbox
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.tools import Research
from clinagent.tools.notes import Notes
from tests.fakes.pubmed import FakePubMed
from tests.fakes.registry import FakeRegistry

SIZES = (1_000, 10_000)
RUNS = 3
CALLS = [
    {"breakdown": ["phase", "sponsor", "country", "enrollment"]},
    {"code": "trials.explode('countries').groupby(['countries', 'phase']).enrollment.median()"},
]
DESIGN_CALLS = [
    {"breakdown": ["enrollment_rate", "site", "primary_outcome", "why_stopped"]},
    {"breakdown": ["investigator", "reporting"]},
]


def measure() -> Iterator[Figure]:
    yield from _growth("", generated.studies, CALLS, RUNS, times=10, most_megabytes=1000)
    yield from _growth(
        "Design: ", generated.with_design, DESIGN_CALLS, 1, times=12, most_megabytes=500
    )


def _growth(
    lead: str,
    studies: Callable[[int], list[dict[str, Any]]],
    calls: Sequence[Mapping[str, Any]],
    repeats: int,
    times: int,
    most_megabytes: int,
) -> Iterator[Figure]:
    medians = []
    # A new process for each run, so that its peak memory is its own and not the fake registry's.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for size in SIZES:
            with FakeRegistry(studies(size)) as registry, FakePubMed([]) as pubmed:
                work = registry.url, pubmed.url, calls, size
                runs = [pool.apply(_analyse, work) for _ in range(repeats)]
            seconds, own, megabytes = map(statistics.median, zip(*runs, strict=True))
            medians.append((seconds, own, megabytes))
            yield Figure(f"{lead}Time, {size:,} trials", 1000 * seconds, "ms")
            yield Figure(f"{lead}Own CPU time, {size:,} trials", 1000 * own, "ms")
            yield Figure(f"{lead}Peak memory, {size:,} trials", megabytes, "MB", most_megabytes)
    for what, small, large in zip(("Time", "Own CPU time", "Memory"), *medians, strict=True):
        yield Figure(f"{lead}{what} grows by", large / small, "times", at_most=times)


def _analyse(
    url: str, pubmed_url: str, calls: Sequence[Mapping[str, Any]], size: int
) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as folder, closing(Sandbox()) as sandbox:
        settings = Settings(
            _env_file=None,
            ctgov_url=url,
            pubmed_url=pubmed_url,
            ctgov_rate=1000,
            pubmed_rate=1000,
            data_dir=Path(folder),
        )
        with closing(Sources(settings)) as sources:
            research = Research(sources, sandbox, Notes())
            # Loads pandas on both sides before the clock starts.
            research.call("analyze_trials", {"nct_ids": ["NCT99000001"], "code": "len(trials)"})
            research.call("search_trials", {"condition": "heart failure"})
            started, used = time.perf_counter(), time.process_time()
            results = [research.call("analyze_trials", dict(call)) for call in calls]
            seconds, own = time.perf_counter() - started, time.process_time() - used
    for result in results:
        if not result.ok or result.coverage[0].seen != size:
            raise RuntimeError(result.text)
    return seconds, own, peak_megabytes()


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    # On Linux, getrusage would include the peak of the parent that started this process.
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
