"""The values that a topic offers for a figure: what is posted, and a closed list of derivations.

A writer may round, take a percentage from a count, add or subtract arms, scale a unit, and put a
ratio as a percentage. Nothing is derived across topics, or a big record would justify any number.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, permutations

from clinagent.check.rules.figure import Figure
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.arms import is_total
from clinagent.check.rules.results.binding import Attribution, Binding
from clinagent.check.rules.results.comparisons import Comparison
from clinagent.check.rules.results.statements import Statement
from clinagent.check.rules.results.topics import ArmValue, Topic
from clinagent.records.units import SCALES


@dataclass(frozen=True)
class Offer:
    value: float
    """In the figure's unit."""
    source: ArmValue | Comparison | None = None
    """Where its interval, p-value and denominator must come from."""
    is_signed: bool = False
    """False for a difference, whose sign depends on which arm comes first."""
    out_of: float | None = None


def direction_of(figure: Figure, statement: Statement) -> int:
    """-1 for "fell by 3" and "21% lower", 1 for a rise, and 0 when no word says."""
    before = statement.before(figure)
    # "...and by 3 in the other trial" leans on an earlier verb.
    if before.endswith("by ") and not cues.CHANGE.search(before):
        before = f"{statement.context} {statement.text[: figure.start]}"
    changes = list(cues.CHANGE.finditer(before))
    match = cues.CHANGE_AFTER.match(statement.after(figure)) or (changes[-1] if changes else None)
    return {"down": -1, "up": 1}.get(match.lastgroup or "", 0) if match else 0


def is_value(figure: Figure, offer: Offer, topic: Topic, statement: Statement) -> bool:
    if figure.hedge == "about" and figure.value >= 10 * figure.step:
        # "Roughly 45%" is fair for 45.5%.
        figure = replace(figure, step=figure.step * 1.5) if figure.value % 10 else figure
    if not offer.is_signed:
        return figure.equals(offer.value) or figure.equals(-offer.value)
    is_decrease = "decrease" in topic.terms
    is_change = topic.terms & {"change", "slope"} and not is_decrease
    if figure.value < 0:
        return figure.equals(offer.value) or (is_decrease and figure.equals(-offer.value))
    direction = direction_of(figure, statement)
    if offer.value < 0:
        is_sized = direction < 0 or (not direction and cues.UNSIGNED.search(statement.words))
        return figure.equals(offer.value) or (bool(is_sized) and figure.equals(-offer.value))
    is_contrary = is_change and direction < 0 and topic.unit not in ("people", "fold")
    is_level = statement.before(figure).endswith(("to ", "from ", "+"))
    return figure.equals(offer.value) and not (
        is_contrary and not is_level and "participant" not in topic.posted_unit.lower()
    )


def comparisons_for(topic: Topic, attribution: Attribution) -> list[Comparison]:
    """The analyses of the arms that the statement names."""
    named = {mention.groups for mention in attribution.mentions}

    def compares(groups: set[str]) -> bool:
        return all(named) and sum(bool(groups & arm) for arm in named) >= min(len(named), 2)

    return [c for c in topic.comparisons if not c.posted.groups or compares(set(c.posted.groups))]


def offers(
    figure: Figure, topic: Topic, statement: Statement, attribution: Attribution
) -> Iterator[Offer]:
    comparisons = comparisons_for(topic, attribution)
    if figure.role == "ratio":
        yield from _ratios(figure, topic, comparisons)
        return
    binding = attribution.bindings.get(figure, Binding())
    values = [arm for arm in topic.values if not is_total(arm.group)]
    own = [arm for arm in values if binding.groups is None or arm.group in binding.groups]
    before, after = statement.before(figure), statement.after(figure)
    unit = figure.unit or ("people" if cues.PEOPLE_AFTER.match(after) else "")
    scale = _scale(topic.unit, unit, topic)
    if unit == "fold" and topic.unit != "fold":
        yield from _relative(topic, attribution, unit, direction=0)
        return
    if binding.is_total:
        yield from _pooled(topic, values, unit, scale, is_whole=True)
        return
    if spread := cues.SPREAD_BEFORE.search(before):
        if bool(spread["error"]) == ("error" in topic.dispersion.lower()):
            yield from (Offer(arm.spread) for arm in own if arm.spread is not None)
        return
    if cues.RANGE_BEFORE.search(before):
        return
    ends = [other.end for other in statement.figures if other.end <= figure.start]
    lead = statement.text[max(ends, default=statement.start) : figure.start]
    is_more = cues.MORE_AFTER.match(after) and not (
        "baseline" in after[:35] or "than at baseline" in statement.words
    )
    is_difference = bool(is_more or cues.DIFFERENCE.search(lead))
    direction = direction_of(figure, statement)
    is_by = bool(direction) or "by " in lead or "efficacy" in lead
    is_against = binding.has_comparator and is_by and len(values) > 1
    if not is_against and (binding.is_paired or not is_difference):
        if binding.groups is not None or binding.is_paired or len(values) == 1 or is_by:
            yield from (offer for arm in own for offer in _stated(arm, topic, unit, scale))
        if not binding.is_paired or len(own) < len(values):
            yield from _pooled(topic, own, unit, scale, is_whole=len(own) == len(values))
    is_of_control = binding.groups and binding.groups <= attribution.names.controls
    if is_of_control and not (is_difference or binding.has_comparator):
        return
    may_derive = is_difference or is_by or binding.has_comparator
    if is_difference or (not binding.is_paired and (may_derive or binding.groups is None)):
        is_relative = cues.RELATIVE.search(statement.words) and "absolute" not in lead
        if not (unit == "%" and is_relative and any(each.measure for each in comparisons)):
            yield from _differences(topic, attribution, unit, scale, may_derive)
        if unit == "%" and is_by:
            yield from _relative(topic, attribution, unit, direction)


def _scale(posted: str, written: str, topic: Topic) -> float | None:
    """What to multiply a posted value by to put it in the written unit; None if nothing will do."""
    if not written or posted == written:
        return 1
    if posted in SCALES and written in SCALES and SCALES[posted][0] == SCALES[written][0]:
        is_percent_already = posted == "proportion" and any(arm.number > 1 for arm in topic.values)
        return 1 if is_percent_already else SCALES[posted][1] / SCALES[written][1]
    if written == "points":
        return 1 if posted in ("%", "") else None
    return 1 if not posted and written not in ("%", "percentage points") else None


def _stated(arm: ArmValue, topic: Topic, unit: str, scale: float | None) -> Iterator[Offer]:
    if scale is not None:
        yield Offer(arm.number * scale, arm, is_signed=True, out_of=arm.out_of)
    if arm.out_of and topic.unit == "people" and unit == "%":
        yield Offer(topic.share(arm), arm, is_signed=True, out_of=arm.out_of)


def _pooled(
    topic: Topic, values: list[ArmValue], unit: str, scale: float | None, is_whole: bool
) -> Iterator[Offer]:
    totals = [arm for arm in topic.values if is_total(arm.group)] if is_whole else []
    if not totals and len(values) > 1 and topic.can_be_summed:
        out_of = sum(arm.out_of or 0 for arm in values)
        totals = [ArmValue("", "", sum(arm.number for arm in values), out_of)]
    yield from (offer for total in totals for offer in _stated(total, topic, unit, scale))


def pairs_in(topic: Topic, attribution: Attribution) -> list[tuple[ArmValue, ArmValue]]:
    values = [arm for arm in topic.values if not is_total(arm.group)]
    if not (sides := attribution.sides):
        return list(combinations(values, 2)) if len(values) <= 3 else []
    pairs = permutations(values, 2)
    return [(a, b) for a, b in pairs if a.group in sides[0] and b.group in sides[1] - {a.group}]


def _differences(
    topic: Topic, attribution: Attribution, unit: str, scale: float | None, may_derive: bool
) -> Iterator[Offer]:
    is_share = topic.unit == "people" and unit in ("%", "percentage points", "points")
    for comparison in comparisons_for(topic, attribution):
        if comparison.estimate is not None and not comparison.measure:
            is_percent = is_share or (
                unit == "%" and cues.PERCENT.search(comparison.posted.parameter)
            )
            if factor := 1 if is_percent else scale:
                yield Offer(comparison.estimate * factor, comparison)
    pairs = pairs_in(topic, attribution) if may_derive else []
    # With several arms that it could be set against, some difference would fit by chance.
    if len(attribution.mentions) == 1 and len({other.group for _, other in pairs}) > 1:
        return
    for one, other in pairs:
        if is_share and one.out_of and other.out_of:
            yield Offer(topic.share(one) - topic.share(other))
            yield Offer(round(topic.share(one), 1) - round(topic.share(other), 1))
        elif scale is not None:
            yield Offer((one.number - other.number) * scale)


def _relative(topic: Topic, attribution: Attribution, unit: str, direction: int) -> Iterator[Offer]:
    comparisons = comparisons_for(topic, attribution)
    ratios: list[tuple[float, Comparison | None]]
    ratios = [(each.estimate, each) for each in comparisons if each.measure and each.estimate]
    if (not ratios or unit == "fold") and "change" not in topic.terms:
        pairs = pairs_in(topic, attribution)
        ratios += [(topic.share(a) / topic.share(b), None) for a, b in pairs if b.number]
    for ratio, source in ratios:
        if unit == "fold":
            yield Offer(ratio, source)
        elif (ratio - 1) * (direction or -1) > 0:
            yield Offer(100 * abs(ratio - 1), source)


def _ratios(figure: Figure, topic: Topic, comparisons: list[Comparison]) -> Iterator[Offer]:
    written = "risk" if figure.measure == "rate" else figure.measure
    for comparison in comparisons:
        is_same_kind = not written or comparison.measure in (written, "ratio")
        if comparison.estimate is not None and is_same_kind:
            yield Offer(comparison.estimate, comparison)
    if topic.unit == "fold" and not written:
        yield from (Offer(arm.number, arm) for arm in topic.values)
