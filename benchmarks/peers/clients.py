"""The three clients. Each is made ready for a job, untimed, and gives the work to be timed."""

import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.peers import BIOMCP
from benchmarks.peers.jobs import Job
from benchmarks.peers.standin import StandIn
from clinagent.analysis.sandbox import Sandbox
from clinagent.settings import Settings
from clinagent.sources import Sources, cache
from clinagent.tools import Research
from clinagent.tools.notes import Notes

Work = Callable[[], str]


@contextmanager
def ours(job: Job, api: StandIn) -> Iterator[Work]:
    def work() -> str:
        results = [research.call(tool, arguments) for tool, arguments in job.calls]
        if failed := [result.text for result in results if not result.ok]:
            raise RuntimeError(failed[0])
        return "\n".join(result.text for result in results)

    # Or a record would be parsed in the first round alone.
    cache._parsed.cache_clear()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(
            _env_file=None,
            model="none",
            offline=False,
            data_dir=Path(folder),
            ctgov_url=api.ctgov,
            pubmed_url=api.pubmed,
            ctgov_rate=1000,
            pubmed_rate=1000,
        )
        with closing(Sources(settings)) as sources, closing(Sandbox()) as sandbox:
            research = Research(sources, sandbox, Notes())
            yield work


@contextmanager
def bare(job: Job, api: StandIn) -> Iterator[Work]:
    yield job.bare


@contextmanager
def biomcp(job: Job, api: StandIn) -> Iterator[Work]:
    def run(command: str) -> str:
        words = [str(BIOMCP), *shlex.split(command)]
        done = subprocess.run(words, env=variables, capture_output=True, text=True, timeout=120)
        if done.returncode:
            raise RuntimeError(f"biomcp {command}: {done.stderr}")
        return done.stdout

    with tempfile.TemporaryDirectory() as home:
        variables = {
            "HOME": home,
            "BIOMCP_CTGOV_BASE": api.ctgov,
            "BIOMCP_PUBMED_BASE": api.pubmed,
            # An ontology that its article search consults: a 404 spares it the retries.
            "BIOMCP_OLS4_BASE": f"{api.origin}/ontology",
            "BIOMCP_CACHE_MODE": "off",
            "BIOMCP_TEST_UNPACED_ORIGIN": api.origin,
        }
        yield lambda: "\n".join(map(run, job.commands))
