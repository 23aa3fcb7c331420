"""Diagnoses as facts, and those worth searching for."""

from collections import Counter

from clinagent import privacy
from clinagent.screening.fhir import codes, quantities
from clinagent.screening.fhir.allowed import Concept, Condition, Problem, Quantity
from clinagent.screening.fhir.chart import UNNAMED, Chart
from clinagent.screening.fhir.labels import REMOVED
from clinagent.screening.profile import PatientFact

CURRENT, PAST = "Current condition", "Past condition"
LIKELY_PAST = "Probably past, though still marked active"
SUSPECTED, REFUTED = "Suspected, not diagnosed", "Confirmed absent"
BACKGROUND = "Background, not a current diagnosis"
UNCONFIRMED = {"differential", "provisional", "unconfirmed"}
OVER = {"inactive", "remission", "resolved"}

_ORDER = [CURRENT, LIKELY_PAST, PAST, BACKGROUND, SUSPECTED, REFUTED]


def read(chart: Chart, treated: Counter[str]) -> tuple[list[PatientFact], list[str]]:
    """A fact for each condition, and the current ones' names with the most important first."""
    latest: dict[tuple[str, str, str], Condition] = {}
    for each in sorted(chart.entries(Condition, "Condition"), key=since):
        is_social = any("sdoh" in category.codes for category in each.category)
        if "entered-in-error" in each.states:
            continue
        if each.code is None:
            chart.left_out[UNNAMED] += 1
        elif is_social or codes.is_social(each.code):
            chart.left_out["on work, schooling or social life"] += 1
        else:
            sites = " ".join(map(codes.key, each.body_site))
            latest[_standing(each, each.code, chart), codes.key(each.code), sites] = each

    def importance(key: tuple[str, str, str]) -> tuple[int, bool, int, str]:
        return -_ORDER.index(key[0]), bool(latest[key].stage), treated[key[1]], since(latest[key])

    facts, searchable = [], []
    for key in chart.at_most(sorted(latest, key=importance, reverse=True), "conditions"):
        standing, condition = key[0], latest[key]
        if not (name := chart.labels.name_or_code(condition.code)):
            chart.left_out[UNNAMED] += 1
            continue
        text = "; ".join(filter(None, [f"{standing}: {name}", *_details(condition, chart)]))
        facts.append(PatientFact(text=text, kind="condition", date=chart.day(since(condition))))
        if standing == CURRENT and _may_be_searched(chart.labels.name(condition.code)):
            searchable.append(name)
    return facts, list(dict.fromkeys(searchable))


def since(problem: Problem) -> str:
    return _onset(problem) or problem.recorded_date or ""


def began(problem: Problem, chart: Chart) -> str:
    if onset := moment(chart, _onset(problem), problem.onset_age, problem.onset_string):
        return f"onset {onset}"
    return f"recorded {chart.day(problem.recorded_date)}" if problem.recorded_date else "undated"


def moment(chart: Chart, when: str | None, age: Quantity | None, words: str) -> str:
    """FHIR gives a time as a date, an age or free text."""
    aged = quantities.said(age, chart.labels)
    return chart.day(when) or (aged and f"at age {aged}") or chart.labels.free(words)


def _onset(problem: Problem) -> str | None:
    return problem.onset_date_time or (problem.onset_period and problem.onset_period.start) or None


def _ended(condition: Condition, chart: Chart) -> str:
    period = condition.abatement_period
    when = condition.abatement_date_time or (period and (period.end or period.start)) or None
    return moment(chart, when, condition.abatement_age, condition.abatement_string)


def _standing(condition: Condition, code: Concept, chart: Chart) -> str:
    states = condition.states
    if "refuted" in states:
        return REFUTED
    if states & UNCONFIRMED:
        return SUSPECTED
    if codes.is_background(code):
        return BACKGROUND
    if states & OVER or (not states & {"recurrence", "relapse"} and _ended(condition, chart)):
        return PAST
    return LIKELY_PAST if codes.is_brief(code) and chart.is_old(since(condition)) else CURRENT


def _details(condition: Condition, chart: Chart) -> list[str]:
    name = chart.labels.name
    stages = filter(None, (name(stage.summary) for stage in condition.stage[:3]))
    sites = ", ".join(filter(None, map(name, condition.body_site[:3])))
    ended = _ended(condition, chart)
    return [
        *(f"stage {stage.removeprefix('Stage ')}" for stage in stages),
        name(condition.severity).lower(),
        sites and f"site: {sites}",
        *sorted(condition.states & {"remission", "recurrence", "relapse"}),
        began(condition, chart),
        ended and f"ended {ended}",
    ]


def _may_be_searched(name: str) -> bool:
    """A name that held an identifier may hold another, and searches go to the registry."""
    return bool(name) and REMOVED not in name and not privacy.redact(name).kinds
