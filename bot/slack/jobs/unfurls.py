"""Turning pasted links to trials and papers into cards."""

import logging
from functools import partial

from bot.chat.bot import Job
from bot.chat.delivery import Refused
from bot.chat.queue import step, workflow
from bot.slack.blocks import cards
from bot.slack.blocks.text import Block
from bot.slack.workspace import Workspace
from clinagent import ClinAgent
from clinagent.answer import FICTIONAL, Coverage
from clinagent.errors import ClinAgentError
from clinagent.records.kinds import keys_by_kind
from clinagent.sources.found import by_name

log = logging.getLogger(__name__)


@workflow("unfurl")
def unfurl(job: Job, links: dict[str, str], target: dict[str, str]) -> None:
    """A card for each {address: id or DOI}. `target` names the message to `chat.unfurl`."""
    _attach_cards(job, links, target)


@step("attach_cards")
def _attach_cards(job: Job, links: dict[str, str], target: dict[str, str]) -> None:
    papers = job.bot.agent.sources.papers
    links = {url: papers.with_ids_for_dois(record) for url, record in links.items()}
    found = _cards(job.bot.agent, list(dict.fromkeys(links.values())))
    if unfurls := {url: found[record] for url, record in links.items() if record in found}:
        cards_for = {**target, "unfurls": unfurls}
        attach = partial(Workspace.of(job).api.api_call, "chat.unfurl", json=cards_for)
        try:
            job.bot.delivery.persist(attach, tries=3)
        except Refused as error:
            # The usual cause is a draft or a message that has since been changed.
            log.info("Slack refused the cards for %s (%s).", job.question.id, error)


def _cards(agent: ClinAgent, record_ids: list[str]) -> dict[str, Block]:
    """Nobody asked for a card, so a record that can't be had goes without one."""
    made: dict[str, Block] = {}
    for kind, keys in keys_by_kind(record_ids).items():
        try:
            found = agent.sources.of[kind].read(keys)
        except ClinAgentError as error:
            log.info("No cards for %ss (%s).", kind.noun, type(error).__name__)
            continue
        coverage = Coverage(source=kind.source, as_of=found.as_of, caveat=found.caveat)
        note = FICTIONAL if agent.settings.sample else str(coverage)
        made |= {id_: cards.CARDS[kind](each, note) for id_, each in by_name(found.records).items()}
    return made
