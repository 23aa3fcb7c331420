"""An evidence table's figures in words, the same for the table, the plot and the model."""

from math import floor, log10

from clinagent.analysis.evidence import values
from clinagent.analysis.evidence.comparison import Comparison
from clinagent.analysis.evidence.gathering import Evidence, Row
from clinagent.analysis.pooling.absolute import number_needed, risk_difference
from clinagent.analysis.pooling.effects import Interval, Metric, is_ratio
from clinagent.analysis.pooling.methods import Model, Pool
from clinagent.facts.figures import value_text
from clinagent.records.numbers import posted_number
from clinagent.records.results import Analysis
from clinagent.records.text import clip


def interval_of(row: Row) -> Interval | None:
    """At 95%, on the scale that it is pooled on."""
    if row.metric == "RD" and row.found.counts:
        return risk_difference(row.found.counts)
    return row.effect.interval if row.effect else None


def unconverted(row: Row) -> Analysis | None:
    """The sponsor's own figures, if they can be shown as they are: rounding can move a limit."""
    posted = row.found.posted.get(row.metric)
    return posted.analysis if posted and not as_posted(row) else None


def estimate(row: Row) -> str:
    if not (interval := interval_of(row)):
        had_it = row.found.counts and row.found.counts.events_treated
        return f"Not estimable: {'everyone' if had_it else 'nobody'} had the event"
    if own := unconverted(row):
        return f"{row.metric} {own.estimate} ({own.lower} to {own.upper})"
    return figure(interval, row.metric)


def as_posted(row: Row) -> str:
    """What the record says, if the row shows it at another level or the other way round."""
    posted = row.found.posted.get(row.metric)
    if not posted or (posted_number(posted.analysis.level) == 95 and not posted.is_reversed):
        return ""
    own, turned = posted.analysis, ", the other way round" * posted.is_reversed
    return f"posted as {own.estimate} ({own.level}% CI {own.lower} to {own.upper}){turned}"


def figure(interval: Interval, metric: Metric) -> str:
    points = " points" * (metric == "RD")
    return f"{metric} {_numbers(interval, metric)[0]}{points} ({limits(interval, metric)})"


def limits(interval: Interval, metric: Metric) -> str:
    return " to ".join(_numbers(interval, metric)[1:])


def _numbers(interval: Interval, metric: Metric) -> list[str]:
    """Two decimals, and more where that would hide a small figure or a limit's side."""
    read, none = interval.as_read(metric), int(is_ratio(metric))
    numbers = read.estimate, read.lower, read.upper
    smallest = read.lower if none else max(map(abs, numbers))
    decimals = max(2, -floor(log10(smallest))) if smallest else 2
    decimals += any(round(limit, decimals) == none != limit for limit in numbers[1:])
    return [f"{number:,.{decimals}f}" for number in numbers]


def sides(found: Comparison, longest: int = 200) -> str:
    return f"{_side(found, 0, longest)} vs {_side(found, 1, longest)}"


def _side(found: Comparison, index: int, longest: int) -> str:
    """The treated (0) or the controls (1), with their value."""
    groups, outcome, size = found.sides[index], found.option.outcome, found.sizes[index]
    name = " + ".join(clip(group, longest) for group in groups)
    if found.counts and not is_from_percentages(found):
        events = found.counts.cells[2 * index]
        return f"{name}: {events:,}/{size:,} ({_percent(100 * events / size)}%)"
    assert outcome
    if found.means and groups[1:]:
        merged = found.means[index]
        return f"{name}: {merged.mean:.3g} (SD {merged.sd:.3g}), n={size:,}"
    measurements = [values.posted(found.option, group) for group in groups]
    posted = [value_text(each, outcome) if found.means else each.value for each in measurements]
    sign = "%" * (values.kind_of(outcome) == "percent")
    return f"{name}: {' and '.join(each + sign for each in posted)}, n={size:,}"


def is_from_percentages(found: Comparison) -> bool:
    outcome = found.option.outcome
    return bool(found.counts and outcome and values.kind_of(outcome) != "people")


def unit(found: Comparison) -> str:
    """Of values that are not plainly people."""
    outcome = found.option.outcome
    if not outcome or (found.counts and values.kind_of(outcome) != "proportion"):
        return ""
    statistic = "" if outcome.statistic == "Number" else outcome.statistic.lower()
    return ", ".join(filter(None, [statistic, outcome.unit]))


def absolute(found: Comparison) -> str:
    """Of counts alone. Whether the event is good or bad is for the reader to say."""
    if not (counts := found.counts):
        return ""
    difference = risk_difference(counts)
    read = difference.as_read("RD")
    shown = [_percent(abs(each)) for each in (read.estimate, read.lower, read.upper)]
    ways = ["fewer" if each < 0 else "more" for each in (read.estimate, read.lower, read.upper)]
    reach = f"({shown[1]} {ways[1]} to {shown[2]} {ways[2]})"
    if not difference.estimate:
        return f"No difference per 100 {reach}"
    # More adverse events are a harm. More of an outcome may be either.
    name = "NNT" if found.option.outcome or difference.estimate < 0 else "NNH"
    needed = f"{name} {number_needed(difference.estimate):,} for one {ways[0]}"
    if difference.spans_zero:
        needed += ", but the interval spans no effect"
    else:
        least, most = sorted(map(number_needed, (difference.lower, difference.upper)))
        needed += f" ({least:,} to {most:,})"
    return f"{shown[0]} {ways[0]} per 100 {reach}; {needed}"


def _percent(share: float) -> str:
    return f"{share:.1f}" if share >= 0.1 or not share else f"{share:.1g}"


def weight(evidence: Evidence, row: Row) -> str:
    shares = [f"{share:.1f}%" for share in evidence.weights(row) or ()]
    return " / ".join(shares if has_two_weights(evidence) else shares[:1])


def which_weights(evidence: Evidence) -> str:
    return "Weights are common / random effects." * has_two_weights(evidence)


def has_two_weights(evidence: Evidence) -> bool:
    pairs = filter(None, map(evidence.weights, evidence.rows))
    return any(f"{common:.1f}" != f"{random:.1f}" for common, random in pairs)


def models(pool: Pool) -> dict[str, Model]:
    return {
        f"Common effect ({pool.common.method})": pool.common,
        f"Random effects ({pool.random.method})": pool.random,
    }


def heterogeneity(pool: Pool, metric: Metric) -> str:
    text = f"Heterogeneity: I² {pool.i2:.0f}%, tau² {pool.tau2:.3g}, Q {pool.q:.2f}."
    if pool.prediction:
        text += f" 95% prediction interval for a new trial: {limits(pool.prediction, metric)}."
    return text
