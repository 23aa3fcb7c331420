"""A search's answer: how many trials match, and a page of them."""

from dataclasses import replace

from clinagent import markup
from clinagent.answer import Draft, Table
from clinagent.direct import wording
from clinagent.direct.reading import ParsedSearch
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import STOPPED
from clinagent.sources.query import ResultSet, TrialQuery
from clinagent.sources.registry.order import in_order
from clinagent.tools import Research
from clinagent.tools.hits import PER_PAGE, trial_list
from clinagent.tools.lookup import LISTED_PER_PAGE, MOST_READ
from clinagent.tools.result import ToolResult

_ORDERS = {
    "largest": "largest",
    "smallest": "smallest",
    "newest": "latest to start",
    "oldest": "earliest to start",
    "updated": "most recently updated",
    "finishing_soonest": "next to reach primary completion",
}


def search(query: TrialQuery, research: Research, page: int = 1) -> ToolResult:
    arguments = query.model_dump(mode="json", exclude_defaults=True, exclude={"expansions"})
    if query.nct_ids:
        # Given by id, trials would be read and not searched among.
        sets = (s for s in research.known.result_sets if not s.query.without("nct_ids").filters)
        if among := next((s for s in sets if s.query.nct_ids == query.nct_ids), None):
            arguments = {"result_set": among.name} | arguments
            del arguments["nct_ids"]
    if not arguments:
        arguments["sort"] = "newest"
    found = research.call("search_trials", arguments | ({"page": page} if page > 1 else {}))
    was_read = found.ok and not found.coverage[0].filters
    return (
        _as_list(found, query, research) if was_read and len(query.nct_ids) <= MOST_READ else found
    )


def _as_list(found: ToolResult, query: TrialQuery, research: Research) -> ToolResult:
    """The tool reads a few given trials in full, and neither filters nor sorts them."""
    registry = research.sources.registry
    if query.without("nct_ids").filters:
        trials = registry.search(query, MOST_READ).records
    else:
        trials = in_order(registry.lookup(query.nct_ids).records, query.sort)
    table = trial_list(trials, query, "given")
    research.tables.append(table)
    return replace(
        found,
        summary=found.summary if trials else "None of those trials matches.",
        retrieved=table.sources,
        tables=[table],
        result_set=ResultSet(name="", query=query, total=len(trials)),
    )


def page_size(query: TrialQuery) -> int:
    is_plain_list = query.nct_ids and query == TrialQuery(nct_ids=query.nct_ids)
    return LISTED_PER_PAGE if is_plain_list else PER_PAGE


def listing(
    found: ToolResult, reading: ParsedSearch, read_as: str, research: Research, page: int = 1
) -> Draft:
    assert found.result_set
    query, total = found.result_set.query, found.result_set.total
    is_one = reading.is_singular and query.sort != "relevance" and "count" not in reading.wants
    shown = found.retrieved[: reading.limit or (1 if is_one else None)]
    known = research.sources.registry.known(shown)
    trials = [known[nct_id] for nct_id in shown if nct_id in known]
    lead = [wording.matching(total, "trial")]
    if page == 1 and trials and query.sort in _ORDERS:
        lead.append(f"The {_ORDERS[query.sort]} is {_top(trials[0], query)}.")
    if shown == found.retrieved:
        lead.append(wording.showing(total, (page - 1) * page_size(query), len(shown)))
    else:
        lead.append(f"Showing {len(shown)} of {total:,}; say “list them” for the others.")
    tables = [shortened(table, len(shown), research).name for table in found.tables]
    counts, reasons = " ".join(filter(None, lead)), _reasons(trials) * _are_stopped(query)
    return wording.found(
        reading.wants, tables, counts, reasons, read_as + _small_print(query, trials)
    )


def unlisted(reading: ParsedSearch, query: TrialQuery) -> list[str]:
    """What is asked of each trial that a list does not show. It does show why trials stopped."""
    shown = ("why", "reason") if _are_stopped(query) else ()
    return [said for said in reading.details if not said.lower().startswith(shown)]


def _are_stopped(query: TrialQuery) -> bool:
    return bool(query.statuses) and set(query.statuses) <= set(STOPPED)


def shortened(table: Table, rows: int, research: Research) -> Table:
    if len(table.rows) <= rows:
        return table
    kept = {"rows": table.rows[:rows], "sources": table.sources[:rows]}
    research.tables.append(table.model_copy(update={"name": f"{table.name}-top", **kept}))
    return research.tables[-1]


def _top(trial: Trial, query: TrialQuery) -> str:
    facts = {
        "updated": f"last updated {trial.last_updated and trial.last_updated.text}",
        "finishing_soonest": f"primary completion {trial.primary_completion}",
        **dict.fromkeys(["newest", "oldest"], f"start {trial.start or 'not given'}"),
    }
    fact = facts.get(query.sort, f"enrolment {trial.enrollment_text}")
    return f"{wording.cited(trial)}, {fact}"


def _reasons(trials: list[Trial]) -> str:
    return "\n".join(
        f"- [{trial.id}] "
        + (f"stopped: “{markup.escape(clip(why, 160))}”" if why else "gives no reason for stopping")
        for trial in trials
        for why in [trial.why_stopped]
    )


def _small_print(query: TrialQuery, trials: list[Trial]) -> str:
    is_mixed = any(not set(trial.phases) <= set(query.phases) for trial in trials)
    notes = {
        " A trial of two phases counts under either.": query.phases and is_mixed,
        " The class is the lead sponsor's, and not every funder's.": query.sponsor_classes,
        " Universities and hospitals are under “other”.": query.sponsor_classes == ["OTHER"],
    }
    return "".join(note for note, applies in notes.items() if applies)
