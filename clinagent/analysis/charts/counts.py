"""Charts of figures that were already counted: by bucket, and by year."""

from collections.abc import Sequence
from datetime import date

from clinagent.analysis.charts.wording import alt_text, figure, sentences
from clinagent.answer.chart import Bars, Chart, Trend
from clinagent.records.text import clip

MAX_BARS = 15
MAX_YEARS = 40
# Sponsors type years such as 2099 for "no end in sight".
MAX_YEARS_AHEAD = 10

Buckets = Sequence[tuple[str, float]]


def bar(
    name: str, title: str, buckets: Buckets, *, axis: str, source: str, note: str = ""
) -> Chart:
    """The buckets in the order given; only the largest, if there are too many."""
    known = [(label.strip() or "Not given", value) for label, value in buckets]
    by_size = sorted(range(len(known)), key=lambda index: -abs(known[index][1]))
    shown = [known[index] for index in sorted(by_size[:MAX_BARS])]
    if len(known) > len(shown):
        note = f"Shows the {len(shown)} largest of {len(known):,} groups. {note}".strip()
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
    name: str, title: str, values: dict[int, float], *, axis: str, source: str, note: str = ""
) -> Chart:
    """A value for each year. A missing year stays a gap, since a missing median is not zero."""
    now = date.today().year
    last = max((year for year in values if year <= now + MAX_YEARS_AHEAD), default=now)
    years = range(last - MAX_YEARS + 1, last + 1)
    shown = [(year, values[year]) for year in years if year in values]
    outside = [f"{year} ({figure(values[year])})" for year in sorted(values) if year not in years]
    if len(outside) > 4:
        outside = [f"{len(outside)} other years"]
    note = sentences(
        f"{now} is incomplete" if now in values else "",
        f"Years after {now} are planned" if last > now else "",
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
