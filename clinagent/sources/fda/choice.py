"""Which product a name means. openFDA matches by word, so combinations and copies match too."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from typing import Self

from clinagent.records.label import Label
from clinagent.records.names import drugs
from clinagent.records.words import has_phrase, tokens

_JOINS = re.compile(r"\s*(?:[+,;&]|/(?!\d)|\b(?:and|with|plus)\b)\s*", re.IGNORECASE)
# A biosimilar's name ends so: infliximab-dyyb.
_SUFFIXED = re.compile(r"\w-[a-z]{4}$", re.IGNORECASE)
# A kit lists its diluent.
_INERT = {"water"}
# Words beside a drug's name that say how it is given, with openFDA's routes for them.
_ROUTES = {
    **{route: {route} for route in ("oral", "intravenous", "subcutaneous", "intramuscular")},
    **{route: {route} for route in ("topical", "transdermal", "ophthalmic", "nasal")},
    **{form: {"oral"} for form in ("tablet", "tablets", "capsule", "capsules")},
    "iv": {"intravenous"},
    "injection": {"intravenous", "subcutaneous", "intramuscular"},
}
_ROUTE = re.compile(rf"\b(?:{'|'.join(_ROUTES)})\b")


class Fit(IntEnum):
    """The best first."""

    BRAND = 0
    INGREDIENTS = 1
    PARTLY = 2
    """It has what was asked for and more: a combination, or a longer brand name."""
    OTHER_BRAND = 3
    """It has the ingredients of the brand that was asked for, and so cannot stand for it."""
    NONE = 4


@dataclass(frozen=True)
class Wanted:
    name: str
    """As asked, without a dose or route, in words that are safe in a search."""
    ingredients: frozenset[str]
    """For a name that is not known, the name itself."""
    is_a_brand: bool
    routes: frozenset[str] = frozenset()

    @classmethod
    def named(cls, typed: str) -> Self:
        name = _bare(typed)
        routes = frozenset(route for word in tokens(typed) for route in _ROUTES.get(word, ()))
        ingredients = ingredients_in(_JOINS.split(name))
        is_code = any(map(str.isdigit, name)) and bool(drugs.meant_by(name))
        is_spelt_out = any(has_phrase(name, each) for each in ingredients)
        return cls(searchable(name), ingredients, not is_spelt_out and not is_code, routes)

    def fit(self, brands: Sequence[str], ingredients: Sequence[frozenset[str]]) -> Fit:
        """`ingredients` holds each way in which the product's are listed."""
        is_same = self.ingredients in ingredients
        # A generic's maker puts the ingredient in the brand's place.
        branded = [b for b in brands if is_branded(b, frozenset().union(*ingredients))]
        if any(tokens(_bare(brand)) == tokens(self.name) for brand in branded):
            return Fit.BRAND
        is_named = any(has_phrase(brand, self.name) for brand in brands)
        if is_same:
            return Fit.OTHER_BRAND if self.is_a_brand and not is_named else Fit.INGREDIENTS
        has_them = any(
            all(has_phrase(" ; ".join(listed), each) for each in self.ingredients)
            for listed in ingredients
        )
        return Fit.PARTLY if is_named or (has_them and not self.is_a_brand) else Fit.NONE

    def fit_of(self, label: Label) -> Fit:
        if not label.is_listed and tokens(label.name)[:1] == tokens(self.name):
            return Fit.BRAND
        return self.fit(label.brands, listings(label))

    def ranked(self, labels: Collection[Label]) -> list[Label]:
        """The label to show comes first."""
        routes = self.routes or self._usual_routes(labels)
        return sorted(labels, key=lambda label: self._rank(label, routes))

    def _usual_routes(self, labels: Collection[Label]) -> frozenset[str]:
        """Those of most labels, and then of those that have no salt in their name."""
        best = min(map(self.fit_of, labels), default=Fit.NONE)
        own = [label for label in labels if label.applications and self.fit_of(label) == best]
        plain = [each for each in own if tokens(" ".join(each.generics)) == tokens(self.name)]
        counts = Counter(route for label in own for route in label.routes)
        scores = {r: (counts[r], any(r in label.routes for label in plain)) for r in counts}
        return frozenset(route for route in scores if scores[route] == max(scores.values()))

    def _rank(self, label: Label, routes: frozenset[str]) -> tuple[object, ...]:
        generic = " ".join(label.generics)
        return (
            self.fit_of(label),
            # The salt or the biosimilar's suffix, if one was asked for.
            not has_phrase(f"{generic} ; {label.name}", self.name) and not self.is_a_brand,
            bool(label.routes) and routes.isdisjoint(label.routes),
            *standing(label),
            len(tokens(generic)),
            -(label.dated or date.min).toordinal(),
        )


def standing(label: Label) -> tuple[bool, ...]:
    """The originator's own label first: a generic's may leave indications out."""
    return (
        not label.applications,
        not label.is_original,
        all(number.startswith("ANDA") for number in label.applications),
        any(map(_SUFFIXED.search, label.generics)),
        not is_branded(label.name, frozenset().union(*listings(label))),
    )


def listings(label: Label) -> list[frozenset[str]]:
    """Its ingredients by its substances and by its generic name, which may differ in spelling."""
    names = label.generics or label.brands
    by_name = ingredients_in(part for name in names for part in _JOINS.split(name))
    by_substance = ingredients_in(label.substances)
    # A generic name may give only the first of several.
    is_whole = len(by_name) >= len(by_substance)
    return [each for each in (by_name if is_whole else None, by_substance) if each]


def ingredients_in(names: Iterable[str]) -> frozenset[str]:
    """Without salts, forms and suffixes, where the table of names knows them."""
    found = (each for name in names for each in drugs.ingredients(name) or [searchable(name)])
    return frozenset(filter(None, found)) - _INERT


def is_branded(name: str, ingredients: Iterable[str]) -> bool:
    return not any(has_phrase(name, each) for each in ingredients)


def _bare(name: str) -> str:
    bare = _ROUTE.sub(" ", drugs.without_doses(name))
    return bare if tokens(bare) else name


def searchable(name: str) -> str:
    """openFDA refuses most punctuation, and would read the rest as syntax."""
    words = (".".join(tokens(word)) for word in re.split(r"[^\w.]|(?<!\d)\.|_", name))
    return " ".join(word for word in words if word and word.isascii())
