"""From trials to rows: each trial's one comparison, all on one scale if they are to be pooled."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from clinagent.analysis.evidence import matching, options
from clinagent.analysis.evidence.arms import NoSuchArmError
from clinagent.analysis.evidence.comparison import NO_EVENTS, Comparison, compare
from clinagent.analysis.evidence.matching import Proposal, Proposals
from clinagent.analysis.evidence.options import Option
from clinagent.analysis.evidence.request import DEATHS, SERIOUS, Choice, RefusedError, Request
from clinagent.analysis.pooling.effects import NAMES, OF_COUNTS, Effect, Metric
from clinagent.analysis.pooling.methods import Pool, pool
from clinagent.records.trial import Trial

NO_RESULTS = "No results are posted"
SEVERAL = "Several outcomes or time points could be meant"
# A measure that is preferred is used if its trials hold this share of the people that any has.
ENOUGH_PEOPLE = 0.8


@dataclass(frozen=True)
class Row:
    found: Comparison
    metric: Metric

    @property
    def effect(self) -> Effect | None:
        """None for a ratio where nobody had the event."""
        return self.found.effects.get(self.metric)


@dataclass(frozen=True)
class LeftOut:
    trial: Trial
    reason: str
    options: Sequence[Option] = ()
    """What could be chosen."""
    is_only_near: bool = False
    """None of them is worded as what was asked for."""


@dataclass
class Evidence:
    rows: list[Row] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    pool: Pool | None = None
    is_exact: bool = True

    @property
    def estimated(self) -> list[Row]:
        return [row for row in self.rows if row.effect]

    def weights(self, row: Row) -> tuple[float, float] | None:
        """In the common-effect estimate and in the random-effects one."""
        return self._weights.get(row.found.trial.id)

    @cached_property
    def _weights(self) -> dict[str, tuple[float, float]]:
        if not self.pool:
            return {}
        pairs = zip(self.pool.common.weights, self.pool.random.weights, strict=True)
        return {row.found.trial.id: pair for row, pair in zip(self.estimated, pairs, strict=True)}


def gather(trials: Sequence[Trial], proposals: Proposals, request: Request) -> Evidence:
    evidence, found = Evidence(is_exact=proposals.is_exact), []
    for trial in sorted(trials, key=lambda each: each.id):
        own = _of_trial(trial, proposals.by_trial.get(trial.id), request)
        if isinstance(own, LeftOut):
            evidence.left_out.append(own)
        else:
            found.append(own)
    if request.on_one_scale:
        found = _comparable(found, request, evidence.left_out)
    metric = request.metric or _best_metric(found)
    if request.on_one_scale or request.metric:
        found = _on_one_scale(found, metric, evidence.left_out)
    # The largest come first, since a table may have room for only some.
    found.sort(key=lambda each: -sum(each.sizes))
    evidence.rows = [Row(each, _own_metric(each, metric)) for each in found]
    if request.pool and len(rows := evidence.estimated) > 1:
        counts = [row.found.counts for row in rows if row.found.counts and metric in OF_COUNTS]
        effects = [row.effect for row in rows if row.effect]
        evidence.pool = pool(effects, metric, counts if len(counts) == len(rows) else ())
    return evidence


def propose(
    trials: Sequence[Trial], words: str, with_harms: Callable[[], Sequence[Trial]]
) -> Proposals:
    """Outcomes come before adverse events, which are fetched only if they are needed."""
    if words in (DEATHS, SERIOUS):
        return matching.of_totals(with_harms(), words)
    outcomes = matching.of_outcomes(trials, words)
    if outcomes.is_exact and _any_fit(outcomes):
        return outcomes
    events = matching.of_events(with_harms(), words)
    is_only_near = not any(each.near for each in outcomes.by_trial.values())
    return events if _any_fit(events) or (is_only_near and _any_near(events)) else outcomes


def _any_fit(proposals: Proposals) -> bool:
    return any(each.fitting for each in proposals.by_trial.values())


def _any_near(proposals: Proposals) -> bool:
    return any(each.near for each in proposals.by_trial.values())


def _of_trial(trial: Trial, proposal: Proposal | None, request: Request) -> Comparison | LeftOut:
    choice = request.choices.get(trial.id, Choice())
    if choice.is_out:
        return LeftOut(trial, "Left out on request")
    if proposal is None:
        return LeftOut(trial, NO_RESULTS)
    fitting = options.by_key(trial, choice.option) if choice.option else proposal.fitting
    if choice.option and not fitting:
        return LeftOut(
            trial, "It has no option such as was chosen", proposal.fitting or proposal.near
        )
    if trial.design.model == "CROSSOVER" and not choice.trial:
        return LeftOut(trial, "A crossover, with the same people in each arm")
    if not fitting:
        return LeftOut(trial, proposal.lack, proposal.near, is_only_near=True)
    return _of_options(trial, fitting, request, choice)


def _of_options(
    trial: Trial, fitting: Sequence[Option], request: Request, choice: Choice
) -> Comparison | LeftOut:
    tried: dict[str, Comparison | RefusedError] = {}
    for option in fitting:
        try:
            tried[option.key] = compare(trial, option, request, choice)
        except RefusedError as refusal:
            tried[option.key] = refusal
    with_arms = [option for option in fitting if not isinstance(tried[option.key], NoSuchArmError)]
    best = matching.preferred(with_arms) if with_arms else fitting[:1]
    results = [tried[option.key] for option in best]
    if len(best) > 1 and any(isinstance(result, Comparison) for result in results):
        return LeftOut(trial, SEVERAL, with_arms)
    if isinstance(results[0], Comparison):
        return results[0]
    return LeftOut(trial, str(results[0]), with_arms or best)


def _comparable(found: list[Comparison], request: Request, out: list[LeftOut]) -> list[Comparison]:
    """Unless a trial was chosen by name, it must be randomised and have the others' control."""
    found = _keeping(found, out, _why_not_randomised)
    if request.control or all(each.arms.comparator is not None for each in found):
        return found
    return _keeping(found, out, _why_not_against_placebo)


def _why_not_randomised(found: Comparison) -> str:
    is_fit = found.is_chosen or found.trial.design.allocation == "RANDOMIZED"
    return "" if is_fit else "Not randomised"


def _why_not_against_placebo(found: Comparison) -> str:
    is_fit = found.is_chosen or found.arms.comparator is None
    return "" if is_fit else "Its control is an active treatment, unlike the others'"


def _on_one_scale(found: list[Comparison], metric: Metric, out: list[LeftOut]) -> list[Comparison]:
    def why_not_measured(each: Comparison) -> str:
        refusal = each.refusals.get(metric, f"It gives no {NAMES[metric]}")
        return "" if metric in each.effects or refusal == NO_EVENTS else refusal

    found = _keeping(found, out, why_not_measured)
    if metric != "MD" or not found:
        return found
    [(unit, _)] = Counter(each.unit for each in found).most_common(1)
    return _keeping(found, out, lambda each: "" if each.unit == unit else "In another unit")


def _keeping(
    found: list[Comparison], out: list[LeftOut], objection: Callable[[Comparison], str]
) -> list[Comparison]:
    out += [LeftOut(each.trial, why, [each.option]) for each in found if (why := objection(each))]
    return [each for each in found if not objection(each)]


def _best_metric(found: Sequence[Comparison]) -> Metric:
    """A risk difference is there for every count, so it is used only when asked for."""
    having = {m: [each for each in found if m in each.effects] for m in NAMES if m != "RD"}
    if any(len(trials) > 1 for trials in having.values()):
        having = {metric: trials for metric, trials in having.items() if len(trials) > 1}
    people = {m: sum(sum(each.sizes) for each in trials) for m, trials in having.items()}
    enough = max(ENOUGH_PEOPLE * max(people.values()), 1)
    return next((metric for metric, size in people.items() if size >= enough), "RR")


def _own_metric(found: Comparison, shared: Metric) -> Metric:
    """That of the others, if it has it."""
    usable = (
        m for m in (shared, *NAMES) if m in found.effects or found.refusals.get(m) == NO_EVENTS
    )
    return next(usable)
