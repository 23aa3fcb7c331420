"""Enrolment rates: their spread, the largest trials' own, and the trials left out."""

from collections import Counter

from clinagent.analysis.design import largest_first
from clinagent.analysis.design.rates import Rate, by_band, quartiles, rate_of
from clinagent.answer import Cell, Table
from clinagent.records.text import count_of
from clinagent.tools.analyses.design.showing import MOST_EXAMPLES, Scope, with_all_rows
from clinagent.tools.result import ToolResult

CRUDE = (
    "Enrolment rates are crude: the period, from start to primary completion, includes follow-up, "
    "and counts every listed site as open throughout."
)
_COLUMNS = ["Trial", "Enrolment", "Sites", "Months", "People a site a month", "Left out for"]


def add(result: ToolResult, scope: Scope) -> ToolResult:
    rates = [rate_of(trial) for trial in largest_first(scope.trials)]
    reasons = Counter(rate.left_out for rate in rates if rate.left_out)
    listed = ", ".join(f"{count:,} with {reason}" for reason, count in reasons.most_common())
    total = count_of(len(rates), "trial")
    left_out = f"Left out, of {total}: {listed}." if reasons else ""
    if not (bands := by_band(rates)):
        return scope.say(result, f"No enrolment rate can be worked out. {left_out}")
    rows: list[list[Cell]] = []
    lines, bars = [], []
    for band, values in bands.items():
        lower, median, upper = map(_rounded, quartiles(values))
        rows.append([band, len(values), median, f"{lower:g} to {upper:g}"])
        bars.append((f"{band} ({count_of(len(values), 'trial')})", median))
        lines.append(f"{bars[-1][0]}: median {median:g}, quartiles {lower:g} to {upper:g}")
    table = Table(
        name=scope.name("enrollment_rate"),
        title="People enrolled a site a month",
        columns=["Trial size", "Trials", "Median", "Quartiles"],
        rows=rows,
        note=f"{CRUDE} {left_out}".strip(),
    )
    table = with_all_rows(table, "Each trial's enrolment rate", _COLUMNS, map(_in_full, rates))
    largest = [rate for rate in rates if not rate.left_out][:MOST_EXAMPLES]
    lines += map(_in_words, largest)
    result = scope.offer(result, table, lines, [rate.trial for rate in largest], CRUDE)
    return scope.draw(result, table, bars, axis="Median")


def _rounded(rate: float) -> float:
    """Two figures are all that so crude a measure can bear."""
    return float(f"{rate:.2g}")


def _in_words(rate: Rate) -> str:
    nct_id, people, _, months, per_site_month, _ = _in_full(rate)
    figures = f"{people:,} people, {count_of(rate.trial.site_count, 'site')}, {months:g} months"
    return f"Among the largest, [{nct_id}]: {per_site_month:g} ({figures})"


def _in_full(rate: Rate) -> list[Cell]:
    trial = rate.trial
    months = rate.months and round(rate.months, 1)
    per_site_month = rate.per_site_month and _rounded(rate.per_site_month)
    return [trial.id, trial.enrollment, trial.site_count, months, per_site_month, rate.left_out]
