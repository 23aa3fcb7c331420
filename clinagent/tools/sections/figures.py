"""Posted figures in words, always beside the group they belong to."""

import re
from itertools import groupby

from clinagent.answer import Cell, Table
from clinagent.records.results import Analysis, Measure, Measurement
from clinagent.records.trial import Trial
from clinagent.tools.sections.tables import trial_table

WIDEST_TABLE = 4

_DISPERSIONS = {
    "standard deviation": "SD",
    "standard error": "SE",
    "inter-quartile range": "IQR",
    "inter quartile range": "IQR",
    "full range": "range",
    "geometric coefficient of variation": "geometric CV",
}


def value_text(measurement: Measurement, measure: Measure) -> str:
    """Such as "6.86 (95% CI 6.23 to 7.53)". For NA, the sponsor's reason and never our guess."""
    name = _DISPERSIONS.get(measure.dispersion.lower()) or re.sub(
        r"(?i)confidence interval", "CI", measure.dispersion
    )
    # Some records give both a spread and limits, and the dispersion's name is of only one.
    is_interval = bool(re.search("CI|IQR|range", name))
    spread_name, limits_name = ("", name) if is_interval else (name, "")
    details = []
    if measurement.spread:
        details.append(f"{spread_name or 'unnamed spread'} {measurement.spread}")
    if measurement.lower or measurement.upper:
        limits = f"{measurement.lower or 'not given'} to {measurement.upper or 'not given'}"
        details.append(f"{limits_name or 'unnamed limits'} {limits}")
    if measurement.analysed == 0:
        details.append("nobody analysed")
    if measurement.comment or measurement.value == "NA":
        details.append(f"sponsor's note: {measurement.comment or 'none given'}")
    value = {"NA": "NA, not available", "": "not reported"}.get(
        measurement.value, measurement.value
    )
    return f"{value} ({'; '.join(details)})" if details else value


def measure_lines(measure: Measure) -> list[str]:
    """A line for each group, or, where the measure has rows, a line for each row."""
    lines = []
    for row, values in groupby(measure.measurements, key=lambda value: value.row):
        cells = [f"{_group(m.group, m.analysed)}: {value_text(m, measure)}" for m in values]
        lines += [f"- {row} → {' | '.join(cells)}"] if row else [f"- {cell}" for cell in cells]
    measured = {value.group for value in measure.measurements}
    lines += [
        f"- {_group(group.title, measure.analysed.get(group.title))}: no value posted"
        for group in measure.groups
        if group.title not in measured
    ]
    if people := [f"{group}: {n:,}" for group, n in measure.participants.items() if n is not None]:
        lines.append(f"Participants analysed → {' | '.join(people)}")
    return lines


def unit_tag(measure: Measure) -> str:
    """Such as "[letters, mean; n counts eyes]"."""
    counted = (
        "" if measure.analysed_unit == "participants" else f"; n counts {measure.analysed_unit}"
    )
    return f"[{unit_text(measure)}{counted}]"


def unit_text(measure: Measure) -> str:
    statistic = "" if measure.statistic == "Number" else measure.statistic.lower()
    unit = "" if measure.unit.lower() in statistic.split() else measure.unit
    return ", ".join(filter(None, (unit, statistic)))


def effect_text(analysis: Analysis) -> str:
    """Such as "Hazard Ratio (HR) 0.79 (95.03% CI 0.69 to 0.90), p = 0.0003"."""
    details = [analysis.spread] if analysis.spread else []
    if analysis.lower or analysis.upper:
        level = f"{analysis.level}% CI" if analysis.level else "CI (level not given)"
        if analysis.lower and analysis.upper:
            limits = f"{analysis.lower} to {analysis.upper}"
        else:
            limits = (
                f"{'lower' if analysis.lower else 'upper'} limit {analysis.lower or analysis.upper}"
            )
        details.insert(0, f"{'one-sided ' if analysis.one_sided else ''}{level} {limits}")
    estimate = analysis.estimate and f"{analysis.parameter or 'Estimate'} {analysis.estimate}"
    effect = f"{estimate} ({'; '.join(details)})".strip() if details else estimate
    p_value = analysis.p_value and f"p {analysis.p_value}"
    return ", ".join(filter(None, (effect, p_value))) or "no estimate or p-value posted"


def measure_table(trial: Trial, measure: Measure, name: str) -> Table | None:
    values = measure.measurements
    if not values:
        return None
    unit = unit_text(measure) or "Value"
    analysed = (
        "Analysed"
        if measure.analysed_unit == "participants"
        else f"Analysed ({measure.analysed_unit})"
    )
    groups = {value.group: value.analysed for value in values}
    note = measure.time_frame and f"Time frame: {measure.time_frame.rstrip('.')}."
    rows: list[list[Cell]]
    if not any(value.row for value in values):
        columns = ["Arm", analysed, unit]
        rows = [[value.group, value.analysed, value_text(value, measure)] for value in values]
    elif len(groups) <= WIDEST_TABLE and _is_a_grid(measure, groups):
        columns = [unit, *(_group(title, count) for title, count in groups.items())]
        cells = {(value.row, value.group): value_text(value, measure) for value in values}
        names = dict.fromkeys(value.row for value in values)
        rows = [[row, *(cells.get((row, group)) for group in groups)] for row in names]
    else:
        columns = ["Measure", "Arm", analysed, unit]
        rows = [[m.row, m.group, m.analysed, value_text(m, measure)] for m in values]
    return trial_table(trial, name, measure.title, columns, rows, note)


def _is_a_grid(measure: Measure, analysed: dict[str, int | None]) -> bool:
    """Whether each group has one denominator, and one value at most in each row."""
    values = measure.measurements
    return (
        measure.analysed_unit == "participants"
        and all(value.analysed == analysed[value.group] for value in values)
        and len({(value.row, value.group) for value in values}) == len(values)
    )


def _group(title: str, analysed: int | None) -> str:
    return title if analysed is None else f"{title} (n={analysed:,})"
