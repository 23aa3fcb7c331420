"""Telling the figures that report a result from those that only say which result is meant."""

from dataclasses import replace

from clinagent.check.rules.figure import Figure
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.index import ResultsIndex
from clinagent.check.rules.results.terms import Time, number_term, numbered_phrases
from clinagent.records.units import TIME_UNITS, unit_after

_DOSE_UNITS = ("mg", "mcg", "mg/kg", "IU")
_PER_VOLUME = ("/dL", "/dl", "/L", "/g", "/m")


def results_and_labels(
    figures: list[Figure], text: str, index: ResultsIndex
) -> tuple[list[Figure], list[Figure]]:
    """The labels are time points, thresholds, doses and the numbers in an arm's name."""
    names = [match.span() for match in index.arm_titles.finditer(text)]
    results, labels = [], []
    for written in figures:
        figure = _recast(written, text)
        is_term = index.has_term(number_term(figure.value))
        things = cues.THINGS.match(text, figure.end)
        is_of_things = things and not index.known(index.terms(things[1]))
        if (
            figure.role in ("time point", "age")
            or _is_a_dose(figure, text, index)
            or any(start <= figure.start < end for start, end in names)
            or _is_in_a_name(figure, text, index)
            or (figure.role == "ratio" and not figure.measure and is_term)
            or (figure.value < 10 and not figure.unit and is_of_things)
            or (_is_a_period(figure, text, index) and len(figures) > 1)
            or cues.IN_SO_MANY.match(text, figure.end)
            or cues.SO_MANY_IN.search(text, 0, figure.start)
            or (
                is_term
                and is_threshold(figure, text)
                and not cues.OF_PEOPLE.match(text, figure.end)
            )
        ):
            is_period = figure.role == "value" and figure.unit in TIME_UNITS and not is_term
            labels.append(replace(figure, role="time point") if is_period else figure)
        else:
            results.append(figure)
    # "No patient died" gives a figure too.
    results += [Figure(m[0], *m.span(), 0, 1, unit="people") for m in cues.NOBODY.finditer(text)]
    return sorted(results, key=lambda figure: figure.start), labels


def _is_a_dose(figure: Figure, text: str, index: ResultsIndex) -> bool:
    """As against a concentration, or an amount of a drug that the trial measured."""
    dose = next((m for m in cues.DOSE.finditer(text) if m.start() <= figure.start < m.end()), None)
    if figure.unit not in _DOSE_UNITS:
        return bool(dose) and not (dose and text.startswith(_PER_VOLUME, dose.end()))
    is_measured = any(t.unit == figure.unit.partition("/")[0] for t in index.topics)
    return not is_measured or figure.value in index.doses


def _is_a_period(figure: Figure, text: str, index: ResultsIndex) -> bool:
    """As in "rose by 8 points in 12 weeks", where something was measured at 12 weeks."""
    return bool(cues.WITHIN.search(text[: figure.start])) and (
        Time(figure.value, figure.unit) in index.times
    )


def _is_in_a_name(figure: Figure, text: str, index: ResultsIndex) -> bool:
    """Whether it is quoted from a topic's name, with the two words that follow it there."""
    phrases = numbered_phrases(" ".join(text[figure.start :].split()[:3]))
    quoted = (run for run in phrases & index.phrases if run[0] == figure.text)
    return figure.role == "value" and any(run[1:] != ("%", "of") for run in quoted)


def _recast(figure: Figure, text: str) -> Figure:
    """The figure in the part it plays among results, where that is not its usual one."""
    if figure.role == "age" and not figure.is_bounded and cues.OF_THE_SAMPLE.search(text):
        return replace(figure, role="value")
    name = text[: figure.start].lower().rpartition("ratio")[2]
    if figure.role == "ratio" and not figure.measure and "to baseline" in name:
        return replace(figure, role="value")
    if figure.role != "value":
        return figure
    is_since = cues.SINCE.match(text, unit_after(text, figure.end)[1])
    if figure.unit in TIME_UNITS and is_since and figure.step >= 1:
        return replace(figure, role="time point")
    return figure


def is_threshold(figure: Figure, text: str) -> bool:
    is_bounded = figure.is_bounded or cues.THRESHOLD_AFTER.match(text, figure.end)
    return figure.role == "value" and bool(is_bounded)
