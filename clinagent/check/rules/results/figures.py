"""Judging the figures of a statement against the topics that its words fit best."""

import re
from collections.abc import Iterator

from clinagent.answer import Verdict
from clinagent.check.rules.claim import Judgement
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.binding import Binding
from clinagent.check.rules.results.candidates import Candidates
from clinagent.check.rules.results.conflicts import is_kin, rival_of
from clinagent.check.rules.results.matching import Match
from clinagent.check.rules.results.sizes import is_group_size, judge_size
from clinagent.check.rules.results.statements import Statement
from clinagent.check.rules.results.terms import Time, number_term

_OF_CHANGE = {"change", "slope", "decrease"}


def judge_figures(candidates: Candidates) -> Iterator[Judgement]:
    statement, chosen = candidates.statement, candidates.chosen
    for figure in statement.figures:
        if is_group_size(figure, statement) and not (chosen and figure in chosen.held):
            found = judge_size(figure, candidates)
        else:
            found = _judge_result(figure, candidates, chosen) if chosen else None
        if found:
            yield Judgement(figure.start, figure.end, *found, _read(figure, statement, chosen))
    if chosen and (chosen.held or (candidates.is_named and not statement.figures)):
        for label in statement.labels:
            if found := _judge_label(label, statement, chosen):
                yield Judgement(label.start, label.end, *found)


def _read(figure: Figure, statement: Statement, chosen: Match | None) -> str:
    """The words that a match of this figure accounts for."""
    before, after = statement.before(figure), statement.after(figure)
    said = [cues.SIZE_BEFORE.search(before), cues.SIZE_AFTER.match(after)]
    words = [statement.text[: figure.start][-14:] if figure.hedge else ""]
    if chosen and figure in chosen.held:
        topic = chosen.topic
        said = [cues.CHANGE_AFTER.match(after), cues.MORE_AFTER.match(after)]
        said += [cues.FOR_A_TEST.match(after)]
        said += cues.HAPPENED.finditer(statement.words)
        # A posted number that the record does not call a change has no direction to match.
        if (chosen.comparisons and figure.unit == "%") or topic.terms & _OF_CHANGE:
            said += cues.CHANGE.finditer(before)
        words += [topic.name, topic.rank, topic.posted_unit, *topic.terms]
        words += [statement.text[arm.start : arm.end] for arm in chosen.attribution.mentions]
        words += [each.posted.parameter for each in chosen.comparisons]
    return " ".join([*words, *(word[0] for word in said if word)])


def _judge_result(
    figure: Figure, candidates: Candidates, chosen: Match
) -> tuple[Verdict, str] | None:
    statement = candidates.statement
    # Counts and their hazard ratio may be posted as two outcomes, but one arm's count and the
    # other's, or an estimate and its interval, may not be taken from two.
    kin = {other for other in chosen.held if is_kin(figure, other)}
    holders = (each for each in (chosen, *candidates.fair) if {figure, *kin} <= each.held)
    if holder := next(holders, None):
        if candidates.index.is_wider(holder.topic, statement.subject):
            return "unchecked", f"The record has this figure for something wider. {holder.reason}"
        binding = holder.attribution.bindings.get(figure, Binding())
        is_unplaced = binding.is_paired and binding.groups is None
        if is_unplaced and cues.UNKNOWN_ARM.match(statement.after(figure)):
            return "unchecked", "The record has this figure, but calls its arms something else."
        return "supported", holder.reason
    if any({figure, *kin} <= candidates.match(topic).held for topic in candidates.possible()):
        return "unchecked", "The words fit more than one result in the record."
    rival = rival_of(figure, candidates, chosen)
    return ("unsupported", rival.reason) if rival else None


def _judge_label(label: Figure, statement: Statement, chosen: Match) -> tuple[Verdict, str] | None:
    topic = chosen.topic
    arms = (m for m in chosen.attribution.mentions if m.start <= label.start < m.end)
    if any(f"{label.value:g}" in group for mention in arms for group in mention.groups):
        return "supported", "That is part of the name of the arm."
    if label.role == "time point":
        if any(Time(label.value, label.unit).is_about(time) for time in topic.times):
            return "supported", f"That is when {topic.name} was measured."
        return None
    if number_term(label.value) in topic.terms or re.search(
        rf"(?<![\d.]){label.value:g}(?!\.?\d)", f"{topic.title} {topic.row}"
    ):
        return "supported", f"That is part of the definition of {topic.name}."
    return None
