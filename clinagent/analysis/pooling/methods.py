"""Pooling by a method fixed in advance: a common effect, beside random effects by REML."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt

from clinagent.analysis.pooling.effects import Counts, Effect, Interval, Metric
from clinagent.analysis.pooling.mantel_haenszel import Weighted, mantel_haenszel

FEWEST_FOR_HARTUNG_KNAPP = 3
FEWEST_TO_PREDICT = 5


@dataclass(frozen=True)
class Model:
    method: str
    interval: Interval
    error: float
    weights: list[float]
    """Per cent, in the order of the trials."""


@dataclass(frozen=True)
class Pool:
    common: Model
    random: Model
    tau2: float
    q: float
    i2: float
    """Per cent, from Q."""
    prediction: Interval | None


def pool(effects: Sequence[Effect], metric: Metric, counts: Sequence[Counts] = ()) -> Pool:
    """Of two or more trials. Give `counts` if every effect was worked out from them."""
    k, fixed = len(effects), inverse_variance(effects)
    from_counts = mantel_haenszel(counts, metric) if counts else None
    common = _model("Mantel-Haenszel" if from_counts else "inverse variance", from_counts or fixed)
    q, tau2 = _scatter(effects, 0), reml(effects)
    mean, weights = inverse_variance(effects, tau2)
    if k >= FEWEST_FOR_HARTUNG_KNAPP and tau2 > 0:
        error = mean.error * sqrt(_scatter(effects, tau2) / (k - 1))
        interval = Interval.around(mean.estimate, t_of(95, k - 1) * error)
        random = Model("REML, Hartung-Knapp", interval, error, _shares(weights))
    else:
        random = _model("REML", (mean, weights))
    prediction = None
    if k >= FEWEST_TO_PREDICT:
        prediction = Interval.around(mean.estimate, t_of(95, k - 1) * sqrt(tau2 + random.error**2))
    return Pool(common, random, tau2, q, 100 * (1 - (k - 1) / q) if q > k - 1 else 0, prediction)


def inverse_variance(effects: Sequence[Effect], tau2: float = 0) -> Weighted:
    weights = [1 / (effect.variance + tau2) for effect in effects]
    total = sum(weight * effect.estimate for weight, effect in zip(weights, effects, strict=True))
    return Effect(total / sum(weights), 1 / sum(weights)), weights


def reml(effects: Sequence[Effect]) -> float:
    """tau². The likelihood can have two peaks, so each is found, and the higher taken."""
    from scipy.optimize import brentq

    def slope(tau2: float) -> float:
        mean, weights = inverse_variance(effects, tau2)
        pairs = zip(weights, effects, strict=True)
        rise = sum(w**2 * ((e.estimate - mean.estimate) ** 2 + mean.variance) for w, e in pairs)
        return rise - sum(weights)

    def deviance(tau2: float) -> float:
        _, weights = inverse_variance(effects, tau2)
        return log(sum(weights)) - sum(map(log, weights)) + _scatter(effects, tau2)

    estimates = [effect.estimate for effect in effects]
    most = 4 * ((max(estimates) - min(estimates)) ** 2 + max(e.variance for e in effects))
    grid = [0, *(most / 1.5**step for step in range(60, -1, -1))]
    slopes = list(map(slope, grid))
    peaks = [
        float(brentq(slope, grid[at], grid[at + 1], xtol=most * 1e-15))
        for at in range(len(grid) - 1)
        if slopes[at] > 0 >= slopes[at + 1]
    ]
    return min([0.0, *peaks], key=deviance)


def t_of(level: float, degrees: int) -> float:
    """For a two-sided interval of this many per cent."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.5 + level / 200))


def _scatter(effects: Sequence[Effect], tau2: float) -> float:
    mean, _ = inverse_variance(effects, tau2)
    return sum((e.estimate - mean.estimate) ** 2 / (e.variance + tau2) for e in effects)


def _model(method: str, weighted: Weighted) -> Model:
    effect, weights = weighted
    return Model(method, effect.interval, effect.error, _shares(weights))


def _shares(weights: Sequence[float]) -> list[float]:
    return [100 * weight / sum(weights) for weight in weights]
