"""What "that trial" means when people were talking before the question was asked."""

import re
from contextlib import suppress

from clinagent.direct.records import grammar, naming
from clinagent.records import ids
from clinagent.records.kinds import TRIAL
from clinagent.sources import SourceError
from clinagent.sources.registry import Registry
from clinagent.tools import Research

# Each costs a request.
MOST_NAMES = 3

# Capitals alone are not enough, since a word such as "ASAP" may also be an acronym.
_NAME = re.compile(
    r"\b[A-Z]{3,}(?:-\w+)+|\b[A-Z]{3,}(?= (?:trial|study)\b)|(?<=\babout )[A-Z]{4,}\b(?!-)"
)
_PAPER = re.compile(r"\b(?:that|this|the) (?:paper|article|abstract)\b", re.IGNORECASE)


def follow(context: str, question: str, research: Research) -> None:
    """Make the record that was named last the one that the question may point at."""
    if ids.names_a_record(question):
        return
    wants_paper = bool(_PAPER.search(question))
    is_pointing = bool(re.search(grammar.IT, question, re.IGNORECASE))
    tries = MOST_NAMES if is_pointing and not wants_paper else 0
    others: list[str] = []
    for message in reversed(context.split("\n\n")):
        if wants_paper:
            message = research.sources.papers.with_ids_for_dois(message)
        found = ids.find_ids(message)
        named = ids.papers_among(found) if wants_paper else TRIAL.keys_among(found)
        if not named:
            names = list(dict.fromkeys(_NAME.findall(message)[::-1]))[:tries]
            tries -= len(names)
            named = _first_known(names, research.sources.registry)
        if named:
            research.point_at(named)
            return
        others = others or found
    if others and not research.known.shown:
        research.point_at(others)


def _first_known(names: list[str], registry: Registry) -> list[str]:
    for name in names:
        with suppress(SourceError):
            if found := naming.find(name, registry, only_shaped=True).found:
                return [named.trial.id for named in found.values()]
    return []
