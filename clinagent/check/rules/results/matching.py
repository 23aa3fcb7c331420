"""Holding all the figures of a statement against one topic."""

from dataclasses import dataclass, field

from clinagent.check.rules.figure import Figure
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.binding import Attribution, Binding
from clinagent.check.rules.results.comparisons import Comparison
from clinagent.check.rules.results.statements import Statement
from clinagent.check.rules.results.topics import ArmValue, Topic
from clinagent.check.rules.results.values import Offer, comparisons_for, is_value, offers
from clinagent.records.numbers import posted_number

_MOST_GROUPS = 6
_MOST_ANALYSES = 3


@dataclass
class Match:
    topic: Topic
    attribution: Attribution
    held: set[Figure] = field(default_factory=set)
    """The figures that the topic bears out."""
    comparable: set[Figure] = field(default_factory=set)
    """The figures for which it has a value of the same kind, equal or not."""
    comparisons: list[Comparison] = field(default_factory=list)
    """The analyses that agree with the figures."""

    @property
    def reason(self) -> str:
        """What the record holds, for a reader or for a model that is mending its answer."""
        topic = self.topic
        named = {group for mention in self.attribution.mentions for group in mention.groups}
        shown = sorted(topic.values, key=lambda arm: arm.group not in named)[:_MOST_GROUPS]
        values = "; ".join(arm.text for arm in shown)
        if values and topic.unit != "people":
            values += f" ({topic.posted_unit})"
        analyses = map(str, (self.comparisons or topic.comparisons)[:_MOST_ANALYSES])
        return f"For {topic.name}, the record has {'; '.join(filter(None, (values, *analyses)))}."


def match_topic(statement: Statement, topic: Topic, attribution: Attribution) -> Match:
    result = Match(topic, attribution, comparisons=comparisons_for(topic, attribution))
    sources: dict[int, list[Offer]] = {}
    used: list[tuple[Figure, object]] = []
    for figure in statement.figures:
        if figure.role in ("value", "ratio"):
            offered = list(offers(figure, topic, statement, attribution))
            agreeing = [offer for offer in offered if is_value(figure, offer, topic, statement)]
            binding = attribution.bindings.get(figure, Binding())
            arms = len({offer.source for offer in agreeing})
            if binding.is_each and arms < len(binding.groups or ()):
                agreeing = []
            if binding.is_paired and binding.groups is None:  # "12 vs 12" needs two arms with 12.
                taken = [source for other, source in used if other.unit == figure.unit]
                agreeing = [offer for offer in agreeing if offer.source not in taken]
                used += [(figure, o.source) for o in agreeing[:1] if isinstance(o.source, ArmValue)]
            sources[figure.start] = agreeing or offered
        else:
            estimate = figure.of.start if figure.of and figure.role != "p" else -1
            offered = _of_named_test(figure, statement, result) or _details(
                figure, sources.get(estimate), result
            )
            agreeing = [offer for offer in offered if _bears_out(figure, offer)]
            if agreeing and estimate in sources:
                sources[estimate] = agreeing
        if offered:
            result.comparable.add(figure)
        if agreeing:
            result.held.add(figure)
        # Whatever follows must come from the same analysis.
        if analysed := [offer.source for offer in agreeing if isinstance(offer.source, Comparison)]:
            same = [each for each in result.comparisons if each in analysed]
            result.comparisons = analysed if figure.role in ("value", "ratio") else same or analysed
    return result


def _of_named_test(figure: Figure, statement: Statement, result: Match) -> list[Offer]:
    """One estimate may be posted twice, with a p-value "for non-inferiority" and "superiority"."""
    if figure.role != "p" or not (test := cues.FOR_A_TEST.match(statement.after(figure))):
        return []
    estimates = {None, *(each.estimate for each in result.comparisons)}
    return [
        Offer(each.estimate or 0, each)
        for each in comparisons_for(result.topic, result.attribution)
        if each.p is not None and each.estimate in estimates
        if each.tests_margin == bool(test["margin"])
    ]


def _details(figure: Figure, estimates: list[Offer] | None, result: Match) -> list[Offer]:
    """The sources that could give an interval, a level, a p-value or a denominator."""
    if figure.role == "denominator":
        return [offer for offer in estimates or () if offer.out_of]
    analyses = [Offer(each.estimate or 0, each) for each in result.comparisons]
    if figure.role == "p":
        # A second test of the same estimate, for superiority, may be posted with no estimate.
        tests = list(result.comparisons)
        if all(each.tests_margin for each in tests):
            posted = comparisons_for(result.topic, result.attribution)
            tests += [each for each in posted if each.estimate is None]
        return [Offer(each.estimate or 0, each) for each in tests if each.p is not None]
    limited = [offer for offer in estimates or () if _limits(offer) != (None, None)]
    if figure.role == "level":
        level = posted_number(result.topic.dispersion.partition("%")[0])
        limited = [offer for offer in limited if isinstance(offer.source, Comparison) or level]
        return [Offer(offer.value, offer.source, out_of=level) for offer in limited] or analyses
    return limited or [offer for offer in analyses if _limits(offer) != (None, None)]


def _limits(offer: Offer) -> tuple[float | None, float | None]:
    if isinstance(offer.source, Comparison):
        return offer.source.lower, offer.source.upper
    return offer.source.limits if offer.source else (None, None)


def _bears_out(figure: Figure, offer: Offer) -> bool:
    source = offer.source
    if figure.role == "denominator":
        return figure.equals(offer.out_of or 0)
    if figure.role == "level":
        level = (
            posted_number(source.posted.level) if isinstance(source, Comparison) else offer.out_of
        )
        return level is not None and figure.equals(level)
    if figure.role == "p":
        return isinstance(source, Comparison) and _is_p(figure, source)
    limits = _limits(offer)
    same, opposite = limits if figure.role == "lower" else limits[::-1]
    posted = (
        source.estimate if isinstance(source, Comparison) else source.number if source else None
    )
    if isinstance(source, Comparison) and source.measure and figure.of and figure.of.unit == "%":
        # The interval of "21% lower" may be given as a ratio or as percentages.
        if any(limit is not None and figure.has_size(100 * (1 - limit)) for limit in limits):
            return True
        posted = None
    scale = offer.value / posted if posted else 1
    if same is not None and figure.equals(same * scale):
        return True
    # "Fell by 5 (4 to 6)" turns the whole of -5 (-6 to -4) around.
    is_turned = figure.of is not None and figure.of.value * offer.value < 0
    return is_turned and opposite is not None and figure.equals(-opposite * scale)


def _is_p(figure: Figure, comparison: Comparison) -> bool:
    if comparison.p is None:
        return False
    is_bound = comparison.posted.p_value.startswith(("<", "≤"))
    if figure.hedge == "less than":
        return comparison.p <= figure.value and not comparison.posted.p_value.startswith(">")
    return figure.equals(comparison.p) and not (is_bound and figure.hedge == "more than")
