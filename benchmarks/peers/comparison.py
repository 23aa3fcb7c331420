"""One run of the comparison, in the process that `measure` starts."""

import gc
import json
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import asdict
from typing import NamedTuple

from benchmarks.figure import Figure, Table
from benchmarks.peers import BIOMCP, clients, jobs, namespace, standin
from benchmarks.peers.jobs import Job
from benchmarks.peers.standin import StandIn

ROUNDS = 7
OURS, BARE, PEER = "ClinAgent", "Bare API", "BioMCP"
COLUMNS = ["Job", "Time, ms", "CPU, ms", "Requests", "Bytes", "Characters", "Facts"]

Client = Callable[[Job, StandIn], AbstractContextManager[clients.Work]]


class Sample(NamedTuple):
    ms: float
    cpu_ms: float
    requests: float
    bytes: float
    characters: float
    found: float
    wanted: float


def main(left: str | None = None) -> None:
    # As the bot and the command do.
    gc.set_threshold(100_000)
    compared: dict[str, Client] = {OURS: clients.ours, BARE: clients.bare}
    why_not = ""
    if not namespace.is_sealed(left):
        why_not = "no loopback-only network namespace could be made for it"
    else:
        namespace.start_loopback()
        if BIOMCP.exists():
            compared[PEER] = clients.biomcp
        else:
            why_not = "it is not installed. `make bench` installs it"
    medians, figures = {}, []
    with standin.running() as api:
        for job in jobs.all_of(api):
            print(f"  Measuring: {job.name}", file=sys.stderr, flush=True)
            medians[job.name] = _medians(job, compared, api)
            figures += map(asdict, _against_targets(job, medians[job.name]))
    json.dump({"table": asdict(table_of(medians, why_not)), "figures": figures}, sys.stdout)


def table_of(medians: dict[str, dict[str, Sample]], why_not: str = "") -> Table:
    """A row for each job and client. `why_not` is the reason if BioMCP is not among them."""
    rows = [
        [f"{job}: {client}", *(f"{size:,.0f}" for size in sizes), f"{found:.0f}/{wanted:.0f}"]
        for job, samples in medians.items()
        for client, (*sizes, found, wanted) in samples.items()
    ]
    if why_not:
        return Table(COLUMNS, rows, f"BioMCP was left out: {why_not}.")
    ahead = [job for job, samples in medians.items() if samples[PEER].ms < samples[OURS].ms]
    return Table(COLUMNS, rows, f"BioMCP was quicker on: {'; '.join(ahead) or 'none'}.")


def _medians(job: Job, compared: dict[str, Client], api: StandIn) -> dict[str, Sample]:
    # By turns, so that other work on the machine slows all alike. The first round warms up.
    _, *rounds = (
        {name: _sample(client, job, api) for name, client in compared.items()}
        for _ in range(1 + ROUNDS)
    )
    return {
        name: Sample(*map(statistics.median, zip(*(each[name] for each in rounds), strict=True)))
        for name in compared
    }


def _sample(client: Client, job: Job, api: StandIn) -> Sample:
    with client(job, api) as work:
        api.take_log()
        started, used = time.perf_counter(), _cpu_seconds()
        text = work()
        seconds, used = time.perf_counter() - started, _cpu_seconds() - used
    sizes = api.take_log()
    facts = (client is clients.biomcp and job.peer_facts) or job.facts
    counts = len(sizes), sum(sizes), len(text), facts.found_in(text), facts.wanted
    return Sample(1000 * seconds, 1000 * used, *counts)


def _cpu_seconds() -> float:
    """Of this process and its ended children, which the server is not one of."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _against_targets(job: Job, medians: dict[str, Sample]) -> Iterator[Figure]:
    ours = medians[OURS]
    yield Figure(f"{job.name}: facts missing", ours.wanted - ours.found, "", 0)
    yield Figure(
        f"{job.name}: time, against bare calls", 100 * ours.ms / medians[BARE].ms, "%", 125
    )
    if PEER in medians:
        yield Figure(f"{job.name}: requests", ours.requests, "", medians[PEER].requests)
    if job.module:
        share = 100 * ours.characters / len(job.module)
        yield Figure(f"{job.name}: characters, against raw", share, "%", 20)


if __name__ == "__main__":
    main(*sys.argv[1:])
