"""What is asked of an evidence table, and the choices that overrule what code proposes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from clinagent.analysis.evidence.wording import arm_words, doses_in, without_doses
from clinagent.analysis.pooling.effects import Metric
from clinagent.records.names import classes, drugs
from clinagent.records.words import tokens

DEATHS, SERIOUS = "deaths", "serious_adverse_events"
HOW_TO_CHOOSE = (
    "Write a trial's id, then its option, its arms as treated/control, or both: "
    "'NCT01234567 3.2', 'NCT01234567 B/A', 'NCT01234567 3 A+B/C'. 'NCT01234567 out' leaves it out"
)

_TOTALS = {DEATHS: DEATHS} | dict.fromkeys(
    [
        SERIOUS,
        "serious_adverse_event",
        "any_serious_adverse_event",
        "serious_events",
        "sae",
        "saes",
    ],
    SERIOUS,
)
_ARMS = r"[a-z]{1,2}(?:\+[a-z]{1,2})*"
_CHOICE = re.compile(
    rf"(?P<trial>nct\d{{8}})(?: (?P<out>out)"
    rf"|(?: (?P<option>e?\d+(?:\.\d+)?|{DEATHS}|{SERIOUS})(?P<analysis>[a-z]{{0,2}}))?"
    rf"(?: (?P<treated>{_ARMS})/(?P<control>{_ARMS}))?)"
)


class RefusedError(Exception):
    """Why a trial has no row, or no estimate of some kind. It is worded for the asker."""


@dataclass(frozen=True)
class Choice:
    """Whatever is empty is left to code."""

    trial: str = ""
    is_out: bool = False
    option: str = ""
    analysis: str = ""
    treated: tuple[str, ...] = ()
    control: tuple[str, ...] = ()

    @classmethod
    def read(cls, written: str) -> Self:
        tidy = re.sub(r" ?([+/]) ?", r"\1", " ".join(written.lower().replace(":", " ").split()))
        if not (parts := _CHOICE.fullmatch(tidy)):
            raise ValueError(f"is not a choice. {HOW_TO_CHOOSE}")
        return cls(
            trial=parts["trial"].upper(),
            is_out=bool(parts["out"]),
            option=parts["option"] or "",
            analysis=parts["analysis"] or "",
            treated=tuple(dict.fromkeys(re.findall(r"\w+", (parts["treated"] or "").upper()))),
            control=tuple(dict.fromkeys(re.findall(r"\w+", (parts["control"] or "").upper()))),
        )


@dataclass(frozen=True)
class Request:
    words: str
    """An outcome's or an adverse event's, `DEATHS` or `SERIOUS`."""
    treatments: tuple[str, ...] = ()
    """The drugs or classes that were searched for."""
    arms: str = ""
    """As they were asked for. `treated` and `control` are read from this."""
    treated: str = ""
    """Words in the treated arm's name, such as its dose."""
    control: str = ""
    metric: Metric | None = None
    pool: bool = False
    on_one_scale: bool = False
    """The rows will be pooled or drawn, so they must be comparable."""
    choices: dict[str, Choice] = field(default_factory=dict)


def request_of(words: str, treatments: Sequence[str], arms: str) -> Request:
    """`arms` is written as "5 mg vs placebo". Either side may be left out."""
    treated, control = [*re.split(r"(?i)\b(?:vs|versus)\b\.?", arms, maxsplit=1), ""][:2]
    name = without_doses(treated).strip()
    if classes.named(name) or (drugs.meant_by(name) and not drugs.is_control(name)):
        treatments = [name]
    # What names the treatment is matched by ingredient, under whatever name an arm gives it.
    known = frozenset[str]().union(*(arm_words(without_doses(each)) for each in treatments))
    named = treated if treated.strip() or treatments[1:] else "".join(treatments)
    asked = arm_words(named)
    dose = doses_in(named)
    return Request(
        words=_TOTALS.get("_".join(tokens(words)), words.strip()),
        treatments=tuple(treatments),
        arms=" ".join(arms.split()),
        treated=" ".join([*sorted(dose), *sorted(asked - known - dose)]),
        control=control.strip(),
    )


def letter(index: int) -> str:
    """A, B … Z, AA, AB …"""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
