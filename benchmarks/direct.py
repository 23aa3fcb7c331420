"""How long an answer without a model takes: in a running process, and from a cold start."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.figure import Figure
from clinagent import ClinAgent, Settings
from clinagent.sample import trials
from tests.fakes.registry import FakeRegistry

QUESTIONS = {
    "one trial": "NCT99000001",
    "its results": "What were the results of NCT99000001?",
    "a search": "Which heart failure trials are recruiting?",
}
LIBRARIES = (
    "import atexit, gc; gc.set_threshold(100_000); atexit.register(gc.freeze); "
    "import langgraph.graph, langgraph.checkpoint.sqlite, langgraph.store.sqlite, sqlite_utils"
)


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, FakeRegistry(trials.studies()) as registry:
        given = {"ctgov_url": registry.url, "pubmed_url": registry.url, "ctgov_rate": "1000"}
        given |= {"model": "none", "data_dir": folder}
        with ClinAgent(Settings(_env_file=None, **given)) as agent:
            for what, question in QUESTIONS.items():
                if agent.ask(question).status != "answered":
                    raise RuntimeError(f"No answer to: {question}")
                times = [_timed(partial(agent.ask, question)) for _ in range(30)]
                yield Figure(f"From the cache: {what}", statistics.median(times), "ms", 50)
        yield from _cold(Path(folder), {f"CLINAGENT_{k.upper()}": v for k, v in given.items()})


def _cold(folder: Path, variables: dict[str, str]) -> Iterator[Figure]:
    def python(*arguments: str) -> float:
        command, env = [sys.executable, *arguments], os.environ | variables
        return _timed(
            partial(subprocess.run, command, env=env, cwd=folder, check=True, capture_output=True)
        )

    # By turns, so that other work on the machine slows both sides of the difference alike.
    rounds = [
        (
            python("-c", LIBRARIES),
            python("-m", "clinagent", "ask", "NCT99000001"),
            python("-m", "clinagent", "--help"),
        )
        for _ in range(7)
    ]
    libraries, ask, usage = map(statistics.median, zip(*rounds, strict=True))
    yield Figure("Importing LangGraph and sqlite-utils", libraries, "ms")
    yield Figure("A cold ask, beyond that", ask - libraries, "ms", 500)
    yield Figure("A cold --help", usage, "ms", 500)


def _timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)
