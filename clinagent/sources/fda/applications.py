"""A drug's applications in Drugs@FDA."""

from dataclasses import dataclass

from clinagent.answer.provenance import as_sent
from clinagent.records.application import (
    TYPES,
    Application,
    is_an_application,
    parse_application,
    trimmed,
)
from clinagent.records.kinds import APPLICATION
from clinagent.records.label import Raw
from clinagent.sources.fda.choice import Fit, Wanted, ingredients_in, searchable
from clinagent.sources.fda.endpoint import Endpoint
from clinagent.sources.fda.service import all_of, any_of, dated
from clinagent.sources.found import Found

# The most that openFDA gives. They come in no order, and the earliest is what is wanted.
LIMIT = 1_000


@dataclass(frozen=True)
class Searched(Found[Application]):
    sent: str = ""


class Applications(Endpoint[Application]):
    kind = APPLICATION
    path = "drug/drugsfda.json"

    def of_drug(self, wanted: Wanted) -> Searched:
        """Those with its brand name or its ingredients, in combinations too; the earliest first."""
        found = self._search(wanted)
        branded = (each for each in found.records if fit_of(each, wanted) == Fit.BRAND)
        if (own := next(branded, None)) and wanted.ingredients not in listings(own):
            # A brand that the table of names lacks: only now are its ingredients known.
            return self._search(Wanted(wanted.name, listings(own)[0], is_a_brand=True))
        return found

    def _parse(self, raw: Raw) -> Application:
        return parse_application(raw)

    def _trimmed(self, raw: Raw) -> Raw | None:
        return trimmed(raw) if is_an_application(raw) else None

    def _by_key(self, key: str) -> dict[str, str]:
        return {"search": any_of(f'application_number:"{type_}{key}"' for type_ in TYPES)}

    def _search(self, wanted: Wanted) -> Searched:
        # Not by the `openfda` fields, which many old applications lack.
        having = all_of(
            f'products.active_ingredients.name:"{searchable(each)}"'
            for each in sorted(wanted.ingredients)
        )
        search = f'products.brand_name:"{wanted.name}" OR {having}'
        page, caveat = self._saved_search({"search": search, "limit": str(LIMIT)})
        every = map(parse_application, page["records"])
        found = [each for each in every if fit_of(each, wanted) < Fit.NONE]
        found.sort(key=lambda each: (each.approved is None, each.approved, each.key))
        if page["unsent"]:
            caveat += f" Only {LIMIT:,} of {page['total']:,} applications were read."
        sent = as_sent({"search": search})
        return Searched(found, len(found), dated([page]), caveat=caveat.strip(), sent=sent)


def fit_of(application: Application, wanted: Wanted) -> Fit:
    return wanted.fit(application.brands, listings(application))


def listings(application: Application) -> list[frozenset[str]]:
    """The ingredients of each of its products."""
    listed = (ingredients_in(product.ingredients) for product in application.products)
    return list(dict.fromkeys(filter(None, listed)))
