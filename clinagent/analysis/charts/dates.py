"""The timeline: when trials start and end."""

from collections.abc import Sequence
from datetime import date

from clinagent.analysis.charts.wording import alt_text, sentences, trial_name
from clinagent.analysis.design import largest_first
from clinagent.answer.chart import Chart, Milestone, Span, Timeline
from clinagent.records.text import clip, count_of
from clinagent.records.trial import Trial, TrialDate

MAX_TRIALS = 10
_LARGEST = 5
_CHOICE = f"the {_LARGEST} largest, and then by latest phase and size"
MILESTONES = ("Start", "Primary completion", "Completion")
# A small phase 4 trial is no more awaited than a large phase 3 one.
_STAGES = {"PHASE1": 1, "PHASE2": 2, "PHASE3": 3, "PHASE4": 3}


def timeline(name: str, title: str, trials: Sequence[Trial], *, source: str) -> Chart | None:
    """In order of primary completion; None if no trial has dates."""
    dated = [trial for trial in trials if _dates(trial)]
    if not dated:
        return None
    shown = _by_readout(_foremost(dated))
    cut, undated = len(dated) > len(shown), len(trials) - len(dated)
    note = sentences(
        f"Shows {len(shown)} of {len(dated):,} trials: {_CHOICE}" if cut else "",
        f"Left out: {count_of(undated, 'trial')} with no dates" if undated else "",
        "In order of primary completion; results come later",
        "Estimated dates are the sponsor's plans, even when they have passed",
    )
    ahead = all(map(_is_yet_to_read_out, shown))
    when = _readout if ahead else _period
    items = [f"{clip(trial_name(trial), 36)}: {when(trial)}" for trial in shown]
    kind = "Timeline of primary completion" if ahead else "Timeline"
    return Chart(
        name=name,
        title=title,
        alt_text=alt_text(kind, title, items, note, source),
        plot=Timeline(rows=[_span(trial, ahead) for trial in shown], today=date.today()),
        note=note,
        credit=source,
        sources=[trial.id for trial in shown],
    )


def _by_readout(trials: Sequence[Trial]) -> list[Trial]:
    def day(trial: Trial) -> date:
        given = trial.primary_completion or trial.completion
        return given.first_day if given else date.max

    return sorted(trials, key=lambda trial: (day(trial), trial.id))


def _foremost(trials: Sequence[Trial]) -> list[Trial]:
    def stage(trial: Trial) -> int:
        return max((_STAGES.get(phase, 0) for phase in trial.phases), default=0)

    by_size = largest_first(trials)
    by_stage = sorted(by_size[_LARGEST:], key=stage, reverse=True)
    return [*by_size[:_LARGEST], *by_stage][:MAX_TRIALS]


def _is_yet_to_read_out(trial: Trial) -> bool:
    ends = trial.primary_completion
    return ends is not None and ends.first_day >= date.today().replace(day=1)


def _readout(trial: Trial) -> str:
    return str(trial.primary_completion or "not given")


def _dates(trial: Trial) -> dict[str, TrialDate]:
    days = (trial.start, trial.primary_completion, trial.completion)
    return {name: day for name, day in zip(MILESTONES, days, strict=True) if day}


def _period(trial: Trial) -> str:
    start = trial.start or "start not given"
    if trial.primary_completion and not trial.completion:
        return f"{start} to primary completion {trial.primary_completion}"
    return f"{start} to {trial.completion or 'end not given'}"


def _span(trial: Trial, only_its_readout: bool) -> Span:
    """Starts that lie years back would crowd the coming readouts into a corner."""
    size = f"n={trial.enrollment:,}" if trial.enrollment is not None else ""
    phase = trial.phase if trial.phases != ("NA",) else ""
    about = filter(None, [phase, size, trial.status_text, clip(trial.sponsor, 40)])
    details = [f"Primary completion {_readout(trial)}", " · ".join(about)]
    return Span(
        heading=trial_name(trial),
        details=details if only_its_readout else [*details, f"Runs {_period(trial)}"],
        milestones=[
            Milestone(name=name, day=day.first_day, basis=day.basis)
            for name, day in _dates(trial).items()
            if name == "Primary completion" or not only_its_readout
        ],
    )
