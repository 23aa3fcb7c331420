"""Saying what the record holds, for a reader or for a model that is mending its answer."""

from clinagent.check.rules.results.matching import Match

_MOST_GROUPS = 6
_MOST_ANALYSES = 3


def describe(match: Match) -> str:
    topic = match.topic
    named = frozenset[str]().union(*(mention.groups for mention in match.attribution.mentions))
    shown = sorted(topic.values, key=lambda arm: arm.group not in named)[:_MOST_GROUPS]
    values = "; ".join(arm.text for arm in shown)
    if values and topic.unit != "people":
        values += f" ({topic.posted_unit})"
    analyses = "; ".join(map(str, (match.comparisons or topic.comparisons)[:_MOST_ANALYSES]))
    return f"For {topic.name}, the record has {'; '.join(filter(None, (values, analyses)))}."
