"""Lengths of time: between a trial's dates, and in its plan for treatment and outcomes."""

from collections.abc import Iterator

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.protocol.dates import END, START, milestones
from clinagent.check.rules.protocol.quantities import DAYS, are_equal
from clinagent.check.rules.protocol.reading import (
    after,
    before,
    figures_in,
    quoted,
    reports_findings,
    ruling,
    words,
)
from clinagent.records.synonyms import with_synonyms
from clinagent.records.trial import PlannedOutcome, Trial, TrialDate
from clinagent.records.words import stems

_HEDGE = (
    r"(?: (?:for|about|around|roughly|approximately|nearly|almost|just|over|under|more|less"
    r"|than|a|little|some|only|of|total|up|to))* $"
)
_RAN = words(
    r"\b(?:r[au]ns?|running|last(?:s|ed|ing)?|t(?:ook|akes?)|span(?:s|ned|ning)?|went on"
    rf"|duration(?: was| is|:)?){_HEDGE}"
)
_OF_TREATMENT = words(
    r"\b(?:treatment|therapy|dosing|follow-up|period|intervention|programme|program"
    r"|sessions?|course|recovery|recruitment|enrol+ment)\b"
)
_APART = words(r" (?:after|later|before|earlier|from|between|passed|elapsed|separated)\b")
_PLANNED_LENGTH = words(
    r"\b(?:for|over|at|after|through|to|within|by|every|time ?frame(?: is| was| of|:)?"
    rf"|follow-up(?: is| was| of|:)?){_HEDGE}"
)
_OBSERVED = words(r"\b(?:mean|median|average)\b[^;,]{0,50}$")
_OUTCOME = words(
    r"\b(?:(?P<primary>primary|main)|secondary) (?:\w+ )?(?:outcome|end ?-?point|measure)"
    r"|\b(?:measur|assess|evaluat)(?:e[ds]?|ing)\b"
)
_TREATING = words(
    r"\b(?:treat\w*|receiv\w+|given|t(?:ake[sn]?|ook)|dos\w+|administer\w*|infus\w+|daily"
    r"|weekly|every)\b"
)
_FOLLOWED = words(r"\bfollow(?:ed|s|-up| up)\b")
_ANY_OUTCOME = stems(
    "change from baseline number participants percentage time score total week month day year "
    "mean rate primary secondary outcome endpoint measure measured assessed is was"
)


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    for figure in clause.figures:
        if (
            figure.unit in DAYS
            and figure.role != "age"
            and not _OBSERVED.search(before(clause.text, figure))
        ):
            elapsed = _elapsed(figure, clause, trial)
            planned = (
                None
                if elapsed and elapsed.verdict == "supported"
                else _planned(figure, clause, trial)
            )
            if (
                planned
                and planned.verdict == "supported"
                and not (elapsed and milestones(clause.text))
            ):
                yield planned
            elif ruled := elapsed or planned:
                yield ruled


def _elapsed(figure: Figure, clause: Clause, trial: Trial) -> Judgement | None:
    text, lead = clause.text, before(clause.text, figure)
    fields = list(
        dict.fromkeys(milestone.fields[0] for _, milestone in milestones(text) if milestone.fields)
    )
    has_run = _RAN.search(lead) and not _OF_TREATMENT.search(lead[-45:])
    is_whole = {*fields} == {"start", "completion"} and not (
        clause.dates or _OF_TREATMENT.search(text)
    )
    is_gap = has_run or is_whole or _APART.match(after(text, figure))
    if has_run and len(fields) < 2:
        fields = [*START.fields, *(set(fields) & {"primary_completion"} or END.fields)]
    elif len(fields) != 2 or not is_gap:
        return None
    if DAYS[figure.unit] < 1:
        return None
    first, last = getattr(trial, fields[0]), getattr(trial, fields[1])
    if not (isinstance(first, TrialDate) and isinstance(last, TrialDate)):
        return None
    first, last = sorted((first, last), key=lambda day: day.first_day)
    days = (last.first_day - first.first_day).days
    # A date without its day may be a month out.
    doubt = 0 if first.text.count("-") == last.text.count("-") == 2 else 30
    lengths = [(days + shift) / DAYS[figure.unit] for shift in (0, -doubt, doubt)]
    holds: bool | None = any(map(figure.equals, lengths))
    if not holds and not figure.hedge and 0 < lengths[0] - figure.value < figure.step:
        holds = None
    return ruling(figure, holds, f"From {first} to {last} is {lengths[0]:.1f} {figure.unit}s.")


def _planned(figure: Figure, clause: Clause, trial: Trial) -> Judgement | None:
    text, lead = clause.text, before(clause.text, figure)
    is_length = (
        figure.role == "time point"
        or _PLANNED_LENGTH.search(lead)
        or _RAN.search(lead)
        or after(text, figure).startswith(" of ")
    )
    # Which result a time point picks out is for the posted results to say.
    has_values = any(
        other.unit == "%" or (other.step < 1 and not other.unit) for other in clause.figures
    )
    if not is_length or (trial.results and (reports_findings(clause) or has_values)):
        return None
    passages, is_complete = _passages(figure, clause, trial)
    times = [(passage, own) for passage in passages for own in _times(passage)]
    for passage, own in times:
        if are_equal(figure, own):
            return ruling(figure, True, f"The record says {quoted(passage, own)}.")
    if not times or not is_complete:
        return None
    # 24 weeks is often called six months.
    is_near = any(
        own.unit != figure.unit
        and abs(own.value * DAYS[own.unit] / DAYS[figure.unit] - figure.value) <= 0.1 * figure.value
        for _, own in times
    )
    return ruling(figure, None if is_near else False, f"The record says {quoted(*times[0])}.")


def _times(passage: str) -> Iterator[Figure]:
    return (own for own in figures_in(passage) if own.unit in DAYS and own.role != "age")


def _passages(figure: Figure, clause: Clause, trial: Trial) -> tuple[list[str], bool]:
    """Where the record would give this length of time, and whether its absence there tells."""
    lead = before(clause.text, figure)
    cue = _OUTCOME.search(clause.text)
    treating = [match.end() for match in _TREATING.finditer(lead)]
    if cue and not (treating and (cue.start() > figure.start or treating[-1] > len(lead) - 20)):
        kind = (
            "PRIMARY" if cue["primary"] else "SECONDARY" if cue[0].lower().startswith("sec") else ""
        )
        outcomes = _best_named(
            clause.text, [o for o in trial.planned_outcomes if kind in ("", o.kind)]
        )
        return [f"{outcome.title}: {outcome.time_frame}" for outcome in outcomes], True
    plan = [item.description for item in trial.arms] + [
        item.description for item in trial.interventions
    ]
    plan += [trial.title, trial.official_title, trial.summary]
    frames = [outcome.time_frame for outcome in trial.planned_outcomes]
    if treating and not _FOLLOWED.search(lead) and any(any(_times(text)) for text in plan):
        is_framed = any(are_equal(figure, own) for frame in frames for own in _times(frame))
        return plan, not is_framed
    return [*plan, *frames], bool(
        _FOLLOWED.search(clause.text) or after(clause.text, figure).startswith((" trial", " study"))
    )


def _best_named(text: str, outcomes: list[PlannedOutcome]) -> list[PlannedOutcome]:
    """The outcomes whose titles the text comes nearest to naming; all, if it names none."""
    said = stems(with_synonyms(text)) - _ANY_OUTCOME
    fits = [
        sum(not word.isdecimal() for word in said & stems(outcome.title)) for outcome in outcomes
    ]
    return [outcome for outcome, fit in zip(outcomes, fits, strict=True) if 2 * fit >= max(fits)]
