"""An evidence table: a few columns for the screen, and every number for a workbook."""

from dataclasses import asdict

from clinagent.analysis.evidence.comparison import Comparison
from clinagent.analysis.evidence.design import design_of
from clinagent.analysis.evidence.gathering import Evidence, Row
from clinagent.analysis.evidence.wording import shortened
from clinagent.analysis.pooling.absolute import number_needed, risk_difference
from clinagent.analysis.pooling.effects import NAMES, Interval, Metric, is_ratio
from clinagent.analysis.pooling.methods import Pool
from clinagent.answer import Cell, Table
from clinagent.records.numbers import posted_number
from clinagent.records.text import clip, count_of
from clinagent.tools.analyses.evidence import caveats, figures

MOST_ROWS = 20
# Longer wordings are cut in their cell, and given whole below the table.
LONGEST_TITLE, LONGEST_TIME_FRAME = 70, 40

_HOW_TO_READ = (
    "For metafor: ai, n1i, ci and n2i are events_treated, n_treated, events_control and n_control. "
    "yi and sei are the estimate and its standard error, as logarithms for a ratio; RevMan takes "
    "them as generic inverse variance. Intervals are 95%, and treated against control. "
    "Risk differences are proportions."
)
_COUNTS = ("events_treated", "n_treated", "events_control", "n_control")
_MEANS = ("mean_treated", "sd_treated", "mean_control", "sd_control")
_INTERVAL = ("estimate", "lower", "upper")


def table(name: str, title: str, evidence: Evidence, cautions: list[str]) -> Table:
    if not evidence.rows:
        whole = _left_out(name, evidence)
        shown = {"title": f"{title}: no trial gave a row", "rows": whole.rows[:MOST_ROWS]}
        note = "\n".join([*cautions, *_first(len(whole.rows))])
        sources = whole.sources[:MOST_ROWS]
        return whole.model_copy(
            update={**shown, "note": note, "sources": sources, "in_full": [whole]}
        )
    rows, pool = evidence.rows[:MOST_ROWS], evidence.pool
    cells = [_on_screen(row, evidence) for row in rows]
    notes = [*cautions, *_first(len(evidence.rows))]
    in_full = [_whole(name, title, evidence, cautions), _left_out(f"{name}-left-out", evidence)]
    if pool:
        cells += _pooled_rows(evidence, pool)
        notes[:0] = figures.heterogeneity(pool, rows[0].metric), figures.which_weights(evidence)
        in_full.append(_pooled(f"{name}-pooled", pool, rows[0].metric))
    notes += _listed("Outcomes in full", [_cut_wording(row.found) for row in rows])
    left_out = f"Left out, {count_of(len(evidence.left_out), 'trial')}"
    notes += _listed(left_out, caveats.left_out(evidence))
    columns = [column for column in cells[0] if any(row.get(column) for row in cells)]
    return Table(
        name=name,
        title=title,
        columns=columns,
        rows=[[row.get(column) or None for column in columns] for row in cells],
        note="\n".join(filter(None, notes)),
        sources=[row.found.trial.id for row in rows],
        in_full=in_full,
    )


def _first(rows: int) -> list[str]:
    return [f"The first {MOST_ROWS} of {rows:,} rows; a workbook has all."] * (rows > MOST_ROWS)


def _listed(heading: str, items: list[str]) -> list[str]:
    bullets = [f"• {item}" for item in items if item]
    return [f"{heading}:", *bullets] if bullets else []


def _outcome(found: Comparison) -> str:
    option, time_frame = found.option, _time_frame(found)
    when = time_frame if len(time_frame) <= LONGEST_TIME_FRAME else "time frame below"
    # A row's name, such as "Week 12", is what tells it from the outcome's other rows.
    parts = [shortened(option.title.rstrip("."), LONGEST_TITLE), clip(option.row, LONGEST_TITLE)]
    return f"{': '.join(filter(None, [found.trial.acronym, *parts]))} ({when})"


def _cut_wording(found: Comparison) -> str:
    """The whole of it, if its cell has less."""
    whole = f"{found.option.name.rstrip('.')} ({_time_frame(found)})"
    return "" if whole in _outcome(found) else f"{found.trial.id}: {whole}"


def _time_frame(found: Comparison) -> str:
    return " ".join(found.option.time_frame.split()).rstrip(".") or "time frame not given"


def _on_screen(row: Row, evidence: Evidence) -> dict[str, str]:
    found, unit = row.found, clip(figures.unit(row.found), 60)
    return {
        "Trial": found.trial.id,
        "Outcome": _outcome(found),
        "Treated vs control": figures.sides(found, 60) + f" ({unit})" * bool(unit),
        "Estimate (95% CI)": "; ".join(
            filter(None, [figures.estimate(row), figures.as_posted(row)])
        ),
        "Weight": figures.weight(evidence, row),
        "Absolute effect": "" if evidence.pool else figures.absolute(found),
        "Design": str(design_of(found)),
    }


def _pooled_rows(evidence: Evidence, pool: Pool) -> list[dict[str, str]]:
    rows = evidence.estimated
    treated, control = (sum(row.found.sizes[side] for row in rows) for side in (0, 1))
    return [
        {
            "Trial": "Pooled",
            "Outcome": name,
            "Treated vs control": f"{len(rows)} trials: {treated:,} vs {control:,} people",
            "Estimate (95% CI)": figures.figure(model.interval, rows[0].metric),
        }
        for name, model in figures.models(pool).items()
    ]


def _whole(name: str, title: str, evidence: Evidence, cautions: list[str]) -> Table:
    rows = [_in_full(row, evidence) for row in evidence.rows]
    columns = [column for column in rows[0] if any(row[column] is not None for row in rows)]
    return Table(
        name=name,
        title=title,
        columns=columns,
        rows=[[_rounded(row[column]) for column in columns] for row in rows],
        note=" ".join([_HOW_TO_READ, *cautions]),
        sources=[row.found.trial.id for row in evidence.rows],
    )


def _in_full(row: Row, evidence: Evidence) -> dict[str, Cell]:
    found, option, design = row.found, row.found.option, design_of(row.found)
    counts, interval = found.counts, figures.interval_of(row)
    means = [value for arm in found.means or () for value in (arm.mean, arm.sd)]
    difference = risk_difference(counts) if counts else None
    weights, own = evidence.weights(row) or (None, None), figures.unconverted(row)
    remarks = [
        figures.as_posted(row),
        "counts from percentages" * figures.is_from_percentages(found),
    ]
    return {
        "trial": found.trial.id,
        "acronym": found.trial.acronym or None,
        "outcome": option.name,
        "treated": " + ".join(found.arms.treated),
        "control": " + ".join(found.arms.control),
        **dict.fromkeys([*_COUNTS, *_MEANS]),
        **(asdict(counts) if counts else {}),
        **dict(zip(("n_treated", "n_control"), found.sizes, strict=True)),
        **dict(zip(_MEANS, means, strict=False)),
        "measure": row.metric,
        **_numbers(interval, row.metric),
        **{name: posted_number(getattr(own, name)) for name in _INTERVAL if own},
        "yi": row.effect.estimate if row.effect else None,
        "sei": row.effect.error if row.effect else None,
        "vi": row.effect.variance if row.effect else None,
        "weight_common_percent": weights[0],
        "weight_random_percent": weights[1],
        **{f"risk_difference_{key}": value for key, value in _numbers(difference, "RD").items()},
        "number_needed": number_needed(difference.estimate)
        if difference and difference.estimate
        else None,
        "absolute_effect": figures.absolute(found) or None,
        "time_frame": option.time_frame,
        "unit": option.outcome.unit if option.outcome else "Participants",
        "allocation": design.allocation,
        "masking": design.masking,
        "stopped_early": "yes" if design.is_stopped_early else "no",
        "not_analysed_percent": design.not_analysed,
        "as_posted": figures.sides(found),
        "remarks": "; ".join(filter(None, remarks)) or None,
    }


def _numbers(interval: Interval | None, metric: Metric) -> dict[str, Cell]:
    if not interval:
        return dict.fromkeys(_INTERVAL)
    return asdict(interval.as_read(metric) if is_ratio(metric) else interval)


def _left_out(name: str, evidence: Evidence) -> Table:
    left_out = sorted(evidence.left_out, key=lambda each: not each.trial.has_results)
    return Table(
        name=name,
        title="Trials left out",
        columns=["Trial", "Why it is left out"],
        rows=[[each.trial.id, each.reason] for each in left_out],
        sources=[each.trial.id for each in left_out],
    )


def _pooled(name: str, pool: Pool, metric: Metric) -> Table:
    rows: list[list[Cell]] = [
        [label, *_numbers(model.interval, metric).values(), model.interval.estimate, model.error]
        for label, model in figures.models(pool).items()
    ]
    if pool.prediction:
        rows.append(
            ["Prediction interval", *_numbers(pool.prediction, metric).values(), None, None]
        )
    spread = {"tau²": pool.tau2, "Q": pool.q, "I², per cent": pool.i2}
    rows += [[label, value, None, None, None, None] for label, value in spread.items()]
    columns = ["statistic", *_INTERVAL, "yi", "sei"]
    cells = [list(map(_rounded, row)) for row in rows]
    return Table(name=name, title=f"Pooled {NAMES[metric]}", columns=columns, rows=cells)


def _rounded(cell: Cell) -> Cell:
    return float(f"{cell:.6g}") if isinstance(cell, float) else cell
