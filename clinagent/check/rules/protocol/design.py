"""A trial's phase and design."""

import re
from collections.abc import Iterator

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.phrases import cue, ruling
from clinagent.check.rules.protocol.design_words import Trait, designs, phases
from clinagent.check.rules.protocol.stance import is_denied
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label, phases_in

_MASKINGS: dict[Trait, tuple[str, ...]] = {
    "blinded": ("SINGLE", "DOUBLE", "TRIPLE", "QUADRUPLE"),
    "single-blind": ("SINGLE",),
    "double-blind": ("DOUBLE", "TRIPLE", "QUADRUPLE"),
}
_MODELS: dict[Trait, str] = {
    "crossover": "CROSSOVER",
    "parallel": "PARALLEL",
    "factorial": "FACTORIAL",
}
_OPEN_LABEL = cue(r"open[ \-]label")
_INERT = cue(r"placebo|sham|vehicle|saline|dummy|sugar pill")


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    titles = f"{trial.title}. {trial.official_title}"
    for match, named in phases(clause.text):
        yield _phase(match, named, trial, titles)
    for match, trait, affirms in designs(clause.text):
        fact = _has(trait, trial)
        holds = None if fact is None else fact == affirms
        if not holds and any(titled[1:] == (trait, affirms) for titled in designs(titles)):
            # A title that contradicts the design fields leaves the matter open.
            holds = True if holds is None else None
        if holds is False and trait == "blinded" and _has_open_period(trial):
            holds = None
        yield ruling(match, holds, _described(trait, trial))


def _phase(match: re.Match[str], named: set[int], trial: Trial, titles: str) -> Judgement:
    recorded = {0} if "EARLY_PHASE1" in trial.phases else set(phases_in(trial.phase))
    holds: bool | None = recorded == named
    is_part = named < recorded or (recorded == {0} and named == {1})
    # Some records call their own periods "phase 1" and "phase 2".
    periods = {name for row in trial.flow for name in (row.period, *row.counts)}
    own = phases(". ".join([titles, *periods]))
    is_titled = any(named == titled for _, titled in own)
    if not holds and (is_part or is_titled or not trial.phases):
        holds = None
    elif is_denied(match):
        holds = not holds
    return ruling(match, holds, f"The record's phase is: {trial.phase or 'none given'}.")


def _has_open_period(trial: Trial) -> bool:
    texts = [*(row.period for row in trial.flow), *(arm.description for arm in trial.arms)]
    return any(map(_OPEN_LABEL.search, texts))


def _has(trait: Trait, trial: Trial) -> bool | None:
    """Whether the trial has the trait; None when the record does not say."""
    design, is_observational = trial.design, trial.study_type == "OBSERVATIONAL"
    if trait in _MASKINGS:
        return _is_masked(trait, trial)
    if trait in _MODELS:
        is_akin = (trait, design.model) == ("parallel", "FACTORIAL")
        return None if is_akin or design.model in ("", "OTHER") else design.model == _MODELS[trait]
    match trait:
        case "randomized" if (
            design.allocation or is_observational or design.model == "SINGLE_GROUP"
        ):
            return design.allocation == "RANDOMIZED"
        case "observational" if trial.study_type:
            return is_observational
        case "placebo-controlled":
            return _has_placebo(trial)
        case "single-arm":
            return _is_single_arm(trial)
        case "multicenter" if trial.site_count > 1:
            return True
    return None


def _is_masked(trait: Trait, trial: Trial) -> bool | None:
    design = trial.design
    if not design.masking:
        return False if trial.study_type == "OBSERVATIONAL" else None
    # A trial whose assessors alone are masked is often called open-label.
    if trait == "blinded" and design.masked == ("OUTCOMES_ASSESSOR",):
        return None
    return design.masking in _MASKINGS[trait]


def _has_placebo(trial: Trial) -> bool | None:
    names = [f"{arm.kind} {arm.title}" for arm in trial.arms]
    names += [item.name for item in trial.interventions]
    if any("placebo" in name.lower() for name in names):
        # A double-dummy trial gives placebos, and yet compares two drugs.
        kinds = {arm.kind for arm in trial.arms}
        is_titled = any(arm.title.lower().startswith("placebo") for arm in trial.arms)
        is_arm = is_titled or "PLACEBO_COMPARATOR" in kinds
        return True if is_arm or "ACTIVE_COMPARATOR" not in kinds else None
    notes = [*names, trial.summary, trial.official_title, *(arm.description for arm in trial.arms)]
    return None if not trial.arms or _INERT.search(" ".join(notes)) else False


def _is_single_arm(trial: Trial) -> bool | None:
    design = trial.design
    if len(trial.arms) == 1 or (not trial.arms and design.model == "SINGLE_GROUP"):
        return None if design.allocation == "RANDOMIZED" else True
    if design.allocation == "RANDOMIZED" or design.model in ("PARALLEL", "CROSSOVER", "FACTORIAL"):
        return False
    return None


def _described(trait: Trait, trial: Trial) -> str:
    if trait == "multicenter":
        return f"The record lists {trial.site_count} site(s)."
    if trait.endswith("controlled"):
        return f"The arms are: {'; '.join(arm.title for arm in trial.arms[:8]) or 'not listed'}."
    parts = [
        label(trial.study_type).lower(),
        str(trial.design),
        trial.arms and f"{len(trial.arms)} arm(s)",
    ]
    return f"The record's design is: {', '.join(part for part in parts if part) or 'not given'}."
