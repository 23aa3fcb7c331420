"""The missing facts that the most candidates wait for."""

from collections import defaultdict
from collections.abc import Sequence

from clinagent.records.words import stems
from clinagent.screening.judging import Judged

# "ECOG" and "ECOG status" are one fact, but "creatinine" and "creatinine clearance" are two.
_IDLE_WORDS = stems("class count level score status value")


def facts(judged: Sequence[Judged]) -> list[tuple[str, list[str]]]:
    """Each fact with the candidates that wait for it, the most wanted first."""
    topics = [
        (each.trial.id, [part.strip() for part in criterion.topic.split(",")])
        for each in judged
        if each.screening.verdict == "candidate"
        for criterion in [*each.doubts, *each.unknown]
    ]
    # After a comma, a plain word may only go on with the fact before: "NYHA class, duration".
    names = [name for _, (first, *rest) in topics for name in [first, *_not_plain(rest)]]
    fullest = {_key(name): name for name in sorted(names, key=len) if _key(name)}
    waiting: defaultdict[str, list[str]] = defaultdict(list)
    for trial, parts in topics:
        for name in filter(None, (fullest.get(_key(part)) for part in parts)):
            if trial not in waiting[name]:
                waiting[name].append(trial)
    return sorted(waiting.items(), key=lambda pair: -len(pair[1]))


def _not_plain(parts: list[str]) -> list[str]:
    return [part for part in parts if not part.islower()]


def _key(name: str) -> frozenset[str]:
    return stems(name) - _IDLE_WORDS
