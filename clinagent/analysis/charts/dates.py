"""The timeline: when trials start and end."""

from collections.abc import Sequence
from datetime import date

from clinagent.analysis.charts.wording import alt_text, sentences, trial_name
from clinagent.answer.chart import Chart, Milestone, Span, Timeline
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial, TrialDate

MAX_TRIALS = 10
MILESTONES = ("Start", "Primary completion", "Completion")


def timeline(name: str, title: str, trials: Sequence[Trial], *, source: str) -> Chart | None:
    """The first trials that have dates, earliest first; None if none has."""
    dated = [trial for trial in trials if _dates(trial)]
    if not dated:
        return None
    shown = sorted(
        dated[:MAX_TRIALS], key=lambda trial: min(day.first_day for day in _dates(trial).values())
    )
    cut, undated = len(dated) > len(shown), len(trials) - len(dated)
    note = sentences(
        f"Shows the first {len(shown)} of {len(dated):,} trials with dates" if cut else "",
        f"Left out: {count_of(undated, 'trial')} with no dates" if undated else "",
        "Estimated dates are the sponsor's plans, even when they have passed",
    )
    items = [f"{clip(trial_name(trial), 36)}: {_period(trial)}" for trial in shown]
    return Chart(
        name=name,
        title=title,
        alt_text=alt_text("Timeline", title, items, note, source),
        plot=Timeline(rows=[_span(trial) for trial in shown], today=date.today()),
        note=note,
        credit=source,
        sources=[trial.id for trial in shown],
    )


def _dates(trial: Trial) -> dict[str, TrialDate]:
    days = (trial.start, trial.primary_completion, trial.completion)
    return {name: day for name, day in zip(MILESTONES, days, strict=True) if day}


def _period(trial: Trial) -> str:
    start = trial.start or "start not given"
    if trial.primary_completion and not trial.completion:
        return f"{start} to primary completion {trial.primary_completion}"
    return f"{start} to {trial.completion or 'end not given'}"


def _span(trial: Trial) -> Span:
    return Span(
        heading=trial_name(trial),
        details=[f"{trial.status_text} · {_period(trial)}"],
        milestones=[
            Milestone(name=name, day=day.first_day, basis=day.basis)
            for name, day in _dates(trial).items()
        ],
    )
