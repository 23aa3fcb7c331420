"""Whether a topic is identified firmly enough for a different figure to be called wrong."""

from clinagent.check.rules.figure import Figure
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.arms import is_total
from clinagent.check.rules.results.binding import Binding
from clinagent.check.rules.results.candidates import Candidates
from clinagent.check.rules.results.labels import is_threshold
from clinagent.check.rules.results.matching import Match
from clinagent.check.rules.results.statements import Statement
from clinagent.records.units import TIME_UNITS

# With more figures than this astray, the sentence is about something that the record lacks.
MOST_ASTRAY = 4
# Each word that the topic does not explain may be the one that makes it another topic.
MOST_STRANGE = 2


def is_firm(candidates: Candidates) -> bool:
    if not (chosen := candidates.chosen):
        return False
    statement, topic = candidates.statement, chosen.topic
    held = [figure for figure in chosen.held if figure.role != "level"]
    astray = [figure for figure in statement.figures if figure not in chosen.held]
    if len(astray) > MOST_ASTRAY or any(_is_a_bound(figure, statement) for figure in astray):
        return False
    if topic.is_timed and statement.subject.times and not topic.is_at(statement.subject.times):
        return False
    strange = candidates.index.strange(topic, statement.subject)
    # Where a measure has several rows, one sentence often takes figures from two of them.
    is_a_row = topic.row and topic.table in ("outcome", "baseline")
    if is_a_row and astray and (strange or (held and topic.times)):
        return False
    if statement.words != statement.text or cues.RESPECTIVELY.search(statement.text):
        return not strange  # Where a sentence moves from one topic to the next is a guess.
    is_anchored = held or candidates.index.coverage(topic, statement.subject) >= 0.5
    return len(strange) <= (MOST_STRANGE if is_anchored else 1)


def rival_of(figure: Figure, candidates: Candidates, chosen: Match) -> Match | None:
    """The match whose topic has another value in this figure's place."""
    statement, topic = candidates.statement, chosen.topic
    binding = chosen.attribution.bindings.get(figure, Binding())
    is_beside_a_match = binding.is_paired and any(is_kin(figure, each) for each in chosen.held)
    is_identified = (
        is_beside_a_match or len(chosen.held) > 1 or any(f.step < 1 for f in chosen.held)
    )
    if not (candidates.is_named or is_identified) or candidates.is_split:
        return None
    if not is_firm(candidates) or _may_be_something_else(figure, statement, chosen):
        return None
    # The numbers in a copied title claim nothing, and its rows may differ by one small word.
    for own in candidates.index.quoted_in(statement.text):
        if figure.text in f"{own.title} {own.row}" or figure in candidates.match(own).held:
            return None
    rival = next((each for each in (chosen, *candidates.fair) if figure in each.comparable), None)
    is_in_another_unit = figure.unit and any(figure.has_size(v.number) for v in topic.values)
    return rival or (chosen if is_in_another_unit else None)


def is_kin(figure: Figure, other: Figure) -> bool:
    """Whether the two must come from one topic: two arms' values, or an estimate's details."""
    if figure.role == "value":
        return other.role == "value" and other.unit == figure.unit
    return other.role != "value" or other == figure.of


def _is_a_bound(figure: Figure, statement: Statement) -> bool:
    """As in "an ejection fraction of 45% or more", which defines a result and reports none."""
    is_between = figure.role == "value" and cues.BETWEEN.search(statement.before(figure))
    return bool(is_between) or is_threshold(figure, statement.text)


def _may_be_something_else(figure: Figure, statement: Statement, chosen: Match) -> bool:
    """A count of sites, a length of follow-up, a spread, a total, or a misread arm's value."""
    topic, bindings = chosen.topic, chosen.attribution.bindings
    if figure.role == "p":
        return any(each.allows(figure.value) for each in topic.comparisons if not figure.hedge)
    if figure.step < 1 and any(figure.text in each.notes for each in topic.comparisons):
        return True  # A margin, or a second estimate.
    if figure.role != "value":
        return sum((f.role, f.of) == (figure.role, figure.of) for f in statement.figures) > 1
    binding = bindings.get(figure, Binding())
    if figure.unit in TIME_UNITS and topic.unit not in TIME_UNITS:
        return True
    is_of_several = len(binding.groups) > 1 if binding.groups else not binding.is_paired
    is_count = topic.unit in ("people", "events")
    has_total = topic.can_be_summed or len(topic.values) == 1 or any(map(is_total, topic.groups))
    if is_of_several and is_count and not has_total:
        return True  # A total that the record gives no way to work out.
    if cues.OF_DESIGN.search(statement.before(figure)[-45:]):
        return True
    if not figure.unit and figure.step >= 1:
        is_placed = binding.groups or binding.is_paired
        is_count |= all(v.number % 1 == 0 for v in topic.values)
        if not (is_placed and is_count) or any(figure.value == v.out_of for v in topic.values):
            return True
    others = [number for value in topic.values for number in (value.spread, *value.limits)]
    others += [sum(value.number for value in topic.values)] * (is_count and len(topic.values) > 1)
    if any(number and figure.equals(number) for number in others):
        return True
    # Beside a figure that matches, the arm's own value is wrong only if its sign was read rightly.
    is_own = any(
        figure.has_size(v.number) and binding.groups == frozenset([v.group]) for v in topic.values
    )
    if is_own and any(is_kin(figure, other) for other in chosen.held):
        return True
    # Two figures that seem to be for one arm show that a name was misread.
    twins = [
        f for f, b in bindings.items() if (b, f.unit, f.role) == (binding, figure.unit, "value")
    ]
    is_unknown = cues.UNKNOWN_GROUP.match(statement.after(figure))
    if is_unknown and (not binding.groups or twins[1:]):
        return any(figure.has_size(v.number) or figure.equals(topic.share(v)) for v in topic.values)
    return bool(cues.UNASSERTED.search(statement.words)) and not binding.is_paired
