"""Tests on recorded registry and PubMed data, which sit beside the checkout in ../shared."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.fakes.openfda import FakeOpenFda, turn_on

HERE = Path(__file__).resolve().parent
SHARED = HERE.parents[2] / "shared"


class StandIn:
    """The server of the recorded data."""

    def __init__(self, ctgov, pubmed):
        self.ctgov, self.pubmed = ctgov, pubmed
        self._control = ctgov.removesuffix("/api/v2") + "/_control"

    def log(self):
        return requests.get(f"{self._control}/log", timeout=10).json()

    def reset(self):
        self._post("reset")

    def fault(self, service, kind, count=1):
        self._post("fault", service=service, kind=str(kind), count=count)

    def older(self, on):
        self._post("older", on=on)

    def _post(self, action, **body):
        requests.post(f"{self._control}/{action}", json=body, timeout=10).raise_for_status()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if HERE in item.path.resolve().parents:
            item.add_marker(pytest.mark.real_records)


@pytest.fixture(scope="session", autouse=True)
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the recorded data is not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def standin(shared):
    command = [sys.executable, shared / "tools" / "standin"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield StandIn(**json.loads(process.stdout.readline()))
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def openfda(shared):
    with FakeOpenFda.recorded(shared / "data" / "openfda") as fake:
        yield fake


@pytest.fixture
def recorded_fda(openfda, environment, monkeypatch):
    """Turns FDA's records on, with the recorded labels and applications."""
    turn_on(openfda, monkeypatch)
    return openfda


@pytest.fixture(autouse=True)
def real_sources(request, environment, monkeypatch):
    """Points a test that uses `standin` at it, with an empty log and no faults."""
    if "standin" in request.fixturenames:
        standin = request.getfixturevalue("standin")
        standin.reset()
        monkeypatch.setenv("CLINAGENT_CTGOV_URL", standin.ctgov)
        monkeypatch.setenv("CLINAGENT_PUBMED_URL", standin.pubmed)
