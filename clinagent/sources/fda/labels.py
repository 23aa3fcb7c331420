"""Finding a drug's label among its copies and combinations, in at most two requests."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from clinagent.answer.provenance import as_sent
from clinagent.records.kinds import LABEL
from clinagent.records.label import (
    LAYOUTS,
    NAMING_TRIALS,
    Label,
    Raw,
    head_of,
    parse_label,
    trimmed,
)
from clinagent.sources.fda.choice import Fit, Wanted, listings, searchable, standing
from clinagent.sources.fda.endpoint import Endpoint
from clinagent.sources.fda.service import Page, all_of, any_of, dated
from clinagent.sources.http import RefusedError

# A label is about 100 kB, and openFDA cannot leave sections out.
NEWEST = 20
ORIGINALS = 40

_NEWEST_FIRST = {"sort": "effective_time:desc"}
_OF_AN_ORIGINATOR = (
    "openfda.is_original_packager:true AND "
    "(openfda.application_number:NDA* OR openfda.application_number:BLA*)"
)


@dataclass(frozen=True)
class Choice:
    label: Label | None
    fit: Fit = Fit.BRAND
    others: list[Label] = field(default_factory=list)
    """The other labels that bear on it, the best first, without their sections."""
    total: int = 0
    as_of: date | None = None
    caveat: str = ""
    sent: str = ""


@dataclass
class _Matches:
    """What the searches for one choice gave."""

    searches: list[str] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    labels: dict[str, Label] = field(default_factory=dict)
    caveat: str = ""


class Labels(Endpoint[Label]):
    kind = LABEL
    path = "drug/label.json"

    def of_drug(self, wanted: Wanted) -> Choice:
        named = any_of([f'openfda.brand_name:"{wanted.name}"', _having(wanted.ingredients)])
        matches = self._search(named, NEWEST, _Matches())
        best = next(iter(wanted.ranked(matches.labels.values())), None)
        fit = wanted.fit_of(best) if best else Fit.NONE
        wider = ""
        if matches.pages[0]["unsent"]:
            wider = f"{named} AND {_OF_AN_ORIGINATOR}"
        elif fit > Fit.INGREDIENTS:
            # Even a major drug's label may lack the fields that name it.
            wider = f'spl_product_data_elements:"{wanted.name}"'
        elif best and best.is_listed and wanted.ingredients not in listings(best):
            # A brand that the table of names lacks: only now are its ingredients known.
            wider = f"{_having(listings(best)[0])} AND {_OF_AN_ORIGINATOR}"
        with suppress(RefusedError):
            matches = self._search(wider, ORIGINALS, matches) if wider else matches
        ranked = wanted.ranked(matches.labels.values())
        fit = wanted.fit_of(ranked[0]) if ranked else Fit.NONE
        own = listings(ranked[0]) if fit == Fit.BRAND else []
        related = [
            label
            for label in ranked
            if wanted.fit_of(label) < Fit.NONE or any(each in own for each in listings(label))
        ]
        return self._choice(related, matches, fit)

    def naming(self, nct_id: str) -> Choice:
        """Of the labels that name the trial. "NCT: 04435626" is two words to openFDA."""
        fields = [name for section in NAMING_TRIALS for name in LAYOUTS[section].fields]
        named = any_of(f'{name}:"{word}"' for name in fields for word in (nct_id, nct_id[3:]))
        matches = self._search(named, NEWEST, _Matches())
        if matches.pages[0]["unsent"]:
            with suppress(RefusedError):
                self._search(f"{named} AND {_OF_AN_ORIGINATOR}", NEWEST, matches)
        whole = self.read(list(matches.labels)).records
        ranked = sorted((label for label in whole if nct_id in label.nct_ids), key=standing)
        return self._choice(ranked, matches, Fit.BRAND if ranked else Fit.NONE)

    def _parse(self, raw: Raw) -> Label:
        return parse_label(raw)

    def _trimmed(self, raw: Raw) -> Raw | None:
        return trimmed(raw) if LABEL.owns(LABEL.id_of(raw["set_id"].lower())) else None

    def _by_key(self, key: str) -> dict[str, str]:
        return {"search": f'set_id:"{key}"', **_NEWEST_FIRST}

    def _choice(self, ranked: Sequence[Label], matches: _Matches, fit: Fit) -> Choice:
        chosen = self.read([ranked[0].set_id]).records if fit <= Fit.PARTLY else []
        first = matches.pages[0]
        return Choice(
            label=next(iter(chosen), None),
            fit=fit,
            others=list(ranked[len(chosen) :]),
            total=first["total"] if first["unsent"] else len(ranked),
            as_of=dated(matches.pages),
            caveat=matches.caveat,
            sent="; then ".join(as_sent({"search": search}) for search in matches.searches),
        )

    def _search(self, search: str, limit: int, into: _Matches) -> _Matches:
        request = {"search": search, "limit": str(limit), **_NEWEST_FIRST}
        page, caveat = self._saved_search(request, head_of)
        into.searches.append(search)
        into.pages.append(page)
        into.labels |= {label.set_id: label for label in map(parse_label, page["records"])}
        into.caveat = into.caveat or caveat
        return into


def _having(ingredients: frozenset[str]) -> str:
    return all_of(
        any_of(
            f'openfda.{name}:"{searchable(each)}"' for name in ("generic_name", "substance_name")
        )
        for each in sorted(ingredients)
    )
