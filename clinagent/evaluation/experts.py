"""Phase 3: experts' ratings as scores, and how far the experts agree."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean, variance

from clinagent.evaluation.results import Result
from clinagent.evaluation.scores import Figures
from clinagent.evaluation.sheets import CRITERIA, Ratings, item_of


def assessment(results: list[Result], sheets: Sequence[Ratings]) -> Figures | None:
    """One back end's phase 3, or None if none of its answers is rated."""
    items = set(map(item_of, results))
    given: dict[tuple[str, str], list[int]] = defaultdict(list)
    for sheet in sheets:
        for (item, criterion), rating in sheet.items():
            if item in items:
                given[item, criterion].append(rating)
    if not given:
        return None
    criteria = {
        name: (fmean(means) - 1) / 4
        for name in CRITERIA
        if (means := [fmean(each) for (_, criterion), each in given.items() if criterion == name])
    }
    shared = [ratings for ratings in given.values() if len(ratings) > 1]
    pairs = [pair for ratings in shared for pair in combinations(ratings, 2)]
    return {
        "score": fmean(criteria.values()),
        "criteria": criteria,
        "raters": sum(any(item in items for item, _ in sheet) for sheet in sheets),
        "answers": len({item for item, _ in given}),
        "alpha": alpha(shared),
        "identical": fmean(one == other for one, other in pairs) if pairs else None,
    }


def alpha(units: Sequence[Sequence[int]]) -> float | None:
    """Krippendorff's alpha for intervals, over things rated twice or more. None with no spread."""
    ratings = [rating for unit in units for rating in unit]
    if len(set(ratings)) < 2:
        return None
    within = sum(len(unit) * variance(unit) for unit in units) / len(ratings)
    return 1 - within / variance(ratings)
