"""Posted figures in words, always beside the group they belong to."""

import re

from clinagent.records.results import Analysis, Measure, Measurement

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


def group_text(title: str, analysed: int | None) -> str:
    return title if analysed is None else f"{title} (n={analysed:,})"
