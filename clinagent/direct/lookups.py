"""Requests that need no reading: one trial, a PubMed search as typed, or a list's next page."""

import re

from clinagent.answer import Draft, Page
from clinagent.direct import records, wording
from clinagent.direct.literature import PER_PAGE
from clinagent.direct.wording import declined
from clinagent.records import ids
from clinagent.records.dois import find_dois
from clinagent.records.text import clip
from clinagent.records.trial import Trial
from clinagent.sources.query import TrialQuery
from clinagent.tools import Research, names
from clinagent.tools.names import OTHERS_SHOWN

LONGEST_NAME = 100
LONGEST_QUERY = 1_000
NOT_A_TRIAL = "Give a trial's NCT ID (NCT and eight digits), its link or its name."


class UnknownDoiError(Exception):
    """No paper was found for the only thing that a question names."""


def with_ids(question: str, research: Research) -> str:
    """The question with its paper's id for each DOI."""
    named = research.sources.papers.with_ids_for_dois(question)
    for doi in find_dois(named)[:1] if not ids.find_ids(named) else []:
        # An outage is not the same as no such paper, and this raises it.
        research.sources.papers.with_doi(doi)
        raise UnknownDoiError(f"PubMed has no record with the DOI {doi}. Try its PMID or PMC id.")
    return named


def trial(text: str, research: Research) -> Draft:
    text = re.sub(r"^(?=[0-9]{8}$)", "NCT", text)
    if nct_ids := ids.find_nct_ids(text):
        return _records(nct_ids, research)
    if ids.find_malformed_nct_ids(text) or ids.find_ids(text) or len(text) > LONGEST_NAME:
        return declined(NOT_A_TRIAL)
    naming = names.resolve(text, TrialQuery(), research.sources.registry)
    others = "; ".join(map(_named, naming.others[:OTHERS_SHOWN]))
    # Words that are in several titles, such as a disease, name none of those trials.
    if naming.chosen is None or (naming.others and not naming.is_exact):
        alike = [each for each in (naming.chosen, *naming.others) if each][:OTHERS_SHOWN]
        hint = f"Titles like it: {'; '.join(map(_named, alike))}." if alike else NOT_A_TRIAL
        return declined(f"I found no trial named “{text}”. {hint}")
    draft = _records([naming.chosen.id], research)
    doubts = [] if naming.is_exact else [f"“{text}” is not quite this trial's name."]
    doubts += [f"That name also fits: {others}."] if others else []
    return draft.model_copy(update={"notices": [*doubts, *draft.notices]})


def papers(text: str, research: Research) -> Draft:
    if len(text) > LONGEST_QUERY:
        return declined(f"A PubMed search can have up to {LONGEST_QUERY:,} characters.")
    text = re.sub(r"^(?=[0-9]{1,9}$)", "PMID ", text)
    try:
        text = with_ids(text, research) if ids.is_only_names(text) else text
    except UnknownDoiError as error:
        return declined(str(error))
    is_bare = not re.search(r"\w", ids.without_ids(re.sub(r"https?://\S+", " ", text)))
    if is_bare and (nct_ids := ids.find_nct_ids(text)):
        wanted: dict[str, object] = {"nct_ids": nct_ids}
    elif is_bare and ids.find_ids(text):
        return _records(ids.find_ids(text), research)
    else:
        wanted = {"query": text}
    return listing(Page(tool="search_pubmed", arguments=wanted | {"limit": PER_PAGE}), research)


def listing(page: Page, research: Research) -> Draft:
    found = research.call(page.tool, page.arguments)
    if not found.ok:
        return wording.failed(found)
    coverage = found.coverage[0]
    # PubMed answers without a word that it does not know, which is a different question.
    if "ignored" in coverage.caveat:
        return declined(f"No papers match every word. {coverage.caveat}")
    if not found.tables:
        is_paper_search = page.tool == "search_pubmed" and not page.start
        return declined("I found no papers for that." if is_paper_search else "There are no more.")
    table = found.tables[0]
    total = coverage.total or (found.result_set.total if found.result_set else len(table.rows))
    noun = "paper" if page.tool == "search_pubmed" else "trial"
    text = wording.matching(total, noun)
    if len(table.rows) < total:
        text += f" Showing {page.start + 1} to {page.start + len(table.rows)} of {total:,}."
    return Draft(text=text, attachments=[table.name])


def _records(record_ids: list[str], research: Research) -> Draft:
    return records.reply(", ".join(record_ids), research) or declined(NOT_A_TRIAL)


def _named(trial: Trial) -> str:
    return f"{trial.id}, {clip(trial.full_title, 90)}"
