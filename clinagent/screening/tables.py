"""A worksheet's tables: the few that are shown, and the whole for a workbook."""

from collections.abc import Callable, Iterable, Sequence

from clinagent.answer import Cell, Criterion, Table
from clinagent.answer.screening import TrialVerdict
from clinagent.records.text import clip, count_of, some
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import OPEN, label
from clinagent.screening import gates, missing
from clinagent.screening.judging import Judged
from clinagent.screening.profile import Profile
from clinagent.sources.query import TrialQuery

MOST_ROWS = 10
LONGEST_TOPICS = 40
LONGEST_TITLE = 50
LONGEST_CRITERION = 140

CAUTION = "This is a pre-screen, not advice on treatment: the trial's site decides who may join."
PASSES, TO_CONFIRM, UNKNOWN = "Passes", "Presumed to fail, so confirm", "Unknown"
TO_CHECK, CRITERION, BECAUSE = "For a person to check", "Criterion", "Because"
SITE = "Nearest recruiting site"

_LAYOUTS: dict[TrialVerdict, tuple[str, list[str]]] = {
    "candidate": ("Candidates", [PASSES, TO_CONFIRM, UNKNOWN, SITE]),
    "not read": ("Not read", [TO_CHECK, SITE]),
    "ruled out": ("Ruled out", [CRITERION, BECAUSE]),
}


def shown(judged: Sequence[Judged], query: TrialQuery) -> list[Table]:
    """A table for each verdict that any trial has."""
    cells: dict[str, Callable[[Judged], str]] = {
        PASSES: _passes,
        TO_CONFIRM: lambda each: _topics(each.doubts),
        UNKNOWN: lambda each: _topics(each.unknown),
        TO_CHECK: _to_check,
        CRITERION: lambda each: _quoted(each.barred_by) if each.barred_by else "",
        BECAUSE: _because,
        SITE: lambda each: site(each.trial, query),
    }
    tables = []
    for verdict, (title, columns) in _LAYOUTS.items():
        if alike := [each for each in judged if each.screening.verdict == verdict]:
            first, rest = alike[:MOST_ROWS], len(alike) - MOST_ROWS
            used = [name for name in columns if name != TO_CONFIRM or any(map(cells[name], first))]
            table = Table(
                name=f"screening-{title.lower().replace(' ', '-')}",
                title=title,
                columns=["Trial", "Title", *used],
                rows=[
                    [each.trial.id, _name(each.trial), *(cells[name](each) for name in used)]
                    for each in first
                ],
                note=f"The workbook has {rest} more." if rest > 0 else "",
                sources=[each.trial.id for each in first],
            )
            tables.append(table)
    return tables


def in_full(
    profile: Profile, judged: Sequence[Judged], others: Sequence[Trial], query: TrialQuery
) -> list[Table]:
    trials: list[list[Cell]] = [
        [
            each.trial.id,
            each.trial.full_title,
            each.screening.verdict,
            each.barred_by.text if each.barred_by else each.problem,
            each.trial.status_text,
            site(each.trial, query),
        ]
        for each in judged
    ]
    trials += [[t.id, t.full_title, "found, not read", "", t.status_text, ""] for t in others]
    criteria: list[list[Cell]] = [
        [
            each.trial.id,
            c.kind,
            c.heading,
            c.text,
            f"{c.verdict} (presumed)" if c.presumed else c.verdict,
            "\n".join(c.evidence),
            c.reason,
        ]
        for each in judged
        for c in each.criteria
    ]
    sheets: list[tuple[str, list[str], list[list[Cell]]]] = [
        ("Trials", ["Trial", "Title", "Verdict", "Why", "Status", SITE], trials),
        (
            "Criteria",
            ["Trial", "Kind", "Heading", "Criterion", "Verdict", "Facts", "Why"],
            criteria,
        ),
        ("Patient", ["Fact"], [[line] for line in profile.lines]),
    ]
    if wanted := missing.facts(judged):
        rows: list[list[Cell]] = [[name, len(ids), ", ".join(ids)] for name, ids in wanted]
        sheets.append(("Missing", ["Fact", "Candidates that wait for it", "Trials"], rows))
    return [
        Table(
            name=f"screening-{title.lower()}", title=title, columns=columns, rows=rows, note=CAUTION
        )
        for title, columns, rows in sheets
    ]


def site(trial: Trial, query: TrialQuery) -> str:
    """Where to ask, and whom."""
    if trial.status not in OPEN:
        return f"None. {trial.status_text}"
    nearest, city = gates.nearest(trial, query), query.city
    if nearest is None:
        where = count_of(len(gates.open_sites(trial)), "site") if trial.sites else "None listed"
        status = trial.status
    else:
        # A site's position is that of its town, so no miles are given within one.
        miles = round(city.miles_to(nearest)) if city and nearest.position else 0
        town = nearest.city if city else nearest.place
        parts = [nearest.facility, town, count_of(miles, "mile") if miles else ""]
        where = ", ".join(dict.fromkeys(filter(None, parts)))
        status = nearest.status or trial.status
    where += "" if status == "RECRUITING" else f" ({label(status).lower()})"
    contacts = [*(nearest.contacts if nearest else ()), *trial.contacts]
    # Investigators are listed among the contacts, with no way to reach them.
    reachable = [each for each in contacts if "@" in each or any(map(str.isdigit, each))]
    return ". ".join([where, *(reachable or contacts)[:1]])


def _name(trial: Trial) -> str:
    return clip(trial.full_title, LONGEST_TITLE)


def _passes(judged: Judged) -> str:
    passed = [c for c in judged.criteria if c.verdict == "passes"]
    stated = [c for c in passed if not c.presumed]
    presumed = len(passed) - len(stated)
    return "; ".join(filter(None, [_topics(stated), f"{presumed} presumed" if presumed else ""]))


def _to_check(judged: Judged) -> str:
    flagged = [c for c in judged.unknown if c.evidence]
    flagged.sort(key=lambda c: c.kind != "exclusion")
    count = len(judged.criteria)
    words = "1 criterion" if count == 1 else f"{count} criteria"
    if not flagged:
        return words
    more = f" and {len(flagged) - 1} more" if flagged[1:] else ""
    return f"{words}. Flagged for {flagged[0].topic}: {_quoted(flagged[0])}{more}"


def _because(judged: Judged) -> str:
    bar = judged.barred_by
    assert bar
    return bar.reason or clip(" ".join(bar.evidence), LONGEST_CRITERION)


def _quoted(criterion: Criterion) -> str:
    if criterion.heading == gates.HEADING:
        return criterion.text
    lead = {"inclusion": "Requires", "exclusion": "Excludes", "unsorted": "States"}[criterion.kind]
    return f"{lead} “{clip(criterion.text, LONGEST_CRITERION)}”"


def _topics(criteria: Iterable[Criterion]) -> str:
    return some((c.topic or c.text for c in criteria), LONGEST_TOPICS)
