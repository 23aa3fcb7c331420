"""Sharing out a sentence among the records that it cites."""

import re
from itertools import pairwise

from clinagent.check.plain import cited, uncited
from clinagent.check.rules.citing import Piece
from clinagent.check.rules.claim import Clause
from clinagent.check.rules.numbers import plain_digits
from clinagent.markup import CITATION

_CITATIONS = re.compile(rf"{CITATION.pattern}(?:[ ,;/]*(?:and )?{CITATION.pattern})*")
_OPENS_CLAUSE = re.compile(r"[ ,)]*(?:;|(?:and|but|while|whereas|versus|vs|compared|against)\b)")
_JOINT = re.compile(r";|,? \b(?:while|whereas|whilst|but)\b|, and\b")
_BARE_OPENING = re.compile(
    r"(?:\W|\b(?:and|but|while|whereas|versus|vs|against|compared|with|to|in|at|[A-Z]\S*)(?!\w))*"
)


def clauses_of(piece: Piece) -> list[tuple[Clause, list[str]]]:
    """Each clause, with the ids that it is credited to."""
    text = plain_digits(piece.text)
    groups = list(_CITATIONS.finditer(text))
    cuts = [_cut(text, *pair) for pair in pairwise(groups)]
    if not cuts or not all(cuts):
        return [(Clause(uncited(text), piece.context), piece.ids)]
    parts = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    first = Clause(uncited(parts[0]), piece.context)
    later = [_completed(Clause(uncited(part), first.text), first) for part in parts[1:]]
    return [(clause, cited(part)) for clause, part in zip([first, *later], parts, strict=True)]


def _cut(text: str, last: re.Match[str], following: re.Match[str]) -> int:
    """Where the clause of one citation gives way to that of the next; 0 if that is not plain."""
    if _OPENS_CLAUSE.match(text, last.end()):
        return last.end()
    joints = list(_JOINT.finditer(text, last.end(), following.start()))
    return joints[0].start() if len(joints) == 1 else 0


def _completed(later: Clause, first: Clause) -> Clause:
    """Gives "and 0.87 in B" the words that it leaves out: "The hazard ratio was 0.99 in A"."""
    if len(first.figures) == len(later.figures) == 1:
        [model], [own] = first.figures, later.figures
        if model.unit == own.unit and _BARE_OPENING.fullmatch(later.text, 0, own.start):
            return Clause(first.text[: model.start] + later.text[own.start :], first.text)
    return later
