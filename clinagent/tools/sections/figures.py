"""A trial's posted figures as tables for a workbook, with each number in a cell of its own."""

import re
from collections.abc import Iterable, Sequence

from clinagent.answer import Cell, Table
from clinagent.facts.figures import unit_text
from clinagent.records.harms import Rate
from clinagent.records.results import Measure

_NUMBER = re.compile(r"[+-]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d{0,15})(?:\.\d+)?(?<=\d)")


def of_measure(shown: Table, measure: Measure) -> list[Table]:
    """Its values by arm, and then its analyses."""
    columns = ["Measure", "Arm", f"Analysed ({measure.analysed_unit})", "Value", "Unit"]
    columns += ["Dispersion", "Spread", "Lower limit", "Upper limit", "Sponsor's note"]
    values: list[list[Cell]] = [
        [
            *(m.row, m.group, m.analysed, _number(m.value), unit_text(measure), measure.dispersion),
            *(_number(m.spread), _number(m.lower), _number(m.upper), m.comment),
        ]
        for m in measure.measurements
    ]
    tables = [_like(shown, columns, values)]
    columns = ["Arms, in no set order", "Parameter", "Estimate", "Confidence level (%)", "Sides"]
    columns += ["Lower limit", "Upper limit", "p", "Method", "Description", "Sponsor's note"]
    if analyses := [
        [
            *("; ".join(a.groups), a.parameter, _number(a.estimate), _number(a.level)),
            "one-sided" if a.one_sided else "",
            *(_number(a.lower), _number(a.upper), _number(a.p_value.removeprefix("= "))),
            *(a.method, a.description, a.estimate_note),
        ]
        for a in measure.analyses
    ]:
        titled = shown.model_copy(update={"title": f"Analyses of {shown.title}"})
        tables.append(_like(titled, columns, analyses))
    return tables


def of_rates(
    shown: Table, headings: Sequence[str], rows: Iterable[tuple[str, Iterable[Rate]]]
) -> list[Table]:
    """`headings` are of the rows' names, and then of their rates. A missing count stays empty."""
    first, *rest = headings
    columns = [first, *(f"{name}: {part}" for name in rest for part in ("affected", "at risk"))]
    cells: list[list[Cell]] = [
        [name, *(count for rate in rates for count in (rate.affected, rate.at_risk))]
        for name, rates in rows
    ]
    return [_like(shown, columns, cells)]


def _like(shown: Table, columns: list[str], rows: list[list[Cell]]) -> Table:
    return shown.model_copy(update={"columns": columns, "rows": rows})


def _number(posted: str) -> Cell:
    """Anything else, such as "NA" or "< 0.001", stays as it was posted."""
    return float(posted.replace(",", "")) if _NUMBER.fullmatch(posted) else posted
