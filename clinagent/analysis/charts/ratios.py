"""The forest plot: which posted analyses are ratios, and what may be drawn of each."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from math import inf

from clinagent.analysis.charts.wording import alt_text, sentences, trial_name
from clinagent.answer.chart import Chart, Forest, Ratio
from clinagent.records.numbers import posted_number
from clinagent.records.results import Analysis, Measure
from clinagent.records.synonyms import with_synonyms
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label
from clinagent.records.words import mentions

MAX_ROWS = 8

_OTHER_SCALE = re.compile(
    r"\b(?:log(?![- ]?rank)\d*|ln)\b|percent|%(?! ?(?:CI|conf))|\b100\b", re.I
)
_OF_EVENTS = re.compile(r"(?i:hazard|odds|risk|\brate|\bwin)|^(?:HR|OR|RR|IRR)$")
# Pharmacokinetic studies post a ratio of 0.98 as 98, mostly without saying so.
_LOOKS_LIKE_A_PERCENTAGE = 10
_DRAWABLE = (1e-6, 1e6)


Picks = Callable[[Trial, Measure, Analysis], bool]


def forest(
    name: str,
    title: str,
    trials: Iterable[Trial],
    *,
    source: str,
    find: str | None = None,
    picks: Picks | None = None,
) -> Chart | None:
    """Ratios of the primary outcomes, unless `picks` or `find` says which; None if none are."""
    left_out: Counter[str] = Counter()
    by_trial = {trial.id: _ratios(trial, find, picks, left_out) for trial in trials}
    # Trials take turns, so that one with many analyses does not crowd out the others.
    turns = zip_longest(*([nct_id] * len(rows) for nct_id, rows in by_trial.items()))
    places = [nct_id for turn in turns for nct_id in turn if nct_id]
    if not places:
        return None
    share = Counter(places[:MAX_ROWS])
    shown = [(nct_id, row) for nct_id, count in share.items() for row in by_trial[nct_id][:count]]
    omissions = [
        *_without_ratios([nct_id for nct_id, rows in by_trial.items() if not rows]),
        *(f"{n:,} {'analysis' if n == 1 else 'analyses'} {why}" for why, n in left_out.items()),
    ]
    part = f"{len(shown)} of " if len(shown) < len(places) else ""
    scope = f"outcomes matching “{clip(find, 40)}”" if find else "primary outcomes"
    scope = "the rows that the code chose" if picks else scope
    note = sentences(
        f"Shows {part}{count_of(len(places), 'ratio')} posted for {scope}",
        f"Left out: {'; '.join(omissions)}" if omissions else "",
        "Not pooled, and rows may not be comparable. The order of arms does not say which is the "
        "reference",
    )
    return Chart(
        name=name,
        title=title,
        alt_text=alt_text("Forest plot", title, [_spoken(row) for _, row in shown], note, source),
        plot=Forest(rows=[row for _, row in shown]),
        note=note,
        credit=source,
        sources=list(share),
    )


def _ratios(
    trial: Trial, find: str | None, picks: Picks | None, left_out: Counter[str]
) -> list[Ratio]:
    outcomes = trial.results.outcomes if trial.results else ()
    titles = Counter(outcome.title for outcome in outcomes)
    rows = []
    pairs = [(outcome, analysis) for outcome in outcomes for analysis in outcome.analyses]
    wanted = [pair for pair in pairs if picks(trial, *pair)] if picks else _wanted(pairs, find)
    for outcome, analysis in wanted:
        estimate = posted_number(analysis.estimate)
        if estimate is None:
            left_out["with no estimate"] += 1
        elif reason := _objection(analysis, estimate):
            left_out[reason] += 1
        else:
            rows.append(_row(trial, outcome, analysis, estimate, titles[outcome.title] > 1))
    return rows


def _wanted(
    pairs: Sequence[tuple[Measure, Analysis]], find: str | None
) -> list[tuple[Measure, Analysis]]:
    if not find:
        return [pair for pair in pairs if pair[0].kind == "PRIMARY"]
    phrases = re.split(r"[,;|]| OR ", find)

    def matches(text: str) -> bool:
        return any(mentions(with_synonyms(text), phrase) for phrase in phrases)

    def wordiness(pair: tuple[Measure, Analysis]) -> float:
        return min(map(len, filter(matches, (pair[0].title, pair[1].description))), default=inf)

    found = [(o, a) for o, a in pairs if matches(f"{label(o.kind)} {o.title} {o.time_frame}")]
    # The outcome itself then comes before the composites that include it.
    return sorted(found, key=wordiness)


def _objection(analysis: Analysis, estimate: float) -> str:
    """Why the estimate does not belong on an axis where 1 means no difference, if it does not."""
    parameter = analysis.parameter
    if not analysis.is_ratio:
        return "not posted as a ratio"
    unlabelled = estimate >= _LOOKS_LIKE_A_PERCENTAGE and not _OF_EVENTS.search(parameter)
    if unlabelled or _OTHER_SCALE.search(parameter):
        return "that may be on a log or percent scale"
    return "" if _fits(estimate) else "with a ratio that a log axis cannot show"


def _fits(value: float) -> bool:
    return _DRAWABLE[0] <= value <= _DRAWABLE[1]


def _row(
    trial: Trial, outcome: Measure, analysis: Analysis, estimate: float, shares_title: bool
) -> Ratio:
    lower, upper, problem = _limits(analysis, estimate)
    tested = "inferiority" in analysis.hypothesis or "equivalence" in analysis.hypothesis
    test = f"{analysis.hypothesis.capitalize()} test: read against its margin" if tested else ""
    details = [
        f"Arms: {' | '.join(analysis.groups) or 'not given'}",
        f"Time frame: {outcome.time_frame}" if shares_title else "",
        # Only these two say that a row is a subgroup or one part of a composite, or which way up.
        analysis.description and f"Analysis: {analysis.description}",
        analysis.estimate_note and f"Note: {analysis.estimate_note}",
    ]
    return Ratio(
        trial=trial_name(trial),
        outcome=f"{label(outcome.kind) or 'Outcome'}: {outcome.title}",
        details=[clip(detail, 300) for detail in details if detail],
        figures=f"{analysis.parameter} {analysis.estimate} ({_interval(analysis)})",
        caution=sentences(test, problem),
        estimate=estimate,
        lower=lower,
        upper=upper,
    )


def _limits(analysis: Analysis, estimate: float) -> tuple[float | None, float | None, str]:
    """The limits that can be drawn, and what the reader must know about the rest."""
    lower, upper = posted_number(analysis.lower), posted_number(analysis.upper)
    if (lower is not None and lower > estimate) or (upper is not None and upper < estimate):
        return None, None, "The posted limits do not enclose the estimate, and are not drawn"
    if estimate in (lower, upper) and lower != upper:
        # Sponsors fill the open side of a one-sided interval this way. Drawn, it would exclude 1.
        lower, upper = (None if limit == estimate else limit for limit in (lower, upper))
        problem = "A limit equals the estimate, so it may be a placeholder and is not drawn"
    elif analysis.one_sided and lower is not None and upper is not None:
        problem = "Posted as one-sided, but with two limits"
    else:
        problem = ""
    drawn = [limit if limit is not None and _fits(limit) else None for limit in (lower, upper)]
    off_axis = "A limit is off the log axis, and is not drawn" if drawn != [lower, upper] else ""
    return drawn[0], drawn[1], sentences(problem, off_axis)


def _interval(analysis: Analysis) -> str:
    lower, upper = (
        limit if posted_number(limit) is not None else ""
        for limit in (analysis.lower, analysis.upper)
    )
    if not lower and not upper:
        return "no interval posted"
    level = f"{analysis.level}% CI" if analysis.level else "interval of unstated level"
    sided = f"one-sided {level}" if analysis.one_sided else level
    if lower and upper:
        return f"{sided} {lower} to {upper}"
    return f"{sided}, {'lower' if lower else 'upper'} limit {lower or upper} only"


def _without_ratios(nct_ids: list[str]) -> list[str]:
    if not nct_ids:
        return []
    which = ", ".join(nct_ids) if len(nct_ids) <= 3 else count_of(len(nct_ids), "trial")
    return [f"{which}, with no such ratio to draw"]


def _spoken(row: Ratio) -> str:
    """The outcome is whole: cut short, a composite or a subgroup reads as something else."""
    arms, *rest = row.details
    which = [clip(detail, 60) for detail in rest if not detail.startswith("Note")]
    about = ", ".join([row.trial.split()[0], row.outcome.rstrip("."), clip(arms, 140), *which])
    return f"{about}: {row.figures} {row.caution}".rstrip(" .")
