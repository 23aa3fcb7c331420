"""What a platform's listeners call. Each queues a job and returns, in time to acknowledge."""

from bot.chat import commands, listening
from bot.chat.bot import Bot
from bot.chat.jobs import answers, checks, files, forgetting, lookups, watches
from bot.chat.question import Question
from bot.chat.queue import Workflow
from clinagent.state.formats import digest
from clinagent.state.patient_data import Marks


def direct_message(bot: Bot, message: Question) -> None:
    with bot.queue.priority.acknowledging():
        _take(bot, message)


def mention(bot: Bot, message: Question) -> None:
    with bot.queue.priority.acknowledging():
        listening.join(bot.store, message)
        _take(bot, message)


def reply_in_thread(bot: Bot, message: Question, *, under_our_post: bool) -> None:
    """A message with no mention, which may be meant for other people."""
    with bot.queue.priority.acknowledging():
        if listening.is_follow_up(bot.store, message, under_our_post=under_our_post):
            listening.join(bot.store, message)
            _take(bot, message)


def admits(bot: Bot, message: Question) -> bool:
    """Whether it is new, and within the limits. If it is over one, its asker is told."""
    if bot.queue.has_seen(message.id):
        return False
    if reason := bot.limits.refusal(message):
        # Not queued, since the queue may be the reason. It takes the question's id all the same.
        wordless = message.model_copy(update={"text": "", "files": [], "screening": None})
        bot.queue.start_now(answers.refuse, wordless, reason)
    return not reason


def _take(bot: Bot, message: Question) -> None:
    if not admits(bot, message):
        return
    if not message.files and (order := commands.about_watches(message.text)):
        manage_watches(bot, message, *order)
    else:
        bot.queue.add(answers.answer, message, line=message.place.conversation)


def screen(bot: Bot, filled: Question, start: Workflow) -> str | None:
    """Take a form, or say why not. `start` is the platform's job that finds it a private place."""
    if reason := bot.limits.refusal(filled):
        return reason
    # Now, so that its jobs expire even if they come to no worksheet.
    Marks(bot.store).add(filled.place.conversation, filled.id, filled.place.user)
    bot.queue.add(start, filled, job_id=f"{filled.id}:thread")
    return None


def screen_here(bot: Bot, filled: Question) -> None:
    """Take a form, or a description, in a place that is private already."""
    if admits(bot, filled):
        Marks(bot.store).add(filled.place.conversation, filled.id, filled.place.user)
        bot.queue.add(answers.answer, filled, line=filled.place.conversation)


def look_up(bot: Bot, command: Question, kind: str) -> None:
    bot.queue.add(lookups.look_up, command, kind, line=command.place.conversation)


def check(bot: Bot, message: Question) -> None:
    bot.queue.add(checks.check, message, line=_check_line(message))


def check_by_reader(bot: Bot, click: Question, check_id: str) -> None:
    """Each press costs a model's call, so each counts as a question."""
    if not (job_id := bot.queue.id_for_click(click.id)):
        return
    # A check is private, even if its button was pressed inside a thread.
    press = click.in_thread(None).model_copy(update={"id": job_id})
    if reason := bot.limits.refusal(press):
        bot.queue.start_now(answers.refuse, press, reason)
    else:
        bot.queue.add(checks.check_by_reader, press, check_id, line=_check_line(press))


def forget(bot: Bot, command: Question) -> None:
    wordless = command.model_copy(update={"text": ""})
    bot.queue.add(forgetting.forget, wordless, line=f"{command.place.user}:forget")


def manage_watches(bot: Bot, command: Question, verb: str, text: str) -> None:
    """`text` is what followed the verb."""
    # Made anew, so that the text is redacted as every question's is.
    asked = Question.model_validate(command.model_dump() | {"text": text})
    bot.queue.add(watches.manage, asked, verb, "", line=_watch_line(command))


def watch_answer(bot: Bot, click: Question, answer_id: str) -> None:
    """Watch the search behind an answer, or else the trials that it cites."""
    if job_id := bot.queue.id_for_click(f"{click.id}:watch"):
        line = _watch_line(click)
        bot.queue.add(watches.manage, click, watches.BUTTON, answer_id, job_id=job_id, line=line)


def more_results(bot: Bot, click: Question, answer_id: str) -> None:
    if job_id := bot.queue.id_for_click(click.id):
        # Digested, or each page's id would hold the last one's and outgrow a button.
        page = click.model_copy(update={"id": digest(job_id)})
        bot.queue.add(lookups.more, page, answer_id, job_id=job_id, line=click.place.conversation)


def export(bot: Bot, click: Question, answer_id: str, kind: str) -> None:
    if job_id := bot.queue.id_for_click(click.id):
        # Its own line, so that a long export holds up none of the thread's questions.
        line = f"{click.place.conversation}:exports"
        bot.queue.add(files.export, click, answer_id, kind, job_id=job_id, line=line)


def _check_line(question: Question) -> str:
    """Checks wait behind no question, since their address for replies expires."""
    return f"{question.place.conversation}:checks"


def _watch_line(question: Question) -> str:
    return f"watches:{question.place.team}:{question.place.user}"
