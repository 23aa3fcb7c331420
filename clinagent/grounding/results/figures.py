"""Judging the figures of a statement against the topics that its words fit best."""

from collections.abc import Iterator

from clinagent.answer import Verdict
from clinagent.grounding.claim import Judgement
from clinagent.grounding.figure import Figure
from clinagent.grounding.results import cues
from clinagent.grounding.results.arms import is_total
from clinagent.grounding.results.binding import Binding, Reading, read
from clinagent.grounding.results.facts import Topic
from clinagent.grounding.results.ledger import Fit, Ledger
from clinagent.grounding.results.reasons import describe
from clinagent.grounding.results.statements import Statement
from clinagent.grounding.results.terms import Time
from clinagent.grounding.results.trying import Attempt, attempt

# A topic's score as a share of the best one's: a fair reading, and one that cannot be ruled out.
FAIR = 0.8
POSSIBLE = 0.7
_MOST_TRIED = 40


class Hearing:
    """One statement, tried against each topic that it could be about."""

    def __init__(self, statement: Statement, ledger: Ledger) -> None:
        self.statement, self.ledger = statement, ledger
        self._readings: dict[tuple[str, ...], Reading] = {}
        fits = [
            fit
            for fit in ledger.rank(statement.subject)[: _MOST_TRIED * 3]
            if self._has_arms(fit.topic)
        ]
        if not fits or (
            not fits[0].is_named and not ledger.known(statement.subject.terms) - ledger.conditions
        ):
            fits = [Fit(topic, 1, is_named=False) for topic in ledger.primaries]
        self.fits = fits[:_MOST_TRIED]
        best = fits[0].score if fits else 0
        self.fair = [self.attempt(fit.topic) for fit in self.fits if fit.score >= FAIR * best]
        self.possible = [
            fit.topic for fit in self.fits if POSSIBLE * best <= fit.score < FAIR * best
        ]
        self.chosen = max(
            self.fair, key=lambda each: (len(each.held), len(each.comparable)), default=None
        )
        self.is_named = any(fit.is_named for fit in self.fits[: len(self.fair)])

    def reading(self, topic: Topic) -> Reading:
        if topic.groups not in self._readings:
            self._readings[topic.groups] = read(self.statement, self.ledger.cast(topic))
        return self._readings[topic.groups]

    def attempt(self, topic: Topic) -> Attempt:
        return attempt(self.statement, topic, self.reading(topic))

    def _has_arms(self, topic: Topic) -> bool:
        mentions = self.reading(topic).mentions
        return all(mention.groups for mention in mentions)


def judge_figures(hearing: Hearing) -> Iterator[Judgement]:
    statement, chosen = hearing.statement, hearing.chosen
    for figure in statement.figures:
        if _is_group_size(figure, statement) and not (chosen and figure in chosen.held):
            found = _judge_size(figure, hearing)
        else:
            found = _judge_result(figure, hearing, chosen) if chosen else None
        if found:
            yield Judgement(figure.start, figure.end, *found)
    if chosen and (chosen.held or (hearing.is_named and not statement.figures)):
        for label in statement.labels:
            if found := _judge_label(label, statement, chosen):
                yield Judgement(label.start, label.end, *found)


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
        if hearing.ledger.is_wider(holder.topic, statement.subject):
            return (
                "unchecked",
                f"The record has this figure for something wider. {describe(holder, figure)}",
            )
        return "supported", describe(holder, figure)
    if any({figure, *kin} <= hearing.attempt(topic).held for topic in hearing.possible):
        return "unchecked", "The words fit more than one result in the record."
    is_identified = len(chosen.held) >= 2 or any(each.step < 1 for each in chosen.held)
    rival = next((a for a in (chosen, *hearing.fair) if figure in a.comparable), None)
    if hearing.is_named or is_identified:
        if _is_a_result(figure, statement, chosen) and (
            rival or _is_misplaced(figure, hearing, chosen)
        ):
            return "unsupported", describe(rival or chosen, figure)
        return None
    is_distinctive = figure.role in ("ratio", "p") or (
        figure.step < 1 and figure in chosen.reading.bindings
    )
    if is_distinctive and _is_a_result(figure, statement, chosen) and not _holders(figure, hearing):
        return (
            "unsupported",
            f"No posted result has this figure. {describe(rival or chosen, figure)}",
        )
    return None


def _is_kin(figure: Figure, other: Figure) -> bool:
    if figure.role == "value":
        return other.role == "value" and other.unit == figure.unit
    return other.role != "value" or other == figure.of


def _holders(figure: Figure, hearing: Hearing) -> bool:
    """Whether any outcome has the figure, whatever the words say."""
    topics = (topic for topic in hearing.ledger.topics if topic.table in ("outcome", "baseline"))
    return any(figure in hearing.attempt(topic).held for topic in topics)


def _is_misplaced(figure: Figure, hearing: Hearing, chosen: Attempt) -> bool:
    """For a figure of a kind that its topic lacks: whether it is in the wrong unit or place."""
    if figure.role == "value":
        return any(figure.has_size(fact.value) for fact in chosen.topic.facts) or bool(
            chosen.reading.bindings.get(figure, Binding()).is_paired and _holders(figure, hearing)
        )
    return figure.role == "ratio" or (figure.role == "p" and _holders(figure, hearing))


def _is_a_result(figure: Figure, statement: Statement, chosen: Attempt) -> bool:
    """As against a count of sites, a length of follow-up or a criterion."""
    if figure.role != "value":
        return True
    if cues.OF_DESIGN.search(statement.before(figure)[-45:]) or cues.COUNTS_DESIGN.match(
        statement.after(figure)
    ):
        return False
    binding = chosen.reading.bindings.get(figure, Binding())
    if (
        binding.is_paired
        or cues.HAPPENED.search(statement.words)
        or cues.AVERAGE.search(statement.words)
    ):
        return True
    is_measured = bool(figure.unit) or figure.step < 1
    return is_measured and not cues.UNASSERTED.search(statement.words)


def _is_group_size(figure: Figure, statement: Statement) -> bool:
    if figure.role != "value" or figure.unit or figure.step < 1:
        return False
    if cues.SIZE_BEFORE.search(statement.before(figure)) or cues.SIZE_AFTER.match(
        statement.after(figure)
    ):
        return True
    # The second figure of "assigned 300 to the drug and 150 to placebo".
    earlier = [other for other in statement.figures if other.start < figure.start]
    is_allocation = cues.ALLOCATION.search(statement.words) and not cues.HAPPENED.search(
        statement.words.replace("were", "")
    )
    return bool(is_allocation) and (
        bool(earlier) or bool(cues.PEOPLE_AFTER.match(statement.after(figure)))
    )


def _judge_size(figure: Figure, hearing: Hearing) -> tuple[Verdict, str] | None:
    """How many started in an arm, or were analysed. The protocol's judge has the enrolment."""
    started = next((topic for topic in hearing.ledger.topics if topic.table == "flow"), None)
    tables = [(started, {f.group: f.value for f in started.facts})] if started else []
    analysed = [
        each.topic
        for each in hearing.fair
        if each.held or (hearing.is_named and "analy" in hearing.statement.words)
    ]
    analysed += [topic for topic in hearing.ledger.topics if topic.table == "baseline"][:1]
    tables += [(topic, {f.group: f.out_of or 0 for f in topic.facts}) for topic in analysed]
    wrong = None
    for topic, sizes in tables:
        binding = hearing.reading(topic).bindings.get(figure, Binding())
        arms = {group: n for group, n in sizes.items() if not is_total(group)}
        own = [n for group, n in arms.items() if binding.groups is None or group in binding.groups]
        fair = [sum(own), *(own if binding.groups is not None or binding.is_paired else ())]
        if not binding.is_paired and len(hearing.reading(topic).mentions) > 1:
            fair.append(sum(arms.values()))
        listing = "; ".join(f"{group} {n:,.0f}" for group, n in arms.items())
        reason = f"The groups of {topic.name} number: {listing}."
        if any(map(figure.equals, fair)):
            return "supported", reason
        if binding.groups and binding.is_paired and not wrong:
            wrong = reason
    return ("unsupported", wrong) if wrong else None


def _judge_label(
    label: Figure, statement: Statement, chosen: Attempt
) -> tuple[Verdict, str] | None:
    topic = chosen.topic
    if label.role == "time point":
        if any(Time(label.value, label.unit).is_about(time) for time in topic.times):
            return "supported", f"That is when {topic.name} was measured."
        is_moment = cues.MOMENT.search(statement.before(label))
        if topic.times and topic.is_timed and is_moment and chosen.held:
            when = ", ".join(f"{time.unit} {time.amount:g}" for time in topic.times)
            return "unsupported", f"The record gives {topic.name} at {when}."
        return None
    arms = (m for m in chosen.reading.mentions if m.start <= label.start < m.end)
    if any(f"{label.value:g}" in group for mention in arms for group in mention.groups):
        return "supported", "That is the dose of the arm."
    if f"{label.value:g}".split(".")[0] in topic.terms:
        return "supported", f"That is part of the definition of {topic.name}."
    return None
