"""A patient's medicines, under every name that a criterion may use for them."""

from collections.abc import Sequence
from functools import lru_cache

from clinagent.records.names import classes, drugs
from clinagent.records.words import has_phrase, stem_phrase
from clinagent.screening.profile import Profile


def classes_of(medicines: Sequence[str]) -> list[str]:
    """A line for each ingredient whose classes are known."""
    ingredients = dict.fromkeys(each for name in medicines for each in drugs.ingredients(name))
    return [
        f"{ingredient} is among the {', '.join(each.name for each in holding)}"
        for ingredient in ingredients
        if (holding := classes.of(ingredient))
    ]


def named_in(criterion: str, medicines: Sequence[str]) -> list[str]:
    """The medicines that the criterion names, by themselves or by a class."""
    text = stem_phrase(criterion)
    return [name for name in medicines if any(word in text for word in _words_for(name))]


def facts_about(medicines: Sequence[str], profile: Profile) -> list[str]:
    lines = [line for line in profile.lines if any(has_phrase(line, name) for name in medicines)]
    return lines or [f"Takes {name}" for name in medicines]


def _words_for(name: str) -> list[str]:
    return [stem_phrase(name), *(w for each in drugs.ingredients(name) for w in _names_of(each))]


@lru_cache(maxsize=1000)
def _names_of(ingredient: str) -> tuple[str, ...]:
    words = [word for each in classes.of(ingredient) for word in (*each.words, *each.short)]
    return tuple(map(stem_phrase, [ingredient, *words]))
