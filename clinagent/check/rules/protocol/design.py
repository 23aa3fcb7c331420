"""A trial's phase and design."""

from collections.abc import Iterator

from clinagent.check.rules import wording
from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.protocol.reading import ruling, words
from clinagent.check.rules.wording import DesignClaim, PhaseClaim, Trait
from clinagent.records.trial import Trial
from clinagent.records.vocabulary import label

_MASKINGS: dict[Trait, tuple[str, ...]] = {
    "blinded": ("SINGLE", "DOUBLE", "TRIPLE", "QUADRUPLE"),
    "single-blind": ("SINGLE",),
    "double-blind": ("DOUBLE", "TRIPLE", "QUADRUPLE"),
    "triple-blind": ("TRIPLE",),
    "quadruple-blind": ("QUADRUPLE",),
}
_MODELS: dict[Trait, str] = {
    "crossover": "CROSSOVER",
    "parallel": "PARALLEL",
    "factorial": "FACTORIAL",
    "cohort": "COHORT",
    "case-control": "CASE_CONTROL",
}
_PERSPECTIVES: dict[Trait, str] = {
    "prospective": "PROSPECTIVE",
    "retrospective": "RETROSPECTIVE",
    "cross-sectional": "CROSS_SECTIONAL",
}
_DUMMIES: dict[Trait, str] = {"placebo-controlled": "placebo", "sham-controlled": "sham"}
_INERT = words(r"placebo|sham|vehicle|saline|dummy|sugar pill")
_AGAINST_PLACEBO = words(
    r"\b(?:versus|vs\.?|against|compar\w+ (?:[\w\-]+ ){0,4}(?:with|to)) (?:a |matching )?placebo\b"
)


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    titles = f"{trial.title}. {trial.official_title}"
    for phase in wording.phases(clause.text):
        yield _phase(phase, trial, titles)
    for claim in wording.designs(clause.text):
        fact = _has(claim.trait, trial)
        holds = None if fact is None else fact == claim.holds
        if not holds and _title_agrees(claim, titles):
            # A title that contradicts the design fields leaves the matter open.
            holds = True if holds is None else None
        yield ruling(claim, holds, _described(claim.trait, trial))
    for match in _AGAINST_PLACEBO.finditer(clause.text):
        is_denied = wording.is_denied(clause.text, match.start())
        if _has("placebo-controlled", trial) is False and not is_denied:
            yield ruling(match, False, _described("placebo-controlled", trial))


def _phase(claim: PhaseClaim, trial: Trial, titles: str) -> Judgement:
    recorded = {
        "0" if code == "EARLY_PHASE1" else code[-1] for code in trial.phases if code != "NA"
    }
    holds: bool | None = bool(recorded) and (
        recorded <= claim.phases if claim.loose else recorded == claim.phases
    )
    is_part = claim.phases < recorded or (recorded == {"0"} and claim.phases == {"1"})
    # Some records call their own periods "phase 1" and "phase 2".
    rows = trial.results.flow if trial.results else ()
    periods = {name for row in rows for name in (row.period, *row.counts)}
    own = wording.phases(". ".join([titles, *periods]))
    is_titled = any(claim.phases == titled.phases for titled in own)
    is_unstated = not recorded and (
        claim.loose or (trial.study_type == "INTERVENTIONAL" and not trial.phases)
    )
    if not holds and (
        is_part or is_titled or is_unstated or (claim.loose and claim.phases & recorded)
    ):
        holds = None
    elif claim.denied:
        holds = not holds
    return ruling(claim, holds, f"The record's phase is: {trial.phase or 'none given'}.")


def _title_agrees(claim: DesignClaim, titles: str) -> bool:
    return any(
        (claim.trait, claim.holds) == (own.trait, own.holds) for own in wording.designs(titles)
    )


def _has(trait: Trait, trial: Trial) -> bool | None:
    """Whether the trial has the trait; None when the record does not say."""
    design, is_observational = trial.design, trial.study_type == "OBSERVATIONAL"
    if trait in _MASKINGS:
        return _is_masked(trait, trial)
    if trait in _DUMMIES:
        return _has_dummy(_DUMMIES[trait], trial)
    if trait in _MODELS:
        is_akin = (trait, design.model) in (("parallel", "FACTORIAL"), ("cohort", "CASE_ONLY"))
        is_open = design.model in ("", "OTHER") or (
            trait == "cohort" and design.allocation != "RANDOMIZED" and not is_observational
        )
        return None if is_akin or is_open else design.model == _MODELS[trait]
    if trait in _PERSPECTIVES:
        perspective = (
            "PROSPECTIVE" if trial.study_type == "INTERVENTIONAL" else design.time_perspective
        )
        return None if perspective in ("", "OTHER") else perspective == _PERSPECTIVES[trait]
    match trait:
        case "randomized" if (
            design.allocation or is_observational or design.model == "SINGLE_GROUP"
        ):
            return design.allocation == "RANDOMIZED"
        case "observational" if trial.study_type:
            return is_observational
        case "assessor-blind" if design.masked or design.masking == "NONE":
            return "OUTCOMES_ASSESSOR" in design.masked
        case "single-arm":
            return _is_single_arm(trial)
        case "active-controlled" if len(trial.arms) > 1:
            kinds = [arm.kind for arm in trial.arms]
            if "PLACEBO_COMPARATOR" not in kinds:
                return "ACTIVE_COMPARATOR" in kinds or None
            return None if len(kinds) > 2 else False
        case "multicenter" if trial.site_count:
            return trial.site_count > 1
        case "multinational" if trial.countries:
            return len(trial.countries) > 1
    return None


def _is_masked(trait: Trait, trial: Trial) -> bool | None:
    design = trial.design
    if not design.masking:
        return False if trial.study_type == "OBSERVATIONAL" else None
    # A trial whose assessors alone are masked is often called open-label.
    if trait == "blinded" and design.masked == ("OUTCOMES_ASSESSOR",):
        return None
    return design.masking in _MASKINGS[trait]


def _has_dummy(dummy: str, trial: Trial) -> bool | None:
    names = [f"{arm.kind} {arm.title}" for arm in trial.arms] + [
        i.name for i in trial.interventions
    ]
    if any(dummy in name.lower() for name in names):
        # A double-dummy trial gives placebos, and yet compares two drugs.
        kinds = {arm.kind for arm in trial.arms}
        is_arm = any(
            arm.title.lower().startswith(dummy) or dummy in arm.kind.lower() for arm in trial.arms
        )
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
    if trait in ("multicenter", "multinational"):
        return (
            f"The record lists {trial.site_count} site"
            f"(s), in: {', '.join(trial.countries[:8]) or 'no country'}."
        )
    if trait.endswith("controlled"):
        return f"The arms are: {'; '.join(arm.title for arm in trial.arms[:8]) or 'not listed'}."
    parts = [
        label(trial.study_type).lower(),
        str(trial.design),
        trial.arms and f"{len(trial.arms)} arm(s)",
    ]
    return f"The record's design is: {', '.join(part for part in parts if part) or 'not given'}."
