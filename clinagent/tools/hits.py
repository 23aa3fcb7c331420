"""A search's matches: ranked, listed, and explained when there are none."""

from collections.abc import Sequence

from clinagent.answer import Cell, Table
from clinagent.facts import Fact, counts
from clinagent.records.parts import Part
from clinagent.records.text import clip, count_of, some
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label
from clinagent.sources import SourceError
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import IDS_PER_REQUEST, PAGE_SIZE, Registry
from clinagent.sources.registry.coverage import coverage_of
from clinagent.sources.registry.relevance import WINDOW, is_about
from clinagent.tools import drug_terms
from clinagent.tools.result import ToolResult, failure
from clinagent.tools.sections import sites
from clinagent.tools.sections.focus import Focus
from clinagent.tools.tool import Context

PER_PAGE = 10
MOST_BLAMED = 8
# Up to this many matches leave room for their whole titles.
FEW = 5
WHOLE_TITLE = 400


def search(query: TrialQuery, page: int, context: Context) -> ToolResult:
    if page * PER_PAGE > PAGE_SIZE:
        return failure(f"Only {PAGE_SIZE:,} matches can be listed.", "Use analyze_trials.")
    start = (page - 1) * PER_PAGE
    parts = [Part.SITES] if query.place or query.near else []

    def progress(done: int, total: int) -> None:
        if len(query.nct_ids) > IDS_PER_REQUEST:
            context.report(f"Searched {done:,} of {total:,} trials")

    found = context.sources.registry.search(query, (start // WINDOW + 1) * WINDOW, parts, progress)
    result_set = context.result_set(query, found.total)
    shown = _ranked(found.records, query)[start : start + PER_PAGE]
    coverage = coverage_of(found, query, len(shown))
    if not found.total:
        reason = why_nothing(query, context.sources.registry)
        text = f"No trials match ({query}). {reason} {found.caveat}".strip()
        text = f"{text}\n{drug_terms.explained(query)}".strip()
        return ToolResult(
            text,
            f"No trials match. {reason}",
            coverage=[coverage],
            result_set=result_set,
            facts=counts.said(text),
        )
    total = f"{count_of(found.total, 'trial')} match{'es' * (found.total == 1)}"
    if not shown:
        return failure(f"{total}, so there is no page {page}.", "Ask for an earlier one.")
    table = trial_list(shown, query, f"list-{context.step}")
    listed = {trial.id: hit(trial, query, len(shown)) for trial in shown}
    lines = [
        f"{total} ({query}). Showing {start + 1}-{start + len(shown)} by {query.sort}, "
        f"as [table: {table.name}]. All are result set {result_set.name}, for analyze_trials.",
        found.caveat,
        drug_terms.explained(query),
        *listed.values(),
    ]
    if not all(is_about(trial, query) for trial in shown):
        lines.append("Indirect: the term is only mentioned, or was matched as a synonym.")
    return ToolResult(
        text="\n".join(filter(None, lines)),
        summary=f"{total}; read {len(shown)}.",
        retrieved=[trial.id for trial in shown],
        tables=[table],
        coverage=[coverage],
        result_set=result_set,
        facts=[
            Fact(nct_id, "registration", f"Listed by {query.sort}", f"No. {rank}: {line}")
            for rank, (nct_id, line) in enumerate(listed.items(), start + 1)
        ],
    )


def hit(trial: Trial, query: TrialQuery, among: int = PER_PAGE) -> str:
    """One line of a list of `among`, which share the room for titles."""
    is_by_readout = query.sort == "finishing_soonest" or query.primary_completion_from
    facts = [
        label(trial.status),
        trial.phase if trial.phases != ("NA",) else "",
        label(trial.study_type) if not trial.phases else "",
        f"n={trial.enrollment_text}".replace(" (actual)", "").replace("(estimated)", "planned"),
        clip(trial.sponsor, 36),
        trial.start and f"start {trial.start.text[:7]}",
        is_by_readout and f"primary completion {trial.primary_completion}",
        "has results" if trial.has_results else "",
        _site(trial, query, 70) or some((item.name for item in trial.interventions), 44),
        "" if is_about(trial, query) else "indirect",
    ]
    room = (112 if query.place or query.near else 132) * max(PER_PAGE / among, 1)
    title = clip(trial.full_title, WHOLE_TITLE if among <= FEW else int(room))
    return f"[{trial.id}] {title} | {' | '.join(str(fact) for fact in facts if fact)}"


def trial_list(trials: Sequence[Trial], query: TrialQuery, name: str) -> Table:
    by_site = bool(query.place or query.near)
    room = WHOLE_TITLE if len(trials) <= FEW else 160
    rows: list[list[Cell]] = [
        [
            trial.id,
            clip(trial.full_title, room) + ("" if is_about(trial, query) else " †"),
            label(trial.status),
            trial.phase.removeprefix("Phase ").replace("not applicable", "n/a"),
            trial.enrollment,
            _site(trial, query, 90) if by_site else clip(trial.sponsor, 40),
        ]
        for trial in trials
    ]
    last = "Site" if by_site else "Lead sponsor"
    is_mixed = not all(is_about(trial, query) for trial in trials)
    return Table(
        name=name,
        title="Trials",
        columns=["Trial", "Title", "Status", "Phase", "Enrolment", last],
        rows=rows,
        note="† Only mentions the term, or matched a synonym of it." if is_mixed else "",
        sources=[trial.id for trial in trials],
    )


def why_nothing(query: TrialQuery, registry: Registry) -> str:
    """Which filters are to blame, by counting without each."""
    if len(query.nct_ids) > IDS_PER_REQUEST:
        # Each count would take as many requests as the search did.
        return f"None of the {len(query.nct_ids):,} meets every filter; check the spellings."
    # Words are misspelt more often than anything else is wrong, and they come first.
    filters = list(query.filters.items())[:MOST_BLAMED]
    if len(filters) < 2:
        return "Check the spelling, or try a generic name, a broader term or PubMed."
    try:
        counts = {name: registry.count(query.without(*fields)) for name, fields in filters}
    except SourceError as error:
        return f"Which filter is to blame is not known: {error}"
    blamed = [f"Without “{name}”, {count:,} would." for name, count in counts.items() if count]
    tried = "filter" if len(filters) == len(query.filters) else f"of the first {len(filters)}"
    hint = f"Dropping any one {tried} does not help; check the spellings, or try PubMed."
    return " ".join(blamed) or hint


def _ranked(trials: list[Trial], query: TrialQuery) -> list[Trial]:
    if query.sort != "relevance":
        return trials
    order = sorted(enumerate(trials), key=lambda at: (at[0] // WINDOW, not is_about(at[1], query)))
    return [trial for _, trial in order]


def _site(trial: Trial, query: TrialQuery, limit: int) -> str:
    """The site that made the trial match."""
    if not query.place and not query.near:
        return ""
    found = sites.matching(trial, Focus(place=query.place, city=query.city))
    found = list(filter(query.site_test(), found)) or found
    if not found:
        return ""
    site = found[0]
    miles = f"{query.city.miles_to(site):.0f} miles" if query.city else ""
    details = ", ".join(filter(None, [label(site.status).lower(), miles]))
    where = f"{clip(site.city, 24)} ({details})" if details else clip(site.city, 24)
    return ", ".join(filter(None, [clip(site.facility, max(20, limit - len(where))), where]))
