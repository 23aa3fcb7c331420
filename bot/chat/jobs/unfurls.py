"""Turning pasted links to trials and papers into cards."""

import logging

from dbos import DBOS
from slack_sdk.errors import SlackApiError

from bot.chat.jobs import queue
from bot.chat.question import Job, Question
from bot.slack.blocks import cards
from bot.slack.blocks.text import Block
from clinagent.errors import ClinAgentError
from clinagent.records.kinds import keys_by_kind
from clinagent.slack_tokens import refusal_code
from clinagent.sources.found import by_name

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
    made: dict[str, Block] = {}
    for kind, keys in keys_by_kind(record_ids).items():
        try:
            found = sources.of[kind].read(keys)
        except ClinAgentError as error:
            log.info("No cards for %ss (%s).", kind.noun, type(error).__name__)
            continue
        note = cards.provenance(kind.source, found.as_of, found.caveat, fictional=fictional)
        made |= {id_: cards.CARDS[kind](each, note) for id_, each in by_name(found.records).items()}
    return made
