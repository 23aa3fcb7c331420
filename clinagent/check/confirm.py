"""The last word on a claim: the reader's opinion stands only as far as code can confirm it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from clinagent.answer import Finding, Verdict
from clinagent.check.claims import SMALL, Claim
from clinagent.check.reader import Opinion
from clinagent.facts import Fact
from clinagent.facts.derivations import Quantities, derived, stated
from clinagent.records.numbers import Number
from clinagent.records.text import clip

MOST_NEAREST = 3
LONGEST_EVIDENCE = 1_200
NO_CLAIM = "It makes no claim that can be compared with a record."
_TITLES = ("header", "heading")
# What an evidence table copies from. Any other line has one of its figures only by chance.
_POSTED = ("outcome", "analysis", "harm total", "harm")


@dataclass(frozen=True)
class Checked:
    claim: Claim
    verdict: Verdict
    reason: str
    lines: Sequence[Fact] = ()
    """What the verdict rests on, or else the nearest."""
    makes_a_claim: bool = True
    in_no_line: bool = False
    """The reader looked, and no line was confirmed to bear it out."""
    is_refuted: bool = False
    """Its lines are those that the reader found to contradict it."""
    figures: Sequence[str] = ()
    """For each figure that was confirmed: "matched", "counted", "computed" or "asked"."""
    instead: Sequence[Fact] = ()
    """In an answer, the lines that a wrong sentence gives way to."""

    @property
    def finding(self) -> Finding:
        return Finding(
            sentence=self.claim.unit.text,
            verdict=self.verdict,
            reason=self.reason,
            evidence=[clip(" ".join(line.text.split()), LONGEST_EVIDENCE) for line in self.lines],
            sources=[line.record for line in self.lines],
        )


def confirm(
    claim: Claim, opinion: Opinion, nearest: Sequence[Fact], given: Sequence[Fact]
) -> Checked:
    """`given` is every line that the reader had."""
    # A figure in a row or beside a citation is a claim, whatever a record may have told the reader.
    kind = claim.unit.kind
    is_a_claim = claim.figures and (kind == "row" or (claim.cited and kind not in _TITLES))
    is_agreed = opinion.judgement in ("borne_out", "no_claim")
    is_the_askers = is_agreed and _only_repeats_the_asker(claim, opinion.lines)
    if is_the_askers or (opinion.judgement == "no_claim" and not is_a_claim):
        return Checked(claim, "unchecked", NO_CLAIM, makes_a_claim=False)
    named = [
        line for line in opinion.lines if _may_serve(line, (*claim.cited, *claim.nearby), claim)
    ]
    own = [line for line in named if line.kind != "asked" and _may_serve(line, claim.cited, claim)]
    if opinion.judgement in ("not_found", "no_claim") or not own:
        reason = opinion.reason if opinion.judgement == "not_found" else ""
        reason = reason or "No line of its sources was found to bear it out."
        return Checked(claim, "unchecked", reason, nearest[:MOST_NEAREST], in_no_line=True)
    if opinion.judgement == "contradicted":
        reason = opinion.reason or "A line contradicts it."
        return Checked(claim, "unsupported", reason, own, is_refuted=True)

    # A dose, or the 2 of "type 2", is often only in the lines that say what the trial is.
    records = {line.record for line in named}
    setting = [line for line in given if line.record in records and _is_setting(line)]
    bases = {
        "matched": _Basis([line for line in named if line.record], setting),
        "counted": _Basis([line for line in named if line.kind in ("count", "estimate")]),
        "computed": _Basis([line for line in named if line.kind == "computed"]),
        "asked": _Basis([line for line in named if line.kind == "asked"]),
    }
    # It may count the records that it rests on, or a few things in them, such as the doses.
    how_many = Quantities([len(records - {""}), *range(2, min(len(named) + 1, SMALL))])
    found = []
    for figure in claim.figures:
        basis = next((name for name, lines in bases.items() if lines.state(figure)), "")
        basis = basis or next((name for name, lines in bases.items() if lines.give(figure)), "")
        if not basis and not how_many.hold(figure):
            reason = f'"{figure.text}" is not in the lines that the rest of it rests on.'
            return Checked(claim, "unchecked", reason, named, in_no_line=True)
        found += [basis] * bool(basis)
    if "computed" in found or all(line.kind == "computed" for line in own):
        reason = "It rests on the output of code that the model wrote, which is in no record."
        return Checked(claim, "unchecked", reason, named, figures=found)
    return Checked(
        claim, "supported", opinion.reason or "The lines bear it out.", named, figures=found
    )


def is_worked_out(claim: Claim, lines: Sequence[Fact]) -> bool:
    """Whether it has a figure that no line states, and that one row gives by the closed list."""
    stating, rows = _Basis(lines), [_Basis([line]) for line in lines if line.values]
    unstated = [figure for figure in claim.figures if not stating.state(figure)]
    return any(row.give(figure) for figure in unstated for row in rows)


def is_estimated(claim: Claim, lines: Sequence[Fact]) -> bool:
    """Whether an evidence table's row or pool has its figures, and code worked one of them out."""
    own = [line for line in lines if line.kind == "estimate"]
    posted = _Basis([line for line in lines if line.kind in _POSTED])
    setting = _Basis([line for line in lines if _is_setting(line)])
    # Among a trial's many percentages, one is often the same as its weight.
    weights = _Basis([replace(line, heading="") for line in own if line.unit == "weight"])
    figures = claim.figures
    worked_out = [f for f in figures if not posted.state(f) or (f.is_percent and weights.state(f))]
    bases = [_Basis([line for line in own if line.heading == each.heading]) for each in own]
    return any(
        any(map(basis.has, worked_out)) and all(basis.has(f) or setting.state(f) for f in figures)
        for basis in bases
    )


def is_in_another_convention(claim: Claim, lines: Sequence[Fact]) -> bool:
    """Whether the lines state a figure of it only if that is not read as English, as with 3.131."""
    stating = _Basis(lines)
    return any(
        stating.state(figure) and not stating.state(replace(figure, amounts=figure.amounts[:1]))
        for figure in claim.figures
    )


class _Basis:
    """Lines of one kind, which may state a figure or give it by the closed list."""

    def __init__(self, lines: Sequence[Fact], setting: Sequence[Fact] = ()) -> None:
        self._lines = lines
        self._stated = Quantities(stated([*lines, *setting]))
        self._derived: Quantities | None = None

    def state(self, figure: Number) -> bool:
        return self._stated.hold(figure)

    def give(self, figure: Number) -> bool:
        self._derived = self._derived or Quantities(derived(self._lines))
        return self._derived.hold(figure)

    def has(self, figure: Number) -> bool:
        return self.state(figure) or self.give(figure)


def _only_repeats_the_asker(claim: Claim, lines: Sequence[Fact]) -> bool:
    """As when it sums up a patient."""
    is_theirs = {line.kind for line in lines} == {"asked"} and not claim.cited
    return is_theirs and all(map(_Basis(lines).state, claim.figures))


def _may_serve(line: Fact, records: Sequence[str], claim: Claim) -> bool:
    """Another record's line neither bears out nor refutes a sentence that cites its own."""
    return not claim.cited or not line.record or line.record in records


def _is_setting(line: Fact) -> bool:
    return line.kind in ("identity", "arm") or (line.kind == "registration" and line.is_key)
