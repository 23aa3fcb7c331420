"""Figures that give the size of an arm rather than a result."""

from clinagent.answer import Verdict
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.arms import is_total
from clinagent.check.rules.results.binding import Binding
from clinagent.check.rules.results.candidates import Candidates
from clinagent.check.rules.results.statements import Statement


def is_group_size(figure: Figure, statement: Statement) -> bool:
    if figure.role != "value" or figure.unit or figure.step < 1:
        return False
    before, after = statement.before(figure), statement.after(figure)
    if cues.NOT_A_SIZE.search(before):
        return False
    is_of_entrants = cues.WHO_TOOK_PART.match(after) and not cues.HAPPENED.search(before)
    if is_of_entrants or cues.SIZE_BEFORE.search(before) or cues.SIZE_AFTER.match(after):
        return True
    # The second figure of "assigned 300 to the drug and 150 to placebo".
    words = statement.words.replace("were", "")
    is_allocation = cues.ALLOCATION.search(words) and not cues.HAPPENED.search(words)
    is_later = figure != statement.figures[0]
    return bool(is_allocation and (is_later or cues.PEOPLE_AFTER.match(after)))


def judge_size(figure: Figure, candidates: Candidates) -> tuple[Verdict, str] | None:
    """How many started in an arm, or were analysed. The protocol's judge has the enrolment."""
    started = next((topic for topic in candidates.index.topics if topic.table == "flow"), None)
    tables = [(started, {f.group: f.number for f in started.values})] if started else []
    analysed = [
        each.topic
        for each in candidates.fair
        if each.held or (candidates.is_named and "analy" in candidates.statement.words)
    ]
    analysed += [topic for topic in candidates.index.topics if topic.table == "baseline"][:1]
    tables += [(topic, {f.group: f.out_of or 0 for f in topic.values}) for topic in analysed]
    for topic, sizes in tables:
        attribution = candidates.attribution(topic)
        binding = attribution.bindings.get(figure, Binding())
        arms = {group: n for group, n in sizes.items() if not is_total(group)}
        own = [n for group, n in arms.items() if binding.groups is None or group in binding.groups]
        fair = own if binding.groups is not None or binding.is_paired else []
        fair = [*fair, sum(own)] if topic.can_be_summed else fair
        listing = "; ".join(f"{group} {n:,.0f}" for group, n in arms.items())
        reason = f"The groups of {topic.name} number: {listing}."
        if any(map(figure.equals, fair)):
            return "supported", reason
    return None
