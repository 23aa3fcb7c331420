"""Charts of figures that were already counted: by bucket, and by year."""

from collections import defaultdict
from datetime import date
from math import isfinite

from clinagent.analysis.charts.wording import alt_text, figure, sentences
from clinagent.answer import Bars, Chart, Trend
from clinagent.records.text import clip, count_of

MAX_BARS = 15
MAX_YEARS = 40
# Sponsors type years such as 2099 for "no end in sight".
MAX_YEARS_AHEAD = 10


def bar(
    name: str,
    title: str,
    buckets: list[tuple[str, float]],
    *,
    axis: str,
    source: str,
    note: str = "",
) -> Chart:
    """The buckets in the order given; only the largest, if there are too many."""
    known = [(label.strip() or "Not given", value) for label, value in buckets if isfinite(value)]
    by_size = sorted(range(len(known)), key=lambda index: -abs(known[index][1]))
    shown = [known[index] for index in sorted(by_size[:MAX_BARS])]
    cut, blank = len(known) > len(shown), len(buckets) - len(known)
    note = sentences(
        f"Shows the {len(shown)} largest of {len(known):,} groups" if cut else "",
        f"Left out: {count_of(blank, 'group')} with no value" if blank else "",
        note,
    )
    items = [f"{clip(label, 60)}: {figure(value)}" for label, value in shown]
    return Chart(
        name=name,
        title=title,
        alt_text=alt_text(f"Bar chart ({clip(axis, 40)})", title, items, note, source),
        plot=Bars(axis=axis, buckets=shown),
        note=note,
        credit=source,
    )


def trend(
    name: str,
    title: str,
    points: list[tuple[int, float]],
    *,
    axis: str,
    source: str,
    note: str = "",
) -> Chart:
    """A value for each year. A year that is missing between two others counts as zero."""
    now = date.today().year
    values: defaultdict[int, float] = defaultdict(float)
    for year, value in points:
        if isfinite(value):
            values[int(year)] += value
    last = max((year for year in values if year <= now + MAX_YEARS_AHEAD), default=now)
    kept = [year for year in values if last - MAX_YEARS < year <= last]
    years = range(min(kept), last + 1) if kept else range(0)
    outside = [f"{year} ({figure(values[year])})" for year in sorted(values) if year not in years]
    shown = [(year, values[year]) for year in years]
    if len(outside) > 4:
        outside = [f"{len(outside)} other years"]
    note = sentences(
        f"{now} is incomplete" if now in years else "",
        f"Years after {now} are planned" if years and last > now else "",
        f"Left out, beyond the axis: {', '.join(outside)}" if outside else "",
        note,
    )
    items = [f"{year}: {figure(value)}" for year, value in reversed(shown)]
    return Chart(
        name=name,
        title=title,
        alt_text=alt_text(f"Chart by year ({clip(axis, 40)})", title, items, note, source),
        plot=Trend(axis=axis, points=shown, current_year=now),
        note=note,
        credit=source,
    )
