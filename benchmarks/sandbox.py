"""What a warm sandbox adds to the same code run in this process."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing

from benchmarks import generated
from benchmarks.figure import Figure
from clinagent.analysis.frames import trials_frame
from clinagent.analysis.sandbox import Run, Sandbox
from clinagent.analysis.sandbox.execute import execute
from clinagent.records.study import parse_trial

TRIALS = 2_000
RUNS = 30
CODE = "trials.explode('countries').groupby(['countries', 'phase']).enrollment.median()"


def measure() -> Iterator[Figure]:
    frames = {"trials": trials_frame(list(map(parse_trial, generated.studies(TRIALS))))}
    with closing(Sandbox()) as sandbox:
        ways = (lambda: execute(CODE, frames), lambda: sandbox.run(CODE, frames))
        # In turns, so that a busy moment slows both. The first turn warms them.
        _, *turns = [[_milliseconds(way) for way in ways] for _ in range(RUNS + 1)]
    here, confined = map(statistics.median, zip(*turns, strict=True))
    yield Figure(f"In process, {TRIALS:,} trials", here, "ms")
    yield Figure("In the sandbox", confined, "ms")
    yield Figure("Added by the sandbox", confined - here, "ms", at_most=100)


def _milliseconds(run: Callable[[], Run]) -> float:
    started = time.perf_counter()
    if error := run().error:
        raise RuntimeError(error)
    return 1000 * (time.perf_counter() - started)
