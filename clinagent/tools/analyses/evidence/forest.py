"""The forest plot of an evidence table: the same rows, in the same words."""

from clinagent.analysis.charts.wording import alt_text, sentences
from clinagent.analysis.evidence.gathering import Evidence, Row
from clinagent.analysis.pooling.effects import NAMES, Interval, Metric, is_ratio
from clinagent.answer.chart import Chart, Estimate, Estimates
from clinagent.records.text import count_of
from clinagent.tools.analyses.evidence import figures
from clinagent.tools.analyses.evidence.tables import MOST_ROWS

# With more rows, their outcomes and arms would make the plot too tall to read on a page.
MOST_DETAILED = 4


def chart(name: str, title: str, evidence: Evidence, cautions: list[str], source: str) -> Chart:
    rows, pool, metric = evidence.rows[:MOST_ROWS], evidence.pool, evidence.rows[0].metric
    unit = {"RD": ", percentage points", "MD": f", {rows[0].found.unit}"}.get(metric, "")
    plot = Estimates(
        axis=f"{NAMES[metric].capitalize()}{unit}, with 95% CI",
        is_ratio=is_ratio(metric),
        rows=[_row(row, evidence, len(rows) <= MOST_DETAILED) for row in rows],
        pooled=[
            Estimate(
                label=label,
                figures=figures.figure(model.interval, metric),
                interval=_drawn(model.interval, metric),
            )
            for label, model in (figures.models(pool) if pool else {}).items()
        ],
        prediction=_drawn(pool.prediction, metric) if pool else None,
    )
    unseen, left_out = len(evidence.rows) - len(rows), len(evidence.left_out)
    notes = [
        figures.heterogeneity(pool, metric) if pool else "Not pooled",
        figures.which_weights(evidence),
        *cautions,
        f"Not drawn: {count_of(unseen, 'more row')}" * bool(unseen),
        f"The table says why {count_of(left_out, 'trial')} had no row" * bool(left_out),
    ]
    spoken = [f"{each.label}: {each.figures}" for each in [*plot.pooled, *plot.rows]]
    return Chart(
        name=name,
        title=title,
        # The table beside it has the caveats.
        alt_text=alt_text("Forest plot", title, spoken, "", ""),
        plot=plot,
        note="\n".join(map(sentences, filter(None, notes))),
        credit=source,
        sources=[row.found.trial.id for row in rows],
    )


def _row(row: Row, evidence: Evidence, is_detailed: bool) -> Estimate:
    found, weights = row.found, evidence.weights(row)
    return Estimate(
        label=" ".join(filter(None, [found.trial.id, found.trial.acronym])),
        details=[found.option.name, figures.sides(found, 60)] if is_detailed else [],
        figures=figures.estimate(row),
        interval=_drawn(figures.interval_of(row), row.metric),
        weight=weights[1] if weights else None,
        weight_text=figures.weight(evidence, row),
    )


def _drawn(interval: Interval | None, metric: Metric) -> tuple[float, float, float] | None:
    if not interval:
        return None
    read = interval.as_read(metric)
    return read.estimate, read.lower, read.upper
