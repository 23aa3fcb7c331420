"""What a reader must be told of the label that was chosen, and of those that were not."""

from collections.abc import Sequence

from clinagent.records.application import Application
from clinagent.records.label import Label
from clinagent.records.text import some
from clinagent.records.words import tokens
from clinagent.sources.fda import applications, choice
from clinagent.sources.fda.choice import Fit, is_branded
from clinagent.sources.fda.labels import Choice

NO_LABEL = (
    "openFDA has no label for “{}”. That does not mean that it is not approved: its labels are "
    "incomplete, and the name may be spelt otherwise."
)
NO_LABEL_NAMES = (
    "No label in openFDA gives the id {}. Many labels describe their trials without ids, so this "
    "does not mean that the trial supports no approval."
)
NAMED_CHARACTERS = 240
MOST_ROUTES = 4


def cautions(chosen: Choice, name: str, approved: Sequence[Application]) -> list[str]:
    """`approved` are the drug's applications, whose brands may have no label in openFDA."""
    label = chosen.label
    if label is None:
        alike = some((each.name for each in chosen.others), NAMED_CHARACTERS)
        return [
            NO_LABEL.format(name),
            alike and f"Labels with the same ingredients, whose indications may differ: {alike}.",
        ]
    routes = some((", ".join(each.routes) for each in by_other_routes(chosen)), NAMED_CHARACTERS)
    return [
        f"No label was found for “{name}” alone. This one is for {label.product}, whose "
        "indications and warnings may differ."
        if chosen.fit == Fit.PARTLY
        else "",
        standing(label),
        routes and f"Other routes have labels of their own, which may differ: {routes}.",
        *_others(label, chosen.others, approved),
    ]


def standing(label: Label) -> str:
    if label.is_listed and not label.applications:
        return "This label gives no application number: FDA may never have reviewed the product."
    if label.applications and all(number.startswith("ANDA") for number in label.applications):
        return "This is a generic's label, which may leave out indications that the brand has."
    return ""


def by_other_routes(chosen: Choice) -> list[Label]:
    """One label for each other route, since a generic has no name to ask for it by."""
    if chosen.label is None:
        return []
    own, found = choice.listings(chosen.label), {chosen.label.routes: chosen.label}
    for each in chosen.others:
        if any(listed in own for listed in choice.listings(each)):
            found.setdefault(each.routes, each)
    return list(found.values())[1 : MOST_ROUTES + 1]


def _others(label: Label, labels: Sequence[Label], approved: Sequence[Application]) -> list[str]:
    own = choice.listings(label)
    products = [(each.name, choice.listings(each)) for each in labels] + [
        (brand, applications.listings(each)) for each in approved for brand in each.brands
    ]
    seen = {tuple(tokens(brand)) for brand in label.brands}
    same: list[str] = []
    mixed: list[str] = []
    for name, listings in products:
        is_same = any(listed in own for listed in listings)
        words = tuple(tokens(name))
        if words not in seen and is_branded(name, frozenset().union(*listings)):
            seen.add(words)
            (same if is_same else mixed).append(name)
    brands, others = (some(names, NAMED_CHARACTERS) for names in (same, mixed))
    return [
        brands and f"Other brands than {label.name}, whose indications may differ: {brands}.",
        others and f"Related products, such as combinations, have labels of their own: {others}.",
    ]
