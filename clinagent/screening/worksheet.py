"""The words around a worksheet's tables."""

from collections import Counter
from collections.abc import Sequence

from clinagent import markup
from clinagent.answer import Table
from clinagent.records.text import count_of, first_few
from clinagent.screening import missing
from clinagent.screening.finding import Candidates
from clinagent.screening.judging import Judged
from clinagent.screening.request import Case
from clinagent.screening.tables import CAUTION
from clinagent.sources.query import TrialQuery

MOST_MISSING = 4
MOST_OTHERS = 15


def text(
    case: Case, query: TrialQuery, found: Candidates, judged: Sequence[Judged], tables: list[Table]
) -> str:
    """Markdown that names each table in its place."""
    lead = f"**{markup.escape(_title(case, query))}** {_tally(found, judged)}"
    listed = {each.trial.id for each in judged}
    others = first_few((t.id for t in found.trials if t.id not in listed), MOST_OTHERS)
    return markup.paragraphs(
        lead,
        _changes(case, judged),
        *(f"[table: {table.name}]" for table in tables),
        _missing(case, judged),
        others and f"Also found, and not read: {others}. Any can be screened by name.",
        CAUTION,
    )


def _title(case: Case, query: TrialQuery) -> str:
    place = f"near {query.city.name}" if query.city else query.place and f"in {query.place}"
    who = ", ".join(filter(None, [case.profile.person.lower(), place]))
    return f"Pre-screen: {who}." if who else "Pre-screen."


def _tally(found: Candidates, judged: Sequence[Judged]) -> str:
    counts = Counter(each.screening.verdict for each in judged)
    verdicts = [
        count_of(counts["candidate"], "candidate") if counts["candidate"] else "",
        f"{counts['ruled out']} ruled out" if counts["ruled out"] else "",
        f"{counts['not read']} for a person to check" if counts["not read"] else "",
    ]
    trials = f"{'' if found.is_all else 'At least '}{count_of(len(found.trials), 'trial')}"
    read = sum(each.was_read for each in judged)
    return f"{trials} found, {read or 'none'} read: {', '.join(filter(None, verdicts))}."


def _changes(case: Case, judged: Sequence[Judged]) -> str:
    """Since the worksheet that this one follows."""
    again = [each.screening for each in judged if each.trial.id in case.verdicts]
    changed = [
        f"[{each.trial}] is now {'a candidate' if each.verdict == 'candidate' else each.verdict}"
        for each in again
        if each.verdict != case.verdicts[each.trial]
    ]
    if not again:
        return ""
    settled = sum(
        any(c.verdict != "unknown" and set(c.evidence) & set(case.added) for c in each.criteria)
        for each in again
    )
    used = [f"what you added settles a criterion in {count_of(settled, 'trial')}"] * bool(settled)
    return f"Updated: {'; '.join([*used, *(changed or ['no trial changed its verdict'])])}."


def _missing(case: Case, judged: Sequence[Judged]) -> str:
    wanted = [
        f"{name} ({count_of(len(trials), 'trial')})"
        for name, trials in missing.facts(judged)[:MOST_MISSING]
    ]
    profile = case.profile
    lacking = [
        name
        for name, value in [
            ("age", profile.age),
            ("sex", profile.sex),
            ("city", profile.place or None),
        ]
        if value is None
    ]
    lines = [
        f"**Would settle the most:** {markup.escape(', '.join(wanted))}." if wanted else "",
        f"Not given, so not applied: {', '.join(lacking)}." if lacking else "",
    ]
    return " ".join(filter(None, lines))
