"""Saying which trials an analysis covered."""

from clinagent.analysis.loading import Loaded
from clinagent.records.text import count_of
from clinagent.tools.sections.summary import some


def describe(loaded: Loaded) -> str:
    found, coverage = loaded.found, loaded.coverage
    lines = [
        f"{loaded.result_set.name}: all {count_of(found.total, 'trial')} ({coverage.filters})."
    ]
    if loaded.indirect:
        lines.append(
            f"{len(loaded.indirect):,} of them only mention the term or matched a synonym of it."
        )
    query = loaded.result_set.query
    if loaded.is_skimmed and (query.conditions or query.interventions) and not query.listed_only:
        lines.append("They include any that only mention the term or matched a synonym of it.")
    if found.missing:
        lines.append(f"Not in the registry, so left out: {some(found.missing, 200)}.")
    return " ".join(filter(None, [*lines, found.caveat]))
