"""Turning pasted links to trials and papers into cards."""

import logging

from dbos import DBOS
from slack_sdk.errors import SlackApiError

from bot.blocks import cards
from bot.blocks.text import Block
from bot.jobs import queue
from bot.question import Job, Question
from clinagent.errors import ClinAgentError
from clinagent.records import ids
from clinagent.slack_tokens import refusal_code

log = logging.getLogger(__name__)


def unfurl(paste: Question, links: dict[str, str], target: dict[str, str]) -> None:
    """Queue a card for each {address: record id}. `target` names the message to `chat.unfurl`."""
    queue.enqueue(_unfurl, paste.to_job(), links, target, job_id=paste.id)


@queue.workflow("unfurl")
def _unfurl(job: Job, links: dict[str, str], target: dict[str, str]) -> None:
    _attach_cards(job, links, target)


@DBOS.step(name="attach_cards", retries_allowed=True, max_attempts=3, interval_seconds=1)
def _attach_cards(job: Job, links: dict[str, str], target: dict[str, str]) -> None:
    found = _cards(list(dict.fromkeys(links.values())))
    if unfurls := {url: found[record] for url, record in links.items() if record in found}:
        try:
            queue.slack.api_call("chat.unfurl", json={**target, "unfurls": unfurls})
        except SlackApiError as error:
            if not (code := refusal_code(error)):
                raise
            # The usual cause is a draft or a message that has since been changed.
            log.info("Slack refused the cards for %s (%s).", Question.from_job(job).id, code)


def _cards(record_ids: list[str]) -> dict[str, Block]:
    """Nobody asked for a card, so a record that can't be had goes without one."""
    sources, fictional = queue.agent.sources, queue.agent.settings.sample
    found: dict[str, Block] = {}
    try:
        if nct_ids := [record for record in record_ids if ids.is_trial(record)]:
            trials = sources.registry.lookup(nct_ids)
            note = cards.provenance(
                "ClinicalTrials.gov", trials.as_of, trials.caveat, fictional=fictional
            )
            for trial in trials.records:
                found |= dict.fromkeys([trial.id, *trial.aliases], cards.trial_card(trial, note))
    except ClinAgentError as error:
        log.info("No cards for trials (%s).", type(error).__name__)
    try:
        if pmids := [ids.pmid_of(record) for record in record_ids if not ids.is_trial(record)]:
            papers = sources.pubmed.lookup(pmids)
            note = cards.provenance("PubMed", papers.as_of, papers.caveat, fictional=fictional)
            found |= {paper.id: cards.paper_card(paper, note) for paper in papers.records}
    except ClinAgentError as error:
        log.info("No cards for papers (%s).", type(error).__name__)
    return found
