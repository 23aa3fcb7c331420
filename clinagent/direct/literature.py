"""A search of PubMed, which maps plain words to its subject headings by itself."""

from typing import Any

from clinagent.answer import Draft
from clinagent.direct import roles, wording
from clinagent.direct.context import Earlier
from clinagent.direct.reading import ParsedSearch
from clinagent.sources.query import TrialQuery
from clinagent.tools import Research
from clinagent.tools.search_pubmed import MOST_READ

PER_PAGE = 8


def reply(reading: ParsedSearch, earlier: Earlier, research: Research) -> Draft:
    terms = _terms(reading)
    arguments = _filters(reading)
    follows = not terms or (reading.follow_up in ("swap", "among") and reading.refers_back_first)
    if follows and earlier.is_paper_search:
        kept = {name: value for name, value in earlier.arguments.items() if name != "page"}
        if any(name.startswith("published") for name in arguments):
            kept = {name: value for name, value in kept.items() if not name.startswith("published")}
        if terms and (reading.follow_up == "among" or reading.phrases[0].cue == "in"):
            terms = f"{kept['query']} {terms}"
        terms, arguments = terms or kept["query"], kept | arguments
    elif follows and terms and reading.follow_up == "among" and not earlier.is_search:
        reading.unread.append(terms)
    elif follows and earlier.query:
        terms = f"{_subject(earlier.query)} {terms}".strip()
    if reading.phrases and reading.phrases[0].join == "versus":
        reading.unread.append(f"against {reading.phrases[0]}")
    reading.unread += sorted(reading.wants & {"split", "share"})
    if reading.unread or (earlier.is_paper_search and not reading.asks_again):
        return wording.unclear(wording.cannot_read(reading.unread), terms and f"papers on {terms}")
    if not terms:
        return wording.unclear("Papers on what? Name a condition, a drug or one trial.")
    arguments = {"limit": PER_PAGE} | arguments | {"query": terms}
    if "judgement" in reading.wants:
        arguments.setdefault("sort", "evidence")
    if "more" in reading.wants and earlier.is_paper_search:
        arguments |= {"page": earlier.next_page, "limit": earlier.arguments.get("limit", 5)}
    return _answer(arguments, reading, research)


def _answer(arguments: dict[str, Any], reading: ParsedSearch, research: Research) -> Draft:
    found = research.call("search_pubmed", arguments)
    if not found.ok:
        return wording.failed(found)
    coverage = found.coverage[0]
    searched = f"PubMed for {coverage.filters.removeprefix('search: ')}"
    read_as = wording.read_as(searched, reading.glosses)
    total = coverage.total or 0
    # PubMed answers without a word that it does not know, which is a different question.
    if not total or "ignored" in coverage.caveat:
        advice = coverage.caveat or "Every word must match: try fewer, or a generic name."
        return wording.declined(f"No papers match. {advice}", read_as)
    start = (arguments.get("page", 1) - 1) * int(arguments["limit"])
    lead = f"{wording.matching(total, 'paper')} {wording.showing(total, start, coverage.seen)}"
    tables = [table.name for table in found.tables]
    return wording.found(reading.wants, tables, lead.strip(), read_as)


def _filters(reading: ParsedSearch) -> dict[str, Any]:
    arguments: dict[str, Any] = {"limit": min(reading.limit, MOST_READ)} if reading.limit else {}
    for name, value in reading.filters.items():
        if name.endswith(("_from", "_to")):
            arguments[f"published_{name.rpartition('_')[2]}"] = value
        elif name == "publication_types" or value == "newest":
            arguments[name] = value
        elif name == "sort":
            reading.unread.append(value.replace("_", " "))
    return arguments


def _terms(reading: ParsedSearch) -> str:
    groups: list[list[str]] = []
    for phrase in reading.phrases:
        text = " ".join(_both_forms(word, reading) for word in phrase.words)
        if phrase.join == "or" and groups:
            groups[-1].append(text)
        else:
            groups.append([text])
    return " ".join(map(_either, groups))


def _both_forms(word: str, reading: ParsedSearch) -> str:
    if short := roles.abbreviated(word):
        reading.glosses[short.text] = short.long_form
        return _either([short.text, short.long_form])
    return word


def _subject(query: TrialQuery) -> str:
    groups = [*(_drugs(query, terms) for terms in query.drug_groups), query.conditions]
    return " ".join([*map(_either, filter(None, groups)), query.text or ""]).strip()


def _drugs(query: TrialQuery, terms: list[str]) -> list[str]:
    """A class goes by its full name and its members: to PubMed, "MRA" is angiography."""
    names = []
    for term in terms:
        found = query.expansion(term)
        names += [found.name or term, *found.drugs] if found and found.kind == "class" else [term]
    return list(dict.fromkeys(names))


def _either(names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    return f"({' OR '.join(f'({name})' if ' ' in name else name for name in names)})"
