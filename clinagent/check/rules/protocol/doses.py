"""Each dose against the drug that it is given for, and how often."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.protocol.quantities import are_comparable, are_equal
from clinagent.check.rules.protocol.reading import (
    after,
    before,
    figures_in,
    first_matches,
    quoted,
    reports_findings,
    ruling,
    words,
)
from clinagent.records.trial import Trial
from clinagent.records.words import tokens

_UNITS = ("mg", "mcg", "g", "mg/kg", "IU")
_CONCENTRATION = words(r" ?(?:/|per )(?:d?l|ml|g|mmol|cm\w*|m\^?2\.7)\b")
_AN_OUTCOME = words(
    r"\b(?:by|lost|gained|difference|change|mean|median|was|were|vs\.?|versus)(?: of)? [-−]?$"
)
_DOSING = words(
    r"\b(?:dos(?:e|es|ed|ing|age)|daily|weekly|receiv\w+|given|t(?:ake|ook|aking)|arm|group"
    r"|tablets?)\b"
)
_NOT_A_NAME = frozenset(
    tokens(
        "placebo dose doses tablet tablets capsule capsules injection infusion oral matching "
        "matched high low group plus with daily weekly once twice drug treatment therapy "
        "standard care solution release extended intravenous subcutaneous active control "
        "combination acid sodium hydrochloride"
    )
)
_FREQUENCIES = [
    (words(rf"\b(?:{pattern})\b"), name)
    for name, pattern in (
        (
            "twice daily",
            r"(?:twice|two times|2 times)[ \-](?:a |per |each )?(?:daily|day)|b\.?i\.?d"
            r"|every 12 hours",
        ),
        ("three times daily", r"(?:three|3) times (?:a |per )?(?:daily|day)|t\.?i\.?d"),
        ("twice weekly", r"twice[ \-](?:a |per )?week(?:ly)?"),
        ("once daily", r"once[ \-](?:a |per |each )?(?:daily|day)|q\.?d|(?-i:OD)"),
        ("daily", r"daily|(?:a|per|every|each) day"),
        ("weekly", r"weekly|(?:a|per|every|each) week|qw"),
        ("monthly", r"monthly|(?:a|per|every|each) month"),
    )
]
_JOINS = words(r"[,;]|\b(?:and|or|plus|with|versus|vs|against|than)\b|\+")


@dataclass(frozen=True)
class _Dose:
    figure: Figure
    passage: str
    drugs: frozenset[str]


def judge(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    text = clause.text
    yield from _strengths(clause, trial)
    claimed = [figure for figure in clause.figures if _is_dose(figure, text)]
    if not claimed:
        return
    names = _drug_names(trial)
    recorded = list(_doses(trial, names))
    for figure in claimed:
        drugs = _drugs_beside(figure, text, names)
        is_adjacent = names.keys() & {
            *tokens(before(text, figure))[-2:],
            *tokens(after(text, figure))[:2],
        }
        may_be_outcome = reports_findings(clause) and (
            not is_adjacent or _AN_OUTCOME.search(before(text, figure))
        )
        if (
            not drugs
            and reports_findings(clause)
            and not _DOSING.search(before(text, figure)[-20:] + after(text, figure)[:20])
        ):
            continue
        rivals = [
            dose
            for dose in recorded
            if are_comparable(figure, dose.figure)
            and (not drugs or not dose.drugs or drugs & dose.drugs)
        ]
        if same := [dose for dose in rivals if are_equal(figure, dose.figure)]:
            yield ruling(
                figure,
                _is_as_often(figure, text, same),
                f"The record says {quoted(same[0].passage, same[0].figure)}.",
            )
        elif rivals and not may_be_outcome and (drugs or _DOSING.search(text)):
            is_daily_total = "daily" in _frequencies(after(text, figure)[:16]) and any(
                figure.value in (2 * dose.figure.value, 3 * dose.figure.value)
                and _frequencies(dose.passage) & {"twice daily", "three times daily"}
                for dose in rivals
            )
            given = ", ".join(
                list(dict.fromkeys(f"{dose.figure.text} {dose.figure.unit}" for dose in rivals))[:8]
            )
            of = f" of {min(drugs)}" if drugs else ""
            yield ruling(
                figure, None if is_daily_total else False, f"The record's doses{of} are: {given}."
            )


def _strengths(clause: Clause, trial: Trial) -> Iterator[Judgement]:
    """The 2% of "testosterone solution 2%", which is part of a product's name."""
    for figure in (figure for figure in clause.figures if figure.unit == "%"):
        beside = {*tokens(clause.text[: figure.start])[-1:]}
        beside |= {*tokens(after(clause.text, figure))[:1]}
        for name in (*(i.name for i in trial.interventions), *(arm.title for arm in trial.arms)):
            is_named = beside & set(tokens(name)) - {"of", "and", "with", "in"}
            if is_named and any(
                are_equal(figure, own) for own in figures_in(name) if own.unit == "%"
            ):
                yield ruling(figure, True, f'The record says "{name}".')


def _is_dose(figure: Figure, text: str) -> bool:
    return figure.unit in _UNITS and not _CONCENTRATION.match(after(text, figure))


def _drug_names(trial: Trial) -> dict[str, frozenset[str]]:
    """Each word that names a drug, with the drugs that it may stand for."""
    names: dict[str, frozenset[str]] = {}
    for item in trial.interventions:
        own = _telling(item.name) if "placebo" not in item.name.lower() else []
        names |= {word: names.get(word, frozenset()) | {word} for word in own}
        for word in _telling(" ".join(item.other_names)) if own else ():
            names.setdefault(word, frozenset(own))
    return names


def _telling(name: str) -> list[str]:
    return [
        word
        for word in tokens(name)
        if len(word) > 2
        and word not in _NOT_A_NAME | {"and", "for", "the", "mcg"}
        and not word[0].isdecimal()
    ]


def _drugs_beside(figure: Figure, text: str, names: dict[str, frozenset[str]]) -> frozenset[str]:
    """The drug named straight after a dose, or else the last one named before it."""
    following = tokens(_JOINS.split(after(text, figure))[0])[:4]
    own_phrase = tokens(_JOINS.split(before(text, figure))[-1])[-3:]
    earlier = tokens(re.split(r"\. |;", before(text, figure))[-1])[-12:]
    for word in (
        *own_phrase[-1:],
        *following[:2],
        *reversed(own_phrase),
        *following,
        *reversed(earlier),
    ):
        if word in names:
            return names[word]
    return frozenset()


def _doses(trial: Trial, names: dict[str, frozenset[str]]) -> Iterator[_Dose]:
    passages = [(item.name, f"{item.name}: {item.description}") for item in trial.interventions]
    passages += [(arm.title, f"{arm.title}: {arm.description}") for arm in trial.arms]
    passages += [("", text) for text in (trial.title, trial.official_title, trial.summary)]
    for measure in trial.results.baseline[:1] if trial.results else ():
        passages += [
            (group.title, f"{group.title}: {group.description}") for group in measure.groups
        ]
    for heading, passage in passages:
        owners = frozenset(drug for word in tokens(heading) for drug in names.get(word, ()))
        for figure in figures_in(passage):
            if _is_dose(figure, passage):
                drugs = _drugs_beside(figure, passage, names) or owners
                # The other words of a drug's name, as in "tranexamic acid" or a code beside a name.
                is_sole = drugs & owners and not _JOINS.search(heading) and "/" not in heading
                yield _Dose(figure, passage, drugs | owners if is_sole else drugs)


def _frequencies(text: str) -> set[str]:
    return {name for _, name in first_matches(text, _FREQUENCIES)}


def _is_as_often(figure: Figure, text: str, same: list[_Dose]) -> bool:
    said = _frequencies(
        f"{_JOINS.split(before(text, figure))[-1][-30:]}"
        f" {_JOINS.split(after(text, figure))[0][:30]}"
    )
    own = {name for dose in same for name in _frequencies(dose.passage)}
    is_daily = all(any(name.endswith("daily") for name in names) for names in (said, own))
    return not said or not own or bool(said & own) or (is_daily and "daily" in said | own)
