"""Breakdowns, enrolment statistics and charts of all that a search matched."""

from datetime import date

from clinagent import markup
from clinagent.analysis.loading import MOST_TRIALS
from clinagent.answer import Draft, Table
from clinagent.direct import wording
from clinagent.direct.ranges import Filters
from clinagent.direct.reading import ParsedSearch
from clinagent.direct.wording import UnclearError
from clinagent.tools import Research
from clinagent.tools.analyses.counts import MISSING
from clinagent.tools.analyses.sponsors import BY_PHASE
from clinagent.tools.result import ToolResult

LEADERS = 3
_BREAKDOWN_OF = {
    "statuses": "status",
    "phases": "phase",
    "sponsor_classes": "sponsor_class",
    "study_type": "study_type",
    "has_results": "has_results",
}


def settle(reading: ParsedSearch) -> None:
    """ "What share are recruiting" and "industry vs academic" ask for a breakdown, not a filter."""
    said = sorted(_BREAKDOWN_OF.keys() & reading.said_at.keys(), key=reading.said_at.__getitem__)
    if "share" in reading.wants and not reading.breakdowns:
        if not said or any(p.start > reading.said_at[said[-1]] for p in reading.phrases):
            raise UnclearError("I can give shares by status, phase, sponsor class or results.")
        del reading.filters[said[-1]]
        reading.breakdowns = [_BREAKDOWN_OF[said[-1]]]
    elif reading.is_contrast and not reading.breakdowns:
        several = [name for name in said if isinstance(reading.filters[name], list)]
        reading.breakdowns = [_BREAKDOWN_OF[n] for n in several if reading.filters[n][1:]]
    elif reading.is_contrast or ("enrollment" in reading.breakdowns and reading.breakdowns[1:]):
        raise UnclearError(
            "I can't work that out for several groups at once. Ask for each in turn."
        )


def is_wanted(reading: ParsedSearch) -> bool:
    return bool(reading.breakdowns or reading.chart or "split" in reading.wants)


def is_of_readouts(reading: ParsedSearch, total: int) -> bool:
    """Primary completions yet to come call for a timeline, since a list prints no dates."""
    is_ahead = reading.filters.get("primary_completion_from", "") >= f"{date.today():%Y-%m}"
    asks_more = reading.wants or reading.says_list or reading.limit or "sort" in reading.filters
    return is_ahead and total <= MOST_TRIALS and not (asks_more or is_wanted(reading))


def analysis(
    reading: ParsedSearch, found: ToolResult, read_as: str, last: Filters, research: Research
) -> Draft:
    """`last` holds the arguments of an analysis just before, which "chart it" refers to."""
    arguments: Filters = {"chart": reading.chart} if reading.chart else {}
    if not is_wanted(reading):
        arguments = {key: last[key] for key in ("breakdown", "chart") if key in last}
    elif reading.chart not in ("timeline", "forest"):
        usual = ["year"] if reading.chart == "trend" else ["phase", "status"]
        arguments["breakdown"] = reading.breakdowns or last.get("breakdown") or usual
    assert found.result_set
    name, total = found.result_set.name, found.result_set.total
    among = {"result_set": name} if name else {"nct_ids": found.retrieved}
    result = research.call("analyze_trials", arguments | among)
    if not result.ok:
        return wording.failed(result)
    if not result.tables and not result.charts and "breakdown" in arguments:
        return wording.declined("None of these trials has anything to count for that.", read_as)
    if not result.tables and not result.charts:
        lack = "the dates" if reading.chart == "timeline" else "a posted ratio with its interval"
        text = f"There is nothing to draw: none of these trials has {lack}."
        return wording.declined(text, read_as)
    lead = [wording.matching(total, "trial"), *_headlines(result, total)]
    is_split = any(table.name.startswith(BY_PHASE) for table in result.tables)
    if len(reading.breakdowns) > 1 and not is_split:
        lead.append("Each table covers all of them: one is not split by the other.")
    text = markup.paragraphs(" ".join(lead), read_as, wording.EXPORT * ("export" in reading.wants))
    names = [table.name for table in result.tables] + [chart.name for chart in result.charts]
    return Draft(text=text, attachments=names)


def _headlines(result: ToolResult, total: int) -> list[str]:
    statistics = [table for table in result.tables if table.columns[0] == "Statistic"]
    shares = [table for table in result.tables[:1] if table.columns[-1] == f"% of {total:,}"]
    return [*map(_enrolment, statistics)] or [*map(_leaders, shares)]


def _enrolment(table: Table) -> str:
    figure = {row[0]: row[1] for row in table.text_rows}
    return (
        f"The {figure['Trials']} that give an enrolment, actual or planned, have a median of "
        f"{figure['Median']}, a mean of {figure['Mean']} and a total of {figure['Participants']}."
    )


def _leaders(table: Table) -> str:
    rows = [
        row for row in table.text_rows if not row[0].startswith(("Any of ", "Before ", MISSING))
    ]
    rows.sort(key=lambda row: -int(row[1].replace(",", "")))
    if not rows:
        return ""
    listed = "; ".join(f"{name}: {count} ({share}%)" for name, count, share in rows[:LEADERS])
    rest = ", and the rest are in the table" * (len(table.rows) > LEADERS)
    return markup.escape(f"By {table.columns[0].lower()}, {listed}{rest}.")
