"""Internal: builders turn records into a chart's plain data, and `png` draws it."""

from clinagent.analysis.charts.counts import bar, trend
from clinagent.analysis.charts.dates import timeline
from clinagent.analysis.charts.ratios import forest
from clinagent.answer import Chart

__all__ = ["bar", "forest", "png", "timeline", "trend"]


def png(chart: Chart) -> bytes:
    """The picture. Safe to call from any thread."""
    # matplotlib is slow to load, and most answers have no chart.
    from clinagent.analysis.charts.drawing import draw

    return draw(chart)
