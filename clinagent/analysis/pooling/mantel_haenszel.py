"""The Mantel-Haenszel estimate, with no correction for zero cells."""

from collections.abc import Sequence
from math import log

from clinagent.analysis.pooling.effects import Counts, Effect, Metric

Weighted = tuple[Effect, list[float]]


def mantel_haenszel(tables: Sequence[Counts], metric: Metric) -> Weighted | None:
    """The effect and each trial's weight. None if one side has no events in any trial."""
    if metric == "RD":
        return _risk_difference(tables)
    return _odds_ratio(tables) if metric == "OR" else _risk_ratio(tables)


def _risk_ratio(tables: Sequence[Counts]) -> Weighted | None:
    """With the variance of Greenland and Robins (1985)."""
    above, spread, weights = 0.0, 0.0, []
    for a, b, c, d in (table.cells for table in tables):
        n = a + b + c + d
        above += a * (c + d) / n
        weights.append(c * (a + b) / n)
        spread += ((a + b) * (c + d) * (a + c) - a * c * n) / n**2
    below = sum(weights)
    if not above or not below:
        return None
    return Effect(log(above / below), spread / (above * below)), weights


def _odds_ratio(tables: Sequence[Counts]) -> Weighted | None:
    """With the variance of Robins, Breslow and Greenland (1986)."""
    cells = [(*table.cells, sum(table.cells)) for table in tables]
    weights = [b * c / n for _, b, c, _, n in cells]
    above, below = sum(a * d / n for a, _, _, d, n in cells), sum(weights)
    if not above or not below:
        return None
    variance = sum(
        ((a + d) / above + (b + c) / below) * (a * d / above + b * c / below) / (2 * n**2)
        for a, b, c, d, n in cells
    )
    return Effect(log(above / below), variance), weights


def _risk_difference(tables: Sequence[Counts]) -> Weighted | None:
    """With the variance of Sato, Greenland and Robins (1989)."""
    gap, p, q, weights = 0.0, 0.0, 0.0, []
    for a, b, c, d in (table.cells for table in tables):
        treated, control, n = a + b, c + d, a + b + c + d
        weights.append(treated * control / n)
        gap += (a * control - c * treated) / n
        p += (treated**2 * c - control**2 * a + treated * control * (control - treated) / 2) / n**2
        q += (a * d + c * b) / (2 * n)
    difference = gap / sum(weights)
    variance = (difference * p + q) / sum(weights) ** 2
    return (Effect(difference, variance), weights) if variance > 0 else None
