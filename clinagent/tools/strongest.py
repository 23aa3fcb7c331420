"""A search of PubMed with guidelines, systematic reviews and randomised trials first."""

from dataclasses import replace
from itertools import zip_longest

from clinagent.records import designs
from clinagent.sources.found import Hits
from clinagent.sources.pubmed import PaperQuery, PubMed
from clinagent.sources.standby import NotLocalError

_NO_RESULTS = (designs.PROTOCOL_TYPE, "Retracted Publication")
_NOUNS = [
    ("guideline", "guidelines"),
    ("systematic review or meta-analysis", "systematic reviews or meta-analyses"),
    ("randomised trial", "randomised trials"),
]


def search(pubmed: PubMed, query: PaperQuery, limit: int, start: int) -> tuple[Hits, str]:
    """A page, and how many of each design there are among all the matches.

    The three take turns, so that a page of guidelines does not hide every trial.
    """
    end = start + limit
    everything = pubmed.search(query, end)
    if not everything.total:
        return everything, ""
    tiers, excluded = [], list(_NO_RESULTS)
    for types in designs.STRONGEST.values():
        try:
            tiers.append(pubmed.search(replace(query, only=types, without=tuple(excluded)), end))
        except NotLocalError:
            if not everything.caveat:
                raise
            tiers.append(Hits([], 0, ""))
        excluded += types
    in_turn = [pmid for turn in zip_longest(*(t.pmids for t in tiers)) for pmid in turn if pmid]
    page = list(dict.fromkeys([*in_turn, *everything.pmids]))[start:end]
    strength = {pmid: rank for rank, tier in enumerate(tiers) for pmid in tier.pmids}
    page.sort(key=lambda pmid: strength.get(pmid, len(tiers)))
    first, second, third = (
        f"{tier.total or 'no'} {nouns[tier.total != 1]}"
        for tier, nouns in zip(tiers, _NOUNS, strict=True)
    )
    caveat = next((hits.caveat for hits in [everything, *tiers] if hits.caveat), "")
    kinds = f"among all matches, PubMed indexes {first}, {second} and {third}"
    return replace(everything, pmids=page, caveat=caveat), kinds
