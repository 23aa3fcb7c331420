"""Jobs for what Slack shows at once or in a modal. In Teams, each is a message."""

from bot.chat import wording
from bot.chat.bot import Bot, Job
from bot.chat.layout import worksheet
from bot.chat.platform import Message
from bot.chat.question import Question
from bot.chat.queue import step, workflow
from bot.teams.cards import replies


def tell(bot: Bot, asked: Question, messages: list[Message]) -> None:
    """Queue a reply that is ready, and none of the words that led to it."""
    wordless = asked.model_copy(update={"text": "", "files": []})
    bot.queue.add(say, wordless, messages, line=asked.place.conversation)


@workflow("teams_say")
def say(job: Job, messages: list[Message]) -> None:
    job.post(messages)


@workflow("teams_show_criteria")
def show_criteria(job: Job, answer_id: str, trial: str) -> None:
    job.post(_compose_criteria(job, answer_id, trial))


@step("compose_criteria")
def _compose_criteria(job: Job, answer_id: str, trial: str) -> list[Message]:
    answer = job.bot.agent.recall(answer_id, job.place.conversation)
    trials = [each.trial for each in answer.screenings] if answer else []
    if answer is None or trial not in trials:
        return job.note(wording.WORKSHEET_GONE)
    return replies.criteria(worksheet.criteria_groups(answer, trials.index(trial)))
