"""What a trial gives, under the names by which it is counted."""

from clinagent.records.names import classes, drugs
from clinagent.records.trial import Intervention, Trial

# An everolimus-eluting stent is a stent, and a dobutamine stress test is a test.
_NOT_DRUGS = frozenset(["BEHAVIORAL", "DEVICE", "DIAGNOSTIC_TEST", "RADIATION"])


def of(trial: Trial) -> list[str]:
    """Each once, and without the controls."""
    names = {name.casefold(): name for item in trial.interventions for name in merged(item)}
    return list(names.values())


def controls_of(trial: Trial) -> list[str]:
    """`drugs.PLACEBO`, `drugs.STANDARD_CARE`, both or neither."""
    parts = (part for item in trial.interventions for part in drugs.given_together(item.name))
    return sorted({kind for part in parts if (kind := drugs.control_kind(part))})


def merged(item: Intervention) -> list[str]:
    """Its ingredients, and as registered whatever else it holds. Nothing for a control."""
    if not item.name or drugs.is_control(item.name):
        return []
    if item.kind in _NOT_DRUGS:
        return [item.name]
    known, parts = drugs.ingredients(item.name), [part.strip() for part in item.name.split("+")]
    if not known and not any(map(drugs.is_control, parts)):
        return _by_other_means(item)
    # The unknown half of "ZT-01 + insulin lispro" is what the trial is about.
    unknown = [p for p in parts if p and not drugs.ingredients(p) and not drugs.is_control(p)]
    return [*map(_capitalised, known), *unknown]


def _by_other_means(item: Intervention) -> list[str]:
    if listed := classes.registered_as(item.name):
        return [f"{_capitalised(listed.name)} (drug not named)"]
    # Other names sometimes list co-medication, so they are believed only if they agree.
    meant = {found for name in item.other_names if (found := drugs.meant_by(name))}
    if len(meant) == 1 and item.kind in ("DRUG", "BIOLOGICAL"):
        return list(map(_capitalised, meant.pop()))
    return [item.name]


def _capitalised(name: str) -> str:
    first, *rest = name.split()
    # Vitamin D, and botulinum toxin type A.
    letters = (word.upper() if len(word) == 1 else word for word in rest)
    return " ".join([first[0].upper() + first[1:], *letters])
