"""Answers that need no model: `/trial`, `/pubmed` and More results."""

from dataclasses import asdict
from functools import partial
from typing import Any, Literal

from dbos import DBOS

from bot.chat import wording
from bot.chat.jobs import attempts, queue
from bot.chat.question import Job, Question
from bot.slack import blocks
from clinagent import privacy
from clinagent.direct import Rule, lookups
from clinagent.state.formats import digest

Kind = Literal["trial", "pubmed"]

_RULES = {"trial": lookups.trial, "pubmed": lookups.papers}


def look_up(command: Question, kind: Kind) -> None:
    line = command.place.conversation
    queue.enqueue(_look_up, command.to_job(), kind, job_id=command.id, line=line)


def more_results(click: Question, answer_id: str) -> None:
    """Queue the next page of that answer's list, whatever has been asked since."""
    if job_id := queue.id_for_click(click.id):
        # Digested, or each page's id would hold the last one's and outgrow a button.
        job = click.model_copy(update={"id": digest(job_id)}).to_job()
        queue.enqueue(_more, job, answer_id, job_id=job_id, line=click.place.conversation)


@queue.workflow("look_up")
def _look_up(job: Job, kind: Kind) -> None:
    for message in _compose_lookup(job, kind):
        queue.post(job, message)


@queue.workflow("more_results")
def _more(job: Job, answer_id: str) -> None:
    for message in _compose_more(job, answer_id):
        queue.post(job, message)


@DBOS.step(name="compose_lookup")
def _compose_lookup(job: Job, kind: Kind) -> list[dict[str, Any]]:
    command = Question.from_job(job)
    rule = partial(_RULES[kind], privacy.without_placeholders(command.text))
    return _messages(command, f"/{kind} {command.text}", rule)


@DBOS.step(name="compose_more")
def _compose_more(job: Job, answer_id: str) -> list[dict[str, Any]]:
    click = Question.from_job(job)
    earlier = queue.agent.recall(answer_id, click.place.conversation)
    if earlier is None or earlier.more is None:
        return queue.note(wording.NO_ANSWER)
    # Not the first question's words, which are its asker's to erase.
    return _messages(click, "More results", partial(lookups.listing, earlier.more))


def _messages(request: Question, asked: str, rule: Rule) -> list[dict[str, Any]]:
    place = request.place
    try:
        with attempts.limited(queue.agent.store, request):
            answer = queue.agent.ask(
                asked, place.conversation, question_id=request.id, asker=place.user, rule=rule
            )
        return [asdict(m) for m in blocks.answer_messages(answer, private=place.thread is None)]
    except Exception as error:
        return queue.note(queue.reason(request, error) or wording.FAILED)
