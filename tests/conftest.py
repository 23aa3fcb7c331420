"""Every test gets its own registry, PubMed and data folder, no keys, and no way off the machine."""

import gc
import os
import re
import socket
from collections import namedtuple

import certifi
import pytest

from clinagent.analysis.sandbox import Sandbox
from tests.fakes import corpus
from tests.fakes.loopback import LoopbackGuard
from tests.fakes.pubmed import FakePubMed
from tests.fakes.registry import FakeRegistry

pytest_plugins = [
    "tests.fakes.model",
    "tests.fakes.openfda",
    "tests.fakes.reader",
    "tests.fakes.slack",
    "tests.fakes.teams",
    "tests.fakes.tools",
]

# The libraries hold so many objects that the default pace of collection takes seconds.
gc.set_threshold(100_000)

Ran = namedtuple("Ran", "code out err")

_INHERITED = re.compile(
    r"(CLINAGENT|SLACK|TEAMS|NCBI|FDA|GOOGLE|GEMINI|DEEPSEEK|OPENAI|LANGSMITH|LANGCHAIN)_.*"
    r"|(DBOS|OTEL)_.*"
    r"|DATABASE_URL|PORT|(HTTPS?|ALL)_PROXY|FORCE_COLOR|TTY_COMPATIBLE",
    re.IGNORECASE,
)


@pytest.fixture(scope="session")
def loopback_guard():
    guard = LoopbackGuard()
    guard.install()
    return guard


@pytest.fixture(scope="session")
def closed_url():
    """An address that refuses connections: the port is ours, and nothing listens on it."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


class SharedSandbox(Sandbox):
    def close(self):
        """Stays warm for the next test. Each run is a new child, so nothing carries over."""


@pytest.fixture(scope="session")
def shared_sandbox():
    shared = SharedSandbox()
    yield shared
    Sandbox.close(shared)


@pytest.fixture(scope="session")
def one_certificate(tmp_path_factory):
    """Each model client loads every trusted certificate, though the fakes speak plain HTTP."""
    path = tmp_path_factory.mktemp("trust") / "one.pem"
    path.write_text(re.search(r"(?s)-----BEGIN.*?END CERTIFICATE-----", certifi.contents())[0])
    return str(path)


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch, shared_sandbox, one_certificate):
    monkeypatch.setattr("clinagent.service.Sandbox", lambda: shared_sandbox)
    monkeypatch.setattr("clinagent.agent.failures.FIRST_WAIT", 0)
    monkeypatch.setattr("clinagent.sources.http.FIRST_WAIT", 0)
    monkeypatch.setattr("clinagent.sources.http.REST", 0)
    monkeypatch.setenv("SSL_CERT_FILE", one_certificate)


@pytest.fixture
def registry():
    with FakeRegistry(corpus.studies()) as fake:
        yield fake


@pytest.fixture
def pubmed():
    with FakePubMed(corpus.articles()) as fake:
        yield fake


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path, registry, pubmed, closed_url, loopback_guard):
    for name in filter(_INHERITED.fullmatch, list(os.environ)):
        monkeypatch.delenv(name)
    settings = {
        "MODEL": "none",
        "MODEL_URL": f"{closed_url}/v1",
        "SLACK_URL": f"{closed_url}/api",
        "TEAMS_LOGIN_URL": closed_url,
        "TEAMS_KEYS_URL": f"{closed_url}/keys",
        "CTGOV_URL": registry.url,
        "PUBMED_URL": pubmed.url,
        "FDA_URL": closed_url,
        "CTGOV_RATE": "1000",
        "PUBMED_RATE": "1000",
        "DATA_DIR": str(tmp_path / "data"),
    }
    for name, value in settings.items():
        monkeypatch.setenv(f"CLINAGENT_{name}", value)
    # Away from the developer's own .env.
    monkeypatch.chdir(tmp_path)
    yield
    refused, loopback_guard.refused = loopback_guard.refused, []
    assert not refused, f"The test reached beyond loopback: {refused}"


@pytest.fixture
def agent(request):
    """A ClinAgent, built after any fixture of the test that changes the settings."""
    from clinagent import ClinAgent

    for name in ("model", "reader", "standin", "fda", "recorded_fda"):
        if name in request.fixturenames:
            request.getfixturevalue(name)
    with ClinAgent() as built:
        yield built


@pytest.fixture
def clinagent(monkeypatch, capsys):
    """Runs the `clinagent` command in this process, which spares a test the imports."""
    from clinagent.cli import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["clinagent", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(stopped.value.code, *capsys.readouterr())

    return run
