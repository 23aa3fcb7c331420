"""Keeping a thread's questions in the order of asking, which need not be the order of arrival."""

import time

from dbos import DBOS

from bot.chat.jobs import attempts
from bot.chat.question import Job, Question

# Slack sends events side by side, so one may overtake another that was written just before it.
STRAGGLER_SECONDS = 0.2


def is_follow_up(question: Question) -> bool:
    return question.ts not in (None, question.place.thread)


@DBOS.step(name="is_early")
def is_early(job: Job) -> bool:
    """Whether a question that was asked before this one is waiting behind it."""
    question = Question.from_job(job)
    waited = time.time() - attempts.current().queued_at
    time.sleep(min(max(STRAGGLER_SECONDS - waited, 0), STRAGGLER_SECONDS))
    waiting = DBOS.list_workflows(
        name="answer",
        status="ENQUEUED",
        workflow_id_prefix=f"{question.place.team}:{question.place.channel}:",
        load_output=False,
    )
    others = [each.input["args"][0] for each in waiting if each.input]
    return any(
        other["conversation"] == job["conversation"] and _order(other) < _order(job)
        for other in others
    )


def _order(job: Job) -> tuple[int, ...]:
    return tuple(map(int, (job["ts"] or "0").split(".")))
