"""Absolute effects, which only counts of people can give."""

from math import ceil, hypot, sqrt

from clinagent.analysis.pooling.effects import Counts, Interval, Z


def risk_difference(counts: Counts) -> Interval:
    """With Newcombe's score interval, which holds with few events or none."""
    treated = _wilson(counts.events_treated, counts.n_treated)
    control = _wilson(counts.events_control, counts.n_control)
    difference = treated.estimate - control.estimate
    down = hypot(treated.estimate - treated.lower, control.upper - control.estimate)
    up = hypot(treated.upper - treated.estimate, control.estimate - control.lower)
    return Interval(difference, difference - down, difference + up)


def number_needed(difference: float) -> int:
    """Rounded up, as is usual, but not for a float's last digit."""
    return ceil(round(1 / abs(difference), 6))


def _wilson(events: int, n: int) -> Interval:
    middle = (events + Z**2 / 2) / (n + Z**2)
    reach = Z * sqrt(events * (n - events) / n + Z**2 / 4) / (n + Z**2)
    return Interval(events / n, middle - reach, middle + reach)
