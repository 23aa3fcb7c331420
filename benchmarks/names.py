"""The table of drug names: what its first use costs, and counting by ingredient."""

import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks import generated
from benchmarks.figure import Figure
from clinagent.analysis.breakdowns import break_down
from clinagent.records.names import drugs
from clinagent.records.study import parse_trial

# Memory is traced in a run of its own, since tracing slows the load.
FIRST_USE = """
import sys, time, tracemalloc
from clinagent.records.names import classes, drugs
if sys.argv[2] == "memory":
    tracemalloc.start()
started = time.process_time()
{"table": drugs.ingredients, "classes": classes.named}[sys.argv[1]]("Jardiance")
print(tracemalloc.get_traced_memory()[0] / 1e6 or 1000 * (time.process_time() - started))
"""


def measure() -> Iterator[Figure]:
    for what in ("table", "classes"):
        yield Figure(f"Loading the {what}", _first_use(what, "time"), "ms CPU")
        yield Figure(f"Holding the {what}", _first_use(what, "memory"), "MB")
    drugs.ingredients("aspirin")
    trials = list(map(parse_trial, generated.each(10_000)))
    started = time.process_time()
    break_down(trials, "intervention")
    yield Figure(
        "Counting 10,000 trials by ingredient", 1000 * (time.process_time() - started), "ms CPU"
    )


def _first_use(what: str, cost: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", FIRST_USE, what, cost]))
