"""Buttons. Each finds its answer only in the chat or the thread where it was pressed."""

from pydantic import ValidationError

from bot.chat import form, intake
from bot.chat.bot import Bot
from bot.chat.question import Question
from bot.chat.queue import Workflow
from bot.chat.wording import NO_ANSWER
from bot.teams import api, exports, jobs, places, wording
from bot.teams.activity import Activity
from bot.teams.cards import buttons, prompts
from bot.teams.cards.buttons import Press
from bot.teams.listeners import messages
from clinagent.exports import CHOICES
from clinagent.state.feedback import Feedback
from clinagent.state.formats import digest

_SLOT = ("name", "uploadUrl", "contentUrl", "uniqueId", "fileType")


def on_press(bot: Bot, activity: Activity, data: api.Json) -> str:
    """What the person who pressed is told, alone and at once."""
    try:
        press = Press.model_validate(data)
    except ValidationError:
        return ""
    click = _click(bot, activity, press)
    match press.verb:
        case buttons.FORGET if press.person != digest(click.place.user):
            return wording.NOT_YOURS
        case buttons.FORGET:
            intake.forget(bot, click)
        case buttons.READ:
            intake.check_by_reader(bot, _of(click, press, digest(click.place.user)), press.answer)
        case buttons.SCREEN:
            return _on_form(bot, click, data)
        case _:
            return _on_answer(bot, click, press)
    return wording.UNDER_WAY


def on_submit(bot: Bot, activity: Activity, data: api.Json) -> None:
    """An older client's press, which has no way to show a response. So a problem is posted."""
    said = on_press(bot, activity, data)
    if said not in ("", wording.UNDER_WAY, wording.VOTED):
        jobs.tell(bot, places.question_in(bot.store, activity), prompts.note(said))


def on_consent(bot: Bot, activity: Activity, context: api.Json, upload: api.Json) -> None:
    press = Press.model_validate(context)
    click, slot = _click(bot, activity, press), {name: str(upload[name]) for name in _SLOT}
    if activity.is_personal and press.verb in CHOICES:
        accepted = _of(click, press, digest(slot["uploadUrl"]))
        line = f"{click.place.conversation}:exports"
        bot.queue.add(exports.send, accepted, press.answer, press.verb, slot, line=line)


def _on_answer(bot: Bot, click: Question, press: Press) -> str:
    answer = bot.agent.recall(press.answer, click.place.conversation)
    if answer is None:
        return NO_ANSWER
    if vote := buttons.VOTES.get(press.verb):
        Feedback(bot.store).vote(answer, click.place.user, vote)
        return wording.VOTED
    if press.verb == buttons.MORE:
        intake.more_results(bot, _of(click, press), answer.id)
    elif press.verb == buttons.WATCH:
        intake.watch_answer(bot, _of(click, press), answer.id)
    elif press.verb == buttons.CRITERIA:
        _queue(bot, jobs.show_criteria, _of(click, press, press.trial), answer.id, press.trial)
    elif press.verb in CHOICES and places.is_personal(click.place.thread):
        _queue(bot, exports.offer, _of(click, press), answer.id, press.verb)
    else:
        return wording.EXPORTS_IN_PRIVATE
    return wording.UNDER_WAY


def _on_form(bot: Bot, click: Question, data: api.Json) -> str:
    if not places.is_personal(click.place.thread):
        return wording.SCREEN_IN_PRIVATE
    typed = {name: str(data.get(name) or "").strip() for name in form.FIELDS}
    if problems := form.problems(typed, bot.settings):
        return " ".join(problems.values())
    filled = {"text": typed["description"], "screening": form.request_in(typed)}
    messages.screen(bot, Question.model_validate(click.model_dump() | filled))
    return wording.UNDER_WAY


def _click(bot: Bot, activity: Activity, press: Press) -> Question:
    """In a chat, it belongs to its answer's conversation, even if "new" has been said since."""
    click = places.question_in(bot.store, activity)
    is_earlier = places.is_same_chat(click.place.thread, press.thread)
    return click.in_thread(press.thread) if is_earlier else click


def _of(click: Question, press: Press, detail: str = "") -> Question:
    """With one id for every press. It opens with the answer's, so its job expires with that."""
    return click.model_copy(update={"id": f"{press.answer}:{press.verb}:{detail}"})


def _queue(bot: Bot, kind: Workflow, click: Question, *rest: str) -> None:
    if job_id := bot.queue.id_for_click(click.id):
        bot.queue.add(kind, click, *rest, job_id=job_id, line=f"{click.place.conversation}:exports")
