"""The tools as a model calls them, without the model."""

import pytest

from clinagent.analysis.sandbox import Sandbox
from clinagent.settings import Settings
from clinagent.sources import Sources, http
from clinagent.tools import Research
from clinagent.tools.notes import Notes


class Tools:
    def __init__(self):
        self.sources = Sources(Settings())

    def trials(self, **arguments):
        return self._call("search_trials", arguments)

    def papers(self, **arguments):
        return self._call("search_pubmed", arguments)

    def label(self, **arguments):
        return self._call("search_fda", arguments)

    def broken_down(self, by, **filters):
        research = Research(self.sources, Sandbox(), Notes())
        research.call("search_trials", filters)
        return research.call("analyze_trials", {"breakdown": by})

    def _call(self, tool, arguments):
        return Research(self.sources, Sandbox(), Notes()).call(tool, arguments)


@pytest.fixture
def no_waits(monkeypatch):
    """Retries follow at once. The list holds the seconds that they would have waited."""
    waits, wait = [], http._wait
    monkeypatch.setattr(http, "_wait", lambda state: waits.append(wait(state)) or 0)
    return waits


@pytest.fixture
def open_tools(no_waits):
    """Builds `Tools` from the settings as they then stand."""
    opened = []
    yield lambda: opened.append(Tools()) or opened[-1]
    for tools in opened:
        tools.sources.close()


@pytest.fixture
def tools(open_tools):
    return open_tools()
