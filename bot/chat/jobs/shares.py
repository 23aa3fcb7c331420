"""Share to channel: a private answer becomes the root of a thread that remembers it."""

from dataclasses import asdict
from functools import partial
from typing import Any

from dbos import DBOS

from bot.chat import delivery, listening, wording
from bot.chat.jobs import attempts, queue
from bot.chat.question import Job, Question
from bot.slack import blocks
from bot.slack import posting as reply
from bot.slack.workspace import Abilities
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

_SHARED = Collection(("slack", "shared"), Format("A share"))


def share(click: Question, answer_id: str) -> None:
    if job_id := queue.id_for_click(click.id):
        queue.enqueue(_share, click.to_job(), answer_id, job_id=job_id)


@queue.workflow("share")
def _share(job: Job, answer_id: str) -> None:
    posted = _post_answer(job, answer_id)
    if thread := posted["thread"]:
        _remember(job, answer_id, thread)
        job = Question.from_job(job).in_thread(thread).to_job()
    for message in posted["messages"]:
        queue.post(job, message)


@DBOS.step(name="post_shared")
def _post_answer(job: Job, answer_id: str) -> dict[str, Any]:
    """The new thread and the rest of a long answer, or no thread and the reason."""
    click = Question.from_job(job)
    answer = queue.agent.recall(answer_id, click.place.conversation)
    if answer is None:
        return _not_shared(wording.NO_ANSWER)
    if _SHARED.has(queue.agent.store, digest(click.id)):
        return _not_shared(wording.ALREADY_SHARED)
    root, *rest = blocks.shared_messages(answer, click.place.user)
    abilities = Abilities(queue.agent.store, click.place.team)
    attempt = attempts.current()
    post = partial(reply.post, queue.slack, abilities, click, root, attempt.part)
    try:
        thread = delivery.once(queue.slack, click, attempt, post)
    except reply.Refused as error:
        is_outside = str(error) in ("not_in_channel", "channel_not_found")
        return _not_shared(
            wording.NOT_A_MEMBER if is_outside else wording.CANNOT_POST.format(error)
        )
    return {"thread": thread, "messages": [asdict(message) for message in rest]}


@DBOS.step(name="remember_shared", retries_allowed=True)
def _remember(job: Job, answer_id: str, thread: str) -> None:
    click = Question.from_job(job)
    place = click.place
    _SHARED.put(queue.agent.store, digest(click.id), {"asker": place.user})
    listening.join(queue.agent.store, click.in_thread(thread))
    queue.agent.carry_over(
        answer_id, place.conversation, click.in_thread(thread).place.conversation
    )


def _not_shared(reason: str) -> dict[str, Any]:
    return {"thread": None, "messages": queue.note(reason)}
