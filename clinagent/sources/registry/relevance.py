"""Telling a trial that is about a term from one that merely mentions it."""

from clinagent.records.trial import Trial
from clinagent.records.words import mentions
from clinagent.sources.query import TrialQuery

# Matches are ranked again in runs of this many, so that a page is the same whatever came before.
WINDOW = 50


def is_about(trial: Trial, query: TrialQuery) -> bool:
    """The registry also matches keywords, descriptions, broader subject headings and synonyms."""
    titles = [trial.full_title, trial.official_title]
    given = trial.intervention_names
    wanted = [
        (query.conditions, [*trial.conditions, *titles, *trial.mesh_terms]),
        (query.interventions, [*given, *titles]),
        *(([name], [*given, *titles]) for name in query.and_interventions),
    ]
    return all(
        any(mentions(text, term) for term in terms for text in texts)
        for terms, texts in wanted
        if terms
    )
