"""What stands in for a wrong sentence, so that no harm or main result vanishes with it."""

from collections.abc import Sequence

from clinagent.check.claims import Claim
from clinagent.check.index import terms
from clinagent.check.plain import uncited
from clinagent.facts import Fact
from clinagent.facts.derivations import Quantities, stated

MOST_REFUTING = 3
MOST_LINES = 4
# Any line may share one word or number with a sentence by chance.
LEAST_IN_COMMON = 2
_RESULTS = ("outcome", "analysis", "harm total", "harm", "passage")


def instead_of(claim: Claim, refuting: Sequence[Fact], nearest: Sequence[Fact]) -> list[Fact]:
    """The lines that it got wrong, or else the nearest, and then the other results that it gave."""
    nearest = [line for line in nearest if _can_be_quoted(line)]
    chosen = [line for line in refuting if _can_be_quoted(line)][:MOST_REFUTING]
    if not chosen and nearest:
        chosen = [nearest[0], *_completing(nearest[0], nearest)]
    shared = {line: _shared(claim, line) for line in [*nearest, *chosen]}
    results = [line for line in nearest if line.kind in _RESULTS]
    while results and len(chosen) < MOST_LINES:
        covered = set().union(*(shared[line] for line in chosen))
        best = max(results, key=lambda line: len(shared[line] - covered))
        if len(shared[best] - covered) < LEAST_IN_COMMON:
            break
        chosen.append(best)
    return chosen


def _can_be_quoted(line: Fact) -> bool:
    return bool(line.record) or line.kind in ("count", "estimate")


def _completing(first: Fact, lines: Sequence[Fact]) -> list[Fact]:
    """An outcome's analysis for its values, and the other way round."""
    wanted = first.record, first.heading, {"outcome", "analysis"}
    return [x for x in lines if (x.record, x.heading, {x.kind, first.kind}) == wanted][:1]


def _shared(claim: Claim, line: Fact) -> set[str]:
    numbers = Quantities(stated([line]))
    figures = {figure.text for figure in claim.figures if numbers.hold(figure)}
    return figures | (terms(uncited(claim.text)) & terms(line.text))
