"""Every test here has an empty database of its own, in one real server."""

from contextlib import ExitStack
from functools import partial

import pytest

from clinagent import ClinAgent
from clinagent.settings import Settings
from tests.fakes import postgres as fake


@pytest.fixture(scope="session")
def postgres():
    with fake.server() as running:
        yield running


@pytest.fixture(autouse=True)
def url(environment, postgres, monkeypatch):
    made = postgres.new_database()
    monkeypatch.setenv("DATABASE_URL", made)
    return made


@pytest.fixture
def sql(url):
    return partial(fake.query, url)


@pytest.fixture
def host(tmp_path):
    """Makes an agent that shares nothing with the others but the database."""
    with ExitStack() as agents:
        yield lambda name: agents.enter_context(ClinAgent(Settings.load(data_dir=tmp_path / name)))
