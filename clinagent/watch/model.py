"""A watch as it is stored: whose it is, what was last reported, and any news not yet sent."""

from datetime import date
from typing import Self

from pydantic import Field

from clinagent.answer import Data
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label
from clinagent.sources.pubmed import PaperQuery
from clinagent.sources.query import TrialQuery

NOT_GIVEN = "not given"
# Short of a week, or a check that ran a moment late would put the next one off by a day.
WEEKLY_REST = 6.5 * 24 * 3600


class Facts(Data):
    """What is compared between two versions of a trial, as it reads."""

    updated: str
    status: str
    why_stopped: str
    has_results: bool
    dates: dict[str, str]
    enrollment: str
    primary_outcomes: list[str]
    sites: dict[str, str]
    """Each site's own status, by its name and place."""

    @classmethod
    def of(cls, trial: Trial) -> Self:
        dates = {
            "Start": trial.start,
            "Primary completion": trial.primary_completion,
            "Completion": trial.completion,
        }
        # Some sponsors give every site in a city one name.
        sites: dict[str, set[str]] = {}
        for site in trial.sites:
            name = ", ".join(filter(None, (site.facility, site.place))) or "Unnamed site"
            sites.setdefault(name, set()).add(label(site.status).lower())
        return cls(
            updated=trial.last_updated.text if trial.last_updated else "",
            status=trial.status_text,
            why_stopped=trial.why_stopped,
            has_results=trial.has_results,
            dates={name: str(day or NOT_GIVEN) for name, day in dates.items()},
            enrollment=trial.enrollment_text,
            primary_outcomes=[
                f"{outcome.title} [{outcome.time_frame}]" if outcome.time_frame else outcome.title
                for outcome in trial.primary_outcomes
            ],
            sites={name: " / ".join(sorted(filter(None, each))) for name, each in sites.items()},
        )


class Standing(Data):
    """The little that is compared of each trial in a watched search."""

    updated: str = ""
    status: str = ""
    has_results: bool = False
    primary_completion: str = ""
    completion: str = ""

    @classmethod
    def of(cls, trial: Trial) -> Self:
        return cls(
            updated=trial.last_updated.text if trial.last_updated else "",
            status=label(trial.status),
            has_results=trial.has_results,
            primary_completion=trial.primary_completion.text if trial.primary_completion else "",
            completion=trial.completion.text if trial.completion else "",
        )


class Snapshot(Data):
    """All that a destination has been told, or that was so when its watch was made."""

    facts: Facts | None = None
    papers: dict[str, bool] = Field(default_factory=dict)
    """Whether each is retracted, by PMID."""
    has_searched_pubmed: bool = False
    matches: list[str] = Field(default_factory=list)
    """Every trial or PMID that has ever matched, so that one that returns is not new."""
    held: dict[str, Standing] = Field(default_factory=dict)
    """How each of those trials stood, if the watch follows them."""


class Change(Data):
    what: str
    new: str = ""
    old: str = ""
    record: str = ""
    """The id of the paper or the trial that is the news."""
    about: str = ""
    """The title and size of a followed trial."""


class News(Data):
    """Changes that are waiting to be sent, and the snapshot that holds once they have been."""

    tag: str
    """The same for all the news of one check, so that a sender can tell what it has sent."""
    found_at: float
    as_of: date | None
    changes: list[Change]
    snapshot: Snapshot


class Watch(Data):
    id: str
    """The trial's NCT ID, or a digest of the search."""
    number: int
    """Its place in the destination's list, which stays as other watches come and go."""
    asker: str | None = None
    """Whose it is to erase. A channel's watch is nobody's."""
    destination: str
    title: str
    query: TrialQuery | None = None
    follows_matches: bool = False
    """Without this, a search reports its new matches alone."""
    paper_query: PaperQuery | None = None
    is_weekly: bool = False
    made_at: float
    checked_at: float
    """When its source last answered for it."""
    snapshot: Snapshot
    news: News | None = None

    @property
    def is_of_a_trial(self) -> bool:
        return not (self.query or self.paper_query)

    @property
    def rests_until(self) -> float:
        """A check that is due after this includes it."""
        return self.checked_at + WEEKLY_REST * self.is_weekly
