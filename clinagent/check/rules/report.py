"""The outcome of a check, sentence by sentence."""

from dataclasses import dataclass
from typing import Literal

from clinagent.answer import Finding, Verdict
from clinagent.check.sentences import Unit

Basis = Literal["record", "count", "computed"]

MOST_REASONS = 6
NO_CLAIM = "It makes no claim that can be compared with a record."


@dataclass(frozen=True)
class Ruling:
    """The last word on one claim, once every source has been heard."""

    verdict: Verdict
    reason: str
    is_figure: bool = True
    """False for a claim made in words, such as "still recruiting"."""
    basis: Basis = "record"
    words: str = ""
    """The claim as it was written, where the reason does not repeat it."""


@dataclass(frozen=True)
class Checked:
    unit: Unit
    finding: Finding
    matched: int = 0
    """Figures that match a record."""
    counted: int = 0
    """Figures that match what the tools counted."""
    computed: int = 0
    """Figures found only in the output of code that the model wrote."""
    needs_mark: bool = False
    """It is unchecked, and its figure or citation would lead a reader to think otherwise."""


@dataclass(frozen=True)
class Report:
    sentences: list[Checked]


def summed_up(unit: Unit, rulings: list[Ruling], is_cited: bool) -> Checked:
    """A sentence is as sound as its weakest claim."""
    verdicts = {ruling.verdict for ruling in rulings}
    verdict: Verdict = "supported" if verdicts == {"supported"} else "unchecked"
    if "unsupported" in verdicts:
        verdict = "unsupported"
    reasons = list(dict.fromkeys(r.reason for r in rulings if r.verdict == verdict))
    reason = " ".join(reasons[:MOST_REASONS]) or NO_CLAIM
    if wrong := dict.fromkeys(r.words for r in rulings if r.verdict == "unsupported" and r.words):
        listed = ", ".join(f'"{words}"' for words in wrong)
        reason = f"{listed} {'does' if len(wrong) == 1 else 'do'} not match the record. {reason}"
    figures = [(ruling.verdict, ruling.basis) for ruling in rulings if ruling.is_figure]
    return Checked(
        unit,
        Finding(sentence=unit.text, verdict=verdict, reason=reason),
        matched=figures.count(("supported", "record")),
        counted=figures.count(("supported", "count")),
        computed=figures.count(("unchecked", "computed")),
        needs_mark=verdict == "unchecked" and (is_cited or bool(figures)),
    )
