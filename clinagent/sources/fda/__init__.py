"""US labels and approvals, from openFDA."""

from clinagent.settings import Settings
from clinagent.sources.cache import Cache
from clinagent.sources.fda.applications import Applications
from clinagent.sources.fda.labels import Labels
from clinagent.sources.fda.service import OpenFda, Searcher


class Fda:
    def __init__(self, settings: Settings, cache: Cache, local: Searcher | None = None) -> None:
        """`local` answers in the service's place."""
        self.is_on = settings.fda or local is not None
        searcher = local or OpenFda(settings)
        self.labels = Labels(searcher, cache)
        self.applications = Applications(searcher, cache)
