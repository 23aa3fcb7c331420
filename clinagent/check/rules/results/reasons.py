"""Saying what the record holds, for a reader or for a model that is mending its answer."""

from clinagent.check.rules.figure import Figure
from clinagent.check.rules.results.facts import Fact, Topic
from clinagent.check.rules.results.trying import Attempt

_MOST_GROUPS = 6
_MOST_ANALYSES = 3


def describe(attempt: Attempt, figure: Figure | None = None) -> str:
    topic = attempt.topic
    named = frozenset[str]().union(*(mention.groups for mention in attempt.reading.mentions))
    facts = sorted(topic.facts, key=lambda fact: fact.group not in named)[:_MOST_GROUPS]
    values = "; ".join(_value(fact, topic) for fact in facts)
    if values and topic.unit != "people":
        values += f" ({topic.posted_unit})"
    analyses = "; ".join(map(str, (attempt.comparisons or topic.comparisons)[:_MOST_ANALYSES]))
    if figure and figure.role in ("ratio", "p") and not analyses:
        return f"For {topic.name}, the record has no analysis, only {values}."
    return f"For {topic.name}, the record has {'; '.join(filter(None, (values, analyses)))}."


def values_of(topic: Topic) -> str:
    values = "; ".join(_value(fact, topic) for fact in topic.facts[: 2 * _MOST_GROUPS])
    return f"For {topic.name}, the record has {values}."


def _value(fact: Fact, topic: Topic) -> str:
    value = f"{fact.group} {fact.value:,.10g}"
    if topic.unit == "people" and fact.out_of:
        return f"{value} of {fact.out_of:,} ({topic.share(fact):.1f}%)"
    lower, upper = fact.limits
    if lower is not None and upper is not None:
        return f"{value} ({lower:g} to {upper:g})"
    return value if fact.spread is None else f"{value} ± {fact.spread:g}"
