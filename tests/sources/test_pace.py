"""The services' pace is shared fairly, and background work gives way to questions."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from clinagent import ClinAgent
from clinagent.sources import http
from clinagent.watch import Watches
from tests.fakes.records import study

TRIALS = [f"NCT9900{n:04}" for n in range(100, 160)]


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Line:
    """An agent whose registry gives out a turn only when the test says so."""

    def __init__(self, agent, registry, pool):
        self.agent, self._registry, self._pool = agent, registry, pool
        self._pace = http._pace(registry.url, agent.settings.ctgov_rate)
        self.now = 0.0

    def join(self, work, *arguments, **named):
        """Start the work, and return once it is waiting for a turn."""
        waiting = len(self._pace._tickets)
        future = self._pool.submit(work, *arguments, **named)
        until(lambda: len(self._pace._tickets) > waiting)
        return future

    def ask(self, asker, *questions):
        for question in questions:
            self.join(self.agent.ask, question, asker=asker)

    def turn(self):
        """The parameters of the request that gets the next turn, as text."""
        sent = len(self._registry.requests)
        self.now += 1
        until(lambda: len(self._registry.requests) > sent)
        assert len(self._registry.requests) == sent + 1
        return str(self._registry.requests[-1].params)


@pytest.fixture
def line(monkeypatch, registry):
    monkeypatch.setenv("CLINAGENT_CTGOV_RATE", "50")
    registry.add(*(study(nct_id, conditions=["Gout"]) for nct_id in TRIALS))
    with ClinAgent() as agent, ThreadPoolExecutor(16) as pool:
        Watches(agent.databases, agent.sources).add([TRIALS[-1]], "cy", "team")
        agent.ask("gout trials", "gout")
        line = Line(agent, registry, pool)
        line.now = time.monotonic() + 1
        with monkeypatch.context() as stopped:
            clock = SimpleNamespace(monotonic=lambda: line.now)
            stopped.setattr("clinagent.sources.pace.time", clock)
            agent.ask(TRIALS[-2])
            yield line
            line._pace._next_turn, line._pace._interval = 0, 0


def test_a_colleague_goes_ahead_of_one_persons_backlog(line):
    line.ask("ada", *TRIALS[:5])
    assert TRIALS[0] in line.turn()
    line.ask("ben", TRIALS[10])
    assert TRIALS[10] in line.turn()
    assert TRIALS[1] in line.turn()


def test_a_watchs_check_gives_way_to_questions_but_not_for_ever(line):
    line.join(Watches(line.agent.databases, line.agent.sources).check, time.time())
    line.ask("ada", *TRIALS[:8])
    assert [TRIALS[-1] in line.turn() for _ in range(6)] == [False] * 5 + [True]


def test_a_large_analysis_gives_way_to_its_own_askers_question(line, monkeypatch):
    monkeypatch.setattr("clinagent.tools.analyze_trials.PAGE_SIZE", 10)
    line.join(line.agent.ask, "break those down by phase", "gout", asker="ada")
    line.ask("ada", TRIALS[0])
    assert TRIALS[0] in line.turn()


def test_stop_ends_the_wait_for_a_turn_and_gives_up_the_place(line):
    stop = threading.Event()
    stopped = line.join(line.agent.ask, TRIALS[0], asker="ada", cancelled=stop.is_set)
    line.ask("ada", TRIALS[1])
    stop.set()
    assert stopped.result(30).text.startswith("Stopped")
    assert TRIALS[1] in line.turn()
