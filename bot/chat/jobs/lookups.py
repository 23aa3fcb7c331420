"""Answers that need no model: `/trial`, `/pubmed`, `/drug` and More results."""

from functools import partial

from bot.chat import wording
from bot.chat.bot import Job
from bot.chat.platform import Message
from bot.chat.queue import step, workflow
from clinagent import privacy
from clinagent.direct import Rule, drugs, lookups
from clinagent.service import BROKEN

_RULES = {"trial": lookups.trial, "pubmed": lookups.papers, "drug": drugs.reply}


@workflow("look_up")
def look_up(job: Job, kind: str) -> None:
    job.post(_compose_lookup(job, kind))


@workflow("more_results")
def more(job: Job, answer_id: str) -> None:
    """The next page of that answer's list, whatever has been asked since."""
    job.post(_compose_more(job, answer_id))


@step("compose_lookup")
def _compose_lookup(job: Job, kind: str) -> list[Message]:
    text = job.question.text
    return _answer(
        job, f"/{kind} {text}", partial(_RULES[kind], privacy.without_placeholders(text))
    )


@step("compose_more")
def _compose_more(job: Job, answer_id: str) -> list[Message]:
    earlier = job.bot.agent.recall(answer_id, job.place.conversation)
    if earlier is None or earlier.more is None:
        return job.note(wording.NO_ANSWER)
    # Not the first question's words, which are its asker's to erase.
    return _answer(job, "More results", partial(lookups.listing, earlier.more))


def _answer(job: Job, asked: str, rule: Rule) -> list[Message]:
    try:
        with job.crash_limit():
            return job.render_answer(job.bot.agent.respond(job.request(asked, rule=rule)))
    except Exception as error:
        return job.note(job.reason(error, BROKEN))
