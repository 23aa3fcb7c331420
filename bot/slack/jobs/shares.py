"""Share to channel: a private answer becomes the root of a thread that remembers it."""

from dataclasses import asdict
from functools import partial
from typing import Any

from bot.chat import listening
from bot.chat.bot import Bot, Job
from bot.chat.delivery import Refused
from bot.chat.question import Question
from bot.chat.queue import step, workflow
from bot.chat.wording import NO_ANSWER
from bot.slack import posting, wording
from bot.slack.blocks import replies
from bot.slack.workspace import Workspace
from clinagent.agent import memory
from clinagent.state.answers import Answers
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

_SHARED = Collection(("slack", "shared"), Format("A share"))


def pressed(bot: Bot, click: Question, answer_id: str) -> None:
    if job_id := bot.queue.id_for_click(click.id):
        bot.queue.add(share, click, answer_id, job_id=job_id)


@workflow("share")
def share(job: Job, answer_id: str) -> None:
    posted = _post_answer(job, answer_id)
    if thread := posted["thread"]:
        _remember(job, answer_id, thread)
        job = Job(job.bot, job.question.in_thread(thread))
    job.post(posted["messages"])


@step("post_shared")
def _post_answer(job: Job, answer_id: str) -> dict[str, Any]:
    """The new thread and the rest of a long answer, or no thread and the reason."""
    answer = job.bot.agent.recall(answer_id, job.place.conversation)
    if answer is None:
        reason = NO_ANSWER
    elif _SHARED.has(job.bot.store, digest(job.question.id)):
        reason = wording.ALREADY_SHARED
    else:
        root, *rest = replies.shared(answer, job.place.user)
        try:
            thread = job.once(partial(posting.post, Workspace.of(job), job.question, root))
        except Refused as error:
            is_outside = str(error) in ("not_in_channel", "channel_not_found")
            reason = wording.NOT_A_MEMBER if is_outside else wording.CANNOT_POST.format(error)
        else:
            return {"thread": thread, "messages": [asdict(message) for message in rest]}
    return {"thread": None, "messages": job.note(reason)}


@step("remember_shared", tries=3)
def _remember(job: Job, answer_id: str, thread: str) -> None:
    """Open the thread's conversation with that one answer, and none of the sharer's others."""
    agent, root = job.bot.agent, job.question.in_thread(thread)
    source, target = job.place.conversation, root.place.conversation
    _SHARED.put(agent.store, digest(job.question.id), {"asker": job.place.user})
    listening.join(agent.store, root)
    turns = [turn for turn in agent.conversations.turns(source) if turn["id"] == answer_id]
    if answer := agent.recall(answer_id, source):
        with agent.databases.lock(target):
            Answers(agent.store).put(answer.model_copy(update={"conversation": target}))
            agent.conversations.prepend(target, [memory.retold(turn, answer) for turn in turns])
