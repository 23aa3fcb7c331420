"""Judging the figures of a statement against the topics that its words fit best."""

import re
from collections.abc import Iterator

from clinagent.answer import Verdict
from clinagent.check.rules.claim import Judgement
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.binding import Binding
from clinagent.check.rules.results.comparisons import Comparison
from clinagent.check.rules.results.hearing import Hearing
from clinagent.check.rules.results.notes import judge_follow_up, judge_noted
from clinagent.check.rules.results.reasons import describe
from clinagent.check.rules.results.sizes import is_group_size, judge_size
from clinagent.check.rules.results.statements import Statement
from clinagent.check.rules.results.terms import Time, number_term, plain_terms
from clinagent.check.rules.results.trying import Attempt


def judge_figures(hearing: Hearing) -> Iterator[Judgement]:
    statement, chosen = hearing.statement, hearing.chosen
    for figure in statement.figures:
        if is_group_size(figure, statement) and not (chosen and figure in chosen.held):
            found = judge_size(figure, hearing)
        else:
            found = _judge_result(figure, hearing, chosen) if chosen else None
        if not found or found[0] == "unsupported":
            found = judge_follow_up(figure, hearing) or judge_noted(figure, hearing) or found
        if found:
            yield Judgement(figure.start, figure.end, *found)
    if chosen and (chosen.held or (hearing.is_named and not statement.figures)):
        for label in statement.labels:
            if found := _judge_label(label, statement, chosen) or judge_follow_up(label, hearing):
                yield Judgement(label.start, label.end, *found)
    for quote in statement.quotes if chosen and chosen.held else ():
        yield Judgement(
            quote.start, quote.end, "supported", "The record has that title.", is_title=True
        )


def _judge_result(figure: Figure, hearing: Hearing, chosen: Attempt) -> tuple[Verdict, str] | None:
    statement = hearing.statement
    # Counts and their hazard ratio may be posted as two outcomes, but one arm's count and the
    # other's, or an estimate and its interval, may not be taken from two.
    kin = {other for other in chosen.held if _is_kin(figure, other)}
    holder = (
        chosen
        if figure in chosen.held
        else next((a for a in hearing.fair if {figure, *kin} <= a.held), None)
    )
    if holder:
        if _is_per_another_time(figure, statement, holder):
            return "unsupported", f"The unit differs. {describe(holder, figure)}"
        if hearing.ledger.is_wider(holder.topic, statement.subject):
            return (
                "unchecked",
                f"The record has this figure for something wider. {describe(holder, figure)}",
            )
        binding = holder.reading.bindings.get(figure, Binding())
        is_unplaced = binding.is_paired and binding.groups is None
        if is_unplaced and cues.UNKNOWN_ARM.match(statement.after(figure)):
            return "unchecked", "The record has this figure, but calls its arms something else."
        return "supported", describe(holder, figure)
    if any({figure, *kin} <= hearing.attempt(topic).held for topic in hearing.possible()):
        return "unchecked", "The words fit more than one result in the record."
    if figure.role == "p" and any(
        _is_under_bound(figure, each) for each in chosen.topic.comparisons
    ):
        return "unchecked", f"The record gives only a bound. {describe(chosen, figure)}"
    if _is_some_arms(figure, statement, chosen):
        return "unchecked", f"It is unclear which arm is meant. {describe(chosen, figure)}"
    is_beside_a_match = kin and chosen.reading.bindings.get(figure, Binding()).is_paired
    is_identified = (
        is_beside_a_match or len(chosen.held) >= 2 or any(each.step < 1 for each in chosen.held)
    )
    rival = next((a for a in (chosen, *hearing.fair) if figure in a.comparable), None)
    if hearing.is_named or (is_identified and not hearing.is_split):
        if _is_a_result(figure, statement, chosen) and (
            rival or _is_misplaced(figure, hearing, chosen)
        ):
            return "unsupported", describe(rival or chosen, figure)
        return None
    is_of_an_arm = (
        rival
        and rival.topic.unit == (figure.unit or "people")
        and chosen.reading.bindings.get(figure, Binding()).groups
    )
    is_distinctive = figure.role in ("ratio", "p") or (
        (figure.step < 1 or is_of_an_arm) and figure in chosen.reading.bindings
    )
    if is_distinctive and _is_a_result(figure, statement, chosen) and not _holders(figure, hearing):
        return (
            "unsupported",
            f"No posted result has this figure. {describe(rival or chosen, figure)}",
        )
    return None


def _is_per_another_time(figure: Figure, statement: Statement, holder: Attempt) -> bool:
    """Whether it says "per day" of what was counted per week."""
    said = cues.RATE_AFTER.match(statement.after(figure))
    posted = cues.PER_TIME.findall(holder.topic.posted_unit.lower())
    return bool(said and posted and figure.unit != "%" and said[1].lower() not in posted)


def _is_some_arms(figure: Figure, statement: Statement, chosen: Attempt) -> bool:
    """Whether it is one arm's value, said of an arm whose name is not known."""
    binding, topic = chosen.reading.bindings.get(figure), chosen.topic
    if not binding or not cues.UNKNOWN_GROUP.match(statement.after(figure)):
        return False
    # Two figures that seem to be for one arm show that a name was misread.
    twins = [
        f for f, b in chosen.reading.bindings.items() if b == binding and f.unit == figure.unit
    ]
    if binding.groups and sum(twin.role == "value" for twin in twins) < 2:
        return False
    return any(figure.has_size(f.value) or figure.equals(topic.share(f)) for f in topic.facts)


def _is_under_bound(p: Figure, comparison: Comparison) -> bool:
    """Whether an exact p-value, perhaps from a paper, lies within a posted "< 0.001"."""
    is_bound = comparison.posted.p_value.startswith("<")
    return is_bound and not p.hedge and p.value < (comparison.p or 0)


def _is_kin(figure: Figure, other: Figure) -> bool:
    if figure.role == "value":
        return other.role == "value" and other.unit == figure.unit
    return other.role != "value" or other == figure.of


def _holders(figure: Figure, hearing: Hearing) -> bool:
    """Whether any table has the figure, whatever the words say."""
    topics = (t for t in hearing.ledger.topics if t.table != "harm" or figure.step >= 1)
    return any(figure in hearing.attempt(topic).held for topic in topics)


def _is_misplaced(figure: Figure, hearing: Hearing, chosen: Attempt) -> bool:
    """For a figure that its topic has nothing to set against: whether it is wrong even so."""
    if figure.role == "value":
        if figure.step < 1 and figure.unit == chosen.topic.unit != "" and chosen.topic.facts:
            return True
        topics = [fit.topic for fit in hearing.fits] if figure.step < 1 else [chosen.topic]
        return any(figure.has_size(fact.value) for topic in topics for fact in topic.facts) or bool(
            chosen.reading.bindings.get(figure, Binding()).is_paired and _holders(figure, hearing)
        )
    return figure.role == "ratio" or (figure.role == "p" and _holders(figure, hearing))


def _is_a_result(figure: Figure, statement: Statement, chosen: Attempt) -> bool:
    """As against a count of sites, a length of follow-up or a criterion."""
    if figure.role != "value":
        return True
    if cues.OF_DESIGN.search(statement.before(figure)[-45:]):
        return False
    binding = chosen.reading.bindings.get(figure, Binding())
    things = not figure.unit and cues.THINGS.match(statement.after(figure))
    if things and not binding.is_paired and not plain_terms(things[1]) & chosen.topic.terms:
        return False
    is_bounded = figure.hedge in ("more than", "less than") and binding.groups is None
    is_range = is_bounded or cues.BETWEEN.search(statement.before(figure))
    if is_range and not cues.OF_PEOPLE.match(statement.text, figure.end):
        return False
    if (
        binding.is_paired
        or statement.subject.quoted
        or (binding.groups and cues.LABELLED.search(statement.before(figure)))
        or cues.HAPPENED.search(statement.words)
        or cues.AVERAGE.search(statement.words)
    ):
        return True
    is_measured = bool(figure.unit) or figure.step < 1
    return is_measured and not cues.UNASSERTED.search(statement.words)


def _judge_label(
    label: Figure, statement: Statement, chosen: Attempt
) -> tuple[Verdict, str] | None:
    topic = chosen.topic
    arms = (m for m in chosen.reading.mentions if m.start <= label.start < m.end)
    if any(f"{label.value:g}" in group for mention in arms for group in mention.groups):
        return "supported", "That is part of the name of the arm."
    if cues.ARMS.match(statement.after(label)) and not label.unit:
        sizes = [len(topic.groups), *(len(mention.groups) for mention in chosen.reading.mentions)]
        return ("supported", "The table has that many.") if label.value in sizes else None
    if label.role == "time point":
        if any(Time(label.value, label.unit).is_about(time) for time in topic.times):
            return "supported", f"That is when {topic.name} was measured."
        is_moment = cues.MOMENT.search(statement.before(label)) or cues.SINCE.match(
            statement.after(label)
        )
        if topic.times and topic.is_timed and is_moment and chosen.held:
            when = ", ".join(f"{time.unit} {time.amount:g}" for time in topic.times)
            return "unsupported", f"The record gives {topic.name} at {when}."
        if not re.search(rf"\b{label.value:g}[ -]{label.unit}", topic.heading, re.IGNORECASE):
            return None
        return "supported", f"That is part of the definition of {topic.name}."
    if number_term(label.value) in topic.terms or re.search(
        rf"(?<![\d.]){label.value:g}(?!\.?\d)", f"{topic.heading} {topic.row}"
    ):
        return "supported", f"That is part of the definition of {topic.name}."
    return None
