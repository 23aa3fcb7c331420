"""Telling a trial that is about a term from one that merely mentions it."""

from clinagent.records.names import drugs
from clinagent.records.trial import Trial
from clinagent.records.words import mentions, stem_phrase
from clinagent.sources.expansions import Expansion
from clinagent.sources.query import TrialQuery

# Matches are ranked again in runs of this many, so that a page is the same whatever came before.
WINDOW = 50


def is_about(trial: Trial, query: TrialQuery) -> bool:
    """The registry also matches keywords, descriptions, broader subject headings and synonyms."""
    titles = [trial.full_title, trial.official_title]
    conditions = [*trial.conditions, *titles, *trial.mesh_terms]
    if query.conditions and not any(_mentioned(term, conditions) for term in query.conditions):
        return False

    def is_given(term: str) -> bool:
        expansion = query.expansion(term)
        if expansion and _gives(trial, expansion):
            return True
        is_listed_class = expansion and expansion.words
        return not is_listed_class and _mentioned(term, [*trial.intervention_names, *titles])

    return all(any(map(is_given, group)) for group in query.drug_groups)


def _mentioned(term: str, texts: list[str]) -> bool:
    return any(mentions(text, term) for text in texts)


def _gives(trial: Trial, expansion: Expansion) -> bool:
    """By whole phrases: among so many, scattered words and prefixes would match by chance."""
    names = trial.intervention_names
    ingredients = [found for name in names for found in drugs.ingredients(name)]
    texts = [trial.full_title, trial.official_title, *names, *ingredients]
    held = "|".join(map(stem_phrase, texts))
    choices = [*expansion.choices, *([word] for word in expansion.words)]
    return any(all(stem_phrase(each) in held for each in choice) for choice in choices)
