"""How each kind of chart looks. Labels sit above their marks, since a phone has no room beside."""

from calendar import month_abbr
from collections.abc import Callable
from datetime import date
from itertools import pairwise
from math import ceil, floor, log10, sqrt
from threading import Lock
from typing import Any

from matplotlib.ticker import MaxNLocator

from clinagent.analysis.charts.canvas import (
    ALERT,
    BLUE,
    FAINT,
    GREY,
    INK,
    LEFT,
    RIGHT,
    Canvas,
    width_of,
)
from clinagent.analysis.charts.dates import MILESTONES
from clinagent.analysis.charts.wording import figure
from clinagent.answer import long_date
from clinagent.answer.chart import Bars, Chart, Estimate, Estimates, Forest, Timeline, Trend

Scale = Callable[[float], float]

SLIGHT_WEIGHT = 5

# matplotlib shares its fonts and caches between figures.
_ONE_AT_A_TIME = Lock()
_YEAR_STYLES: dict[str, dict[str, Any]] = {
    "Full year": {"facecolor": BLUE, "linewidth": 0},
    "Incomplete": {"facecolor": "white", "edgecolor": ALERT, "hatch": "//////"},
    "Planned": {"facecolor": "white", "edgecolor": GREY},
}
# Sized so that a completion shows around a primary completion on the same day.
_SHAPES = dict(zip(MILESTONES, [("o", 9), ("D", 6), ("s", 12)], strict=True))
_FILLS = {"actual": BLUE, "estimated": "white", "": "#B0B0B0"}


def draw(chart: Chart) -> bytes:
    with _ONE_AT_A_TIME:
        canvas = Canvas()
        canvas.write(chart.title, 16, lines=4, bold=True)
        canvas.y += 6
        match chart.plot:
            case Bars(buckets=[]) | Trend(points=[]):
                canvas.write("Nothing to show.", 13)
            case Bars():
                _bars(canvas, chart.plot)
            case Trend():
                _trend(canvas, chart.plot)
            case Timeline():
                _timeline(canvas, chart.plot)
            case Forest():
                _forest(canvas, chart.plot)
            case Estimates():
                _estimates(canvas, chart.plot)
        canvas.y += 10
        for line in chart.note.splitlines():
            canvas.write(line, 11, lines=14)
        canvas.y += 4
        canvas.write(chart.credit and f"Source: {chart.credit}", 11, lines=8, colour=GREY)
        return canvas.png()


def _bars(canvas: Canvas, plot: Bars) -> None:
    canvas.write(plot.axis, colour=GREY)
    values = [0, *(value for _, value in plot.buckets)]
    room = 13 * max(width_of(figure(value), bold=True) for value in values) + 6
    x = _scale(min(values), max(values), LEFT, RIGHT - room)
    for name, value in plot.buckets:
        canvas.y += 6
        canvas.write(name, 13)
        canvas.box(x(0), canvas.y + 1, x(value) - x(0), 13, facecolor=BLUE, linewidth=0)
        canvas.label(x(max(value, 0)) + 5, canvas.y + 7.5, figure(value), 13, bold=True)
        canvas.y += 15


def _trend(canvas: Canvas, plot: Trend) -> None:
    canvas.write(plot.axis, colour=GREY)
    values = [value for _, value in plot.points]
    locator = MaxNLocator(5, steps=[1, 2, 5, 10], integer=all(v == int(v) for v in values))
    ticks = list(locator.tick_values(min(0, *values), max(0, *values) or 1))
    left = LEFT + 12 * max(width_of(figure(tick)) for tick in ticks) + 6
    bottom = canvas.y + 220
    y = _scale(ticks[0], ticks[-1], bottom, canvas.y + 20)
    for tick in ticks:
        canvas.line([left, RIGHT], [y(tick)] * 2, FAINT if tick else GREY, linewidth=0.8)
        canvas.label(left - 5, y(tick), figure(tick), align="right", colour=GREY)
    first, last = plot.points[0][0], plot.points[-1][0]
    slot = (RIGHT - left) / (last - first + 1)
    all_fit = slot > 11 * max(width_of(figure(value)) for value in values) + 2
    step = next(step for step in (1, 2, 5, 10) if step * slot >= 36)
    stages = []
    for index, (year, value) in enumerate(plot.points):
        middle = left + slot * (year - first + 0.5)
        ahead = year - plot.current_year
        stages.append("Planned" if ahead > 0 else "Full year" if ahead else "Incomplete")
        style = _YEAR_STYLES[stages[-1]]
        canvas.box(middle - slot * 0.38, y(0), slot * 0.76, y(value) - y(0), **style)
        if all_fit or index == values.index(max(values)):
            canvas.label(middle, y(max(value, 0)) - 8, figure(value), 11, align="center")
    for year in range(first, last + 1):
        if year % step == 0:
            middle = left + slot * (year - first + 0.5)
            canvas.line([middle] * 2, [bottom, bottom + 4], GREY, linewidth=0.8)
            canvas.label(min(middle, RIGHT - 4), bottom + 13, str(year), align="center")
    canvas.y = bottom + 24
    if set(stages) != {"Full year"}:
        for index, stage in enumerate(dict.fromkeys(stages)):
            canvas.box(LEFT + index * 115, canvas.y + 6, 12, 12, **_YEAR_STYLES[stage])
            canvas.label(LEFT + index * 115 + 17, canvas.y + 12, stage)
        canvas.y += 20


def _timeline(canvas: Canvas, plot: Timeline) -> None:
    months = [_in_months(milestone.day) for row in plot.rows for milestone in row.milestones]
    first, last = floor(min(months)), floor(max(months)) + 1
    x = _scale(first, last, LEFT + 28, RIGHT - 28)
    ticks = {x(month): text for month, text in date_ticks(first, last).items()}
    now = _in_months(plot.today)
    today = x(now) if first <= now < last else None
    _timeline_key(canvas, plot, today is not None)
    _axis(canvas, ticks)
    for row in plot.rows:
        canvas.y += 6
        canvas.write(row.heading, lines=1, bold=True)
        for detail in row.details:
            canvas.write(detail, 11, lines=3, colour=GREY)
        y = _track(canvas, ticks)
        if today is not None:
            canvas.line([today] * 2, [y - 11, y + 11], ALERT, linewidth=2)
        for before, after in pairwise(row.milestones):
            planned = "estimated" in (before.basis, after.basis)
            ends = [x(_in_months(before.day)), x(_in_months(after.day))]
            canvas.line(ends, [y, y], BLUE, linewidth=2.5, linestyle=":" if planned else "-")
        for milestone in reversed(row.milestones):
            _milestone(canvas, x(_in_months(milestone.day)), y, milestone.name, milestone.basis)
    _axis(canvas, ticks)


def _timeline_key(canvas: Canvas, plot: Timeline, has_today: bool) -> None:
    drawn = {milestone.name for row in plot.rows for milestone in row.milestones}
    x = float(LEFT)
    for name in filter(drawn.__contains__, MILESTONES):
        _milestone(canvas, x + 6, canvas.y + 8, name, "actual")
        canvas.label(x + 17, canvas.y + 8, name)
        x += 12 * width_of(name) + 42
    canvas.y += 20
    unstated = any(not milestone.basis for row in plot.rows for milestone in row.milestones)
    grey = " Grey: not stated." if unstated else ""
    canvas.write(f"Filled: actual. Hollow: estimated.{grey}")
    if has_today:
        canvas.write(f"Upright line: today, {long_date(plot.today)}", colour=ALERT)
    canvas.y += 6


def _milestone(canvas: Canvas, x: float, y: float, name: str, basis: str) -> None:
    marker, size = _SHAPES[name]
    fill = _FILLS.get(basis, _FILLS[""])
    edge = BLUE if basis == "estimated" else INK
    canvas.line([x], [y], edge, marker=marker, markersize=size, markerfacecolor=fill)


def _forest(canvas: Canvas, plot: Forest) -> None:
    values = [value for row in plot.rows for value in (row.estimate, row.lower, row.upper) if value]
    marks = _ratio_ticks(max(abs(log10(value)) for value in values))
    x = _scale(log10(marks[0]), log10(marks[-1]), LEFT + 20, RIGHT - 20)
    ticks = {x(log10(mark)): f"{mark:g}" for mark in marks}
    canvas.write("Ratio and interval, log scale. 1 = no difference.", colour=GREY)
    _axis(canvas, ticks)
    trial = outcome = ""
    for row in plot.rows:
        canvas.y += 8 if row.trial == trial else 14
        if row.trial != trial:
            canvas.write(row.trial, 13, lines=1, bold=True)
        if (row.trial, row.outcome) != (trial, outcome):
            canvas.write(row.outcome, lines=8)
        trial, outcome = row.trial, row.outcome
        for detail in row.details:
            canvas.write(detail, 11, lines=5 if detail.startswith("Arms") else 2, colour=GREY)
        canvas.write(row.figures, lines=3, bold=True, colour=BLUE)
        canvas.write(row.caution, 11, lines=4, colour=ALERT)
        y, point = _track(canvas, ticks), x(log10(row.estimate))
        canvas.line([x(0)] * 2, [y - 11, y + 11], INK, linewidth=1.5)
        for limit, edge, arrow in ((row.lower, LEFT + 6, "<"), (row.upper, RIGHT - 6, ">")):
            if limit:
                canvas.line([point, x(log10(limit))], [y, y], BLUE, linewidth=2)
                canvas.line([x(log10(limit))] * 2, [y - 5, y + 5], BLUE, linewidth=2)
            elif row.lower or row.upper:
                # A bare side would read as a very tight limit.
                canvas.line([point, edge], [y, y], BLUE, linestyle=":", marker=arrow, markevery=[1])
        canvas.line([point], [y], BLUE, marker="s", markersize=8)
    _axis(canvas, ticks)


def _estimates(canvas: Canvas, plot: Estimates) -> None:
    x, ticks = _estimate_axis(plot)
    none = x(1 if plot.is_ratio else 0)
    canvas.write(plot.axis + ", log scale" * plot.is_ratio, colour=GREY)
    canvas.label(none - 6, canvas.y + 10, "← Lower if treated", 11, align="right", colour=GREY)
    canvas.label(none + 6, canvas.y + 10, "Higher if treated →", 11, colour=GREY)
    canvas.y += 18
    _axis(canvas, ticks)
    for row in [*plot.rows, *plot.pooled]:
        canvas.y += 8
        if row in plot.pooled[:1]:
            canvas.line([LEFT, RIGHT], [canvas.y] * 2, INK, linewidth=1)
            canvas.y += 8
        _estimate_words(canvas, row)
        if not row.interval:
            continue
        y, (point, lower, upper) = _track(canvas, ticks), map(x, row.interval)
        canvas.line([none] * 2, [y - 11, y + 11], INK, linewidth=1.5)
        if row in plot.pooled:
            canvas.shape([(lower, y), (point, y - 8), (upper, y), (point, y + 8)], INK)
        else:
            side = 8 if row.weight is None else max(4, 2 * sqrt(row.weight))
            ends = max(lower, min(ticks)), min(upper, max(ticks))
            canvas.line(list(ends), [y, y], BLUE, linewidth=2)
            canvas.line([point], [y], BLUE, marker="s", markersize=side)
            for end, limit, arrow in zip(ends, (lower, upper), "<>", strict=True):
                if end != limit:
                    canvas.line([end], [y], BLUE, marker=arrow, markersize=6)
    if plot.prediction:
        canvas.y += 8
        canvas.write("Prediction interval for a new trial", 13, bold=True)
        y = _track(canvas, ticks)
        canvas.line([none] * 2, [y - 11, y + 11], INK, linewidth=1.5)
        canvas.line(list(map(x, plot.prediction[1:])), [y, y], ALERT, linewidth=4)
    _axis(canvas, ticks)


def _estimate_words(canvas: Canvas, row: Estimate) -> None:
    canvas.write(row.label, 13, lines=1, bold=True)
    for detail in row.details:
        canvas.write(detail, 11, lines=5, colour=GREY)
    if row.weight_text:
        canvas.label(RIGHT, canvas.y + 8, f"Weight {row.weight_text}", 11, align="right")
    canvas.write(row.figures, bold=True, colour=BLUE)


def _estimate_axis(plot: Estimates) -> tuple[Scale, dict[float, str]]:
    """With no effect in the middle. A slight trial's limits would squeeze the diamond to a line."""
    values = list(plot.prediction or ())
    for row in [*plot.rows, *plot.pooled]:
        is_slight = row.weight is not None and row.weight < SLIGHT_WEIGHT
        values += (row.interval or ())[: 1 if is_slight else 3]
    place: Scale = log10 if plot.is_ratio else float
    reach = max(abs(place(value)) for value in values)
    locator = MaxNLocator(6, steps=[1, 2, 5, 10], symmetric=True)
    marks = _ratio_ticks(reach) if plot.is_ratio else list(locator.tick_values(-reach, reach))
    x = _scale(place(marks[0]), place(marks[-1]), LEFT + 20, RIGHT - 20)
    return lambda value: x(place(value)), {x(place(mark)): f"{mark:g}" for mark in marks}


def _ratio_ticks(reach: float) -> list[float]:
    """Round ratios, the same distance either side of 1, out to at least 10 ** reach."""
    for above in ([1.25, 2], [2, 4], [2, 5, 10], [5, 20]):
        if log10(above[-1]) >= reach:
            break
    else:
        power = ceil(reach / 2)
        above = [10**power, 100**power]
    return [*(1 / mark for mark in reversed(above)), 1, *above]


def _track(canvas: Canvas, ticks: dict[float, str]) -> float:
    """A strip of the shared axis for one row. Gives the height of its middle."""
    top = canvas.y + 2
    canvas.line([LEFT, RIGHT], [top + 11] * 2, "#F3F3F3", linewidth=22)
    for x in ticks:
        canvas.line([x, x], [top, top + 22], "#C4C4C4", linewidth=0.8)
    canvas.y = top + 24
    return top + 11


def _axis(canvas: Canvas, ticks: dict[float, str]) -> None:
    for x, text in ticks.items():
        canvas.label(x, canvas.y + 9, text, align="center")
    canvas.y += 18


def _scale(low: float, high: float, start: float, end: float) -> Scale:
    return lambda value: start + (value - low) / (high - low or 1) * (end - start)


def _in_months(day: date) -> float:
    return day.year * 12 + day.month - 1 + (day.day - 1) / 31


def date_ticks(first: int, last: int) -> dict[int, str]:
    """Labels for round months in a short span, and for round years in a long one."""
    span = last - first
    if step := next((n for n in (1, 2, 3, 6) if span <= 4 * n), None):
        months = (month for month in range(first, last + 1) if month % step == 0)
        return {month: f"{month_abbr[month % 12 + 1]} {month // 12}" for month in months}
    step = next(12 * n for n in (1, 2, 5, 10, 20, 50, 2000) if span <= 8 * 12 * n)
    return {month: str(month // 12) for month in range(first, last + 1) if month % step == 0}
