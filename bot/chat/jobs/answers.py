"""Answering a question: wait for its turn, compose the reply, post it and tidy up."""

import time
from functools import partial
from typing import Any

from dbos import DBOS

from bot.chat import commands, wording
from bot.chat.bot import Job
from bot.chat.jobs import files
from bot.chat.layout.findings import evidence_groups
from bot.chat.platform import Message, Reporter, Shown
from bot.chat.queue import current_attempt, recovery, step, workflow
from clinagent import Answer, Chart, ClinAgentError, waiting
from clinagent.service import BROKEN
from clinagent.sources.uploads import is_fhir
from clinagent.state.patient_data import Marks
from clinagent.tools.lists import FOR_THE_MODEL

# Events are sent side by side, so one may overtake another that was written just before it.
STRAGGLER_SECONDS = 0.2


@workflow("answer")
def answer(job: Job) -> None:
    queue, question = job.bot.queue, job.question
    queue.priority.wait_for_listeners()
    if question.is_follow_up and _is_early(job):
        queue.add(answer, question, job_id=f"{DBOS.workflow_id}+", line=job.place.conversation)
        return
    composed = _compose(job)
    parts, is_kept = composed["parts"], False
    shown = Shown(stream=composed["stream"], may_have_strays=composed["may_have_strays"])
    # Not `finally`: a job that a shutdown abandons must record no further step.
    try:
        if shown["stream"] and _finish_stream(job, shown["stream"], parts[0]):
            parts, is_kept = parts[1:], True
        for part in parts:
            if "chart" in part:
                files.share_chart(job, Chart.model_validate(part["chart"]))
            else:
                job.post([part])
    except Exception as error:
        if recovery.is_unrecorded(error):
            raise
        job.reason(error)
    if not job.place.is_private:
        _settle(job, shown, is_kept)


@workflow("refuse", needs_slot=False)
def refuse(job: Job, reason: str) -> None:
    job.post(job.note(reason))


@step("is_early")
def _is_early(job: Job) -> bool:
    """Whether a question that was asked before this one is waiting behind it."""
    waited = time.time() - current_attempt().since
    time.sleep(min(max(STRAGGLER_SECONDS - waited, 0), STRAGGLER_SECONDS))
    in_channel = job.place.id_of("")
    queued = DBOS.list_workflows(name=answer.name, status="ENQUEUED", workflow_id_prefix=in_channel)
    return any(
        other["conversation"] == job.place.conversation
        and float(other["ts"] or 0) < float(job.question.ts or 0)
        for other in (each.input["args"][0] for each in queued if each.input)
    )


@step("compose")
def _compose(job: Job) -> dict[str, Any]:
    with job.platform.progress(job.question) as reporter:
        parts = _parts(job, reporter)
    return {"parts": parts, **reporter.shown}


def _parts(job: Job, reporter: Reporter) -> list[dict[str, Any]]:
    """The reply's messages, and then its charts."""
    if not (job.question.text or job.question.files or job.question.screening):
        return job.note(wording.HELP)
    if commands.FORGET.fullmatch(job.question.text):
        return job.note(wording.HOW_TO_FORGET.format(job.platform.command))
    try:
        if commands.EVIDENCE.fullmatch(job.question.text) and (last := _last_checked(job)):
            if last.patient_data:
                Marks(job.bot.store).add_follow_up(job.place.conversation, job.question.id)
            return job.render([line for group in evidence_groups(last) for line in group])
        with job.crash_limit():
            result = _ask(job, reporter)
            messages = job.render_answer(result)
    except Exception as error:
        return job.note(job.reason(error, BROKEN))
    charts = [] if job.place.is_private else result.charts
    return [*messages, *({"chart": chart.model_dump(mode="json")} for chart in charts)]


def _last_checked(job: Job) -> Answer | None:
    """The conversation's last answer, if it has findings."""
    agent, conversation = job.bot.agent, job.place.conversation
    turns = agent.conversations.turns(conversation)
    last = agent.recall(turns[-1]["id"], conversation) if turns else None
    return last if last and last.findings else None


def _ask(job: Job, reporter: Reporter) -> Answer:
    with waiting.on_behalf_of(waiting.Waiter(job.place.user, reporter.is_stopped)):
        lists, unread = job.platform.read_files(job.question)
    if any(is_fhir(file.data) for file in lists):
        # Now, so that this job expires even if the file is declined.
        Marks(job.bot.store).add(job.place.conversation, job.question.id, job.place.user)
        if reason := job.platform.why_no_records(job.place):
            raise ClinAgentError(reason)
    context = job.platform.read_thread(job.question)
    context += f"\n\n{FOR_THE_MODEL}" if unread else ""
    request = job.request(job.question.text, context=context)
    result = job.bot.agent.respond(request, lists, reporter.on_step, reporter.is_stopped)
    return result.model_copy(update={"notices": [*unread, *result.notices]})


@step("finish_stream")
def _finish_stream(job: Job, stream: Any, message: Message) -> bool:
    return job.once(partial(job.platform.finish, job.question, stream, message))


@step("settle")
def _settle(job: Job, shown: Shown, is_kept: bool) -> None:
    job.once(partial(job.platform.settle, job.question, shown, is_kept))
