"""Messages: questions, and the words that stand for Slack's commands and shortcuts."""

from bot.chat import commands, intake
from bot.chat.bot import Bot
from bot.chat.platform import Message
from bot.chat.question import Question
from bot.teams import files, jobs, places, wording
from bot.teams.activity import Activity
from bot.teams.cards import prompts
from clinagent.screening.request import Request


def on_install(bot: Bot, activity: Activity) -> None:
    event = places.question_in(bot.store, activity)
    places.note_address(bot.store, event)
    jobs.tell(bot, event, prompts.how_to_ask())


def on_message(bot: Bot, activity: Activity) -> None:
    with bot.queue.priority.acknowledging():
        message = places.question_in(bot.store, activity, activity.words)
        # A redelivery must not bring back an address that `forget` has erased.
        if bot.queue.has_seen(message.id):
            return
        places.note_address(bot.store, message)
        if attached := files.described(activity):
            intake.direct_message(bot, message.model_copy(update={"files": attached}))
        else:
            _take(bot, message)


def screen(bot: Bot, filled: Question) -> None:
    """In a new conversation, or the facts could be added to those of the patient before."""
    intake.screen_here(bot, places.start_anew(bot.store, filled))


def _take(bot: Bot, message: Question) -> None:
    text, is_personal = message.text, places.is_personal(message.place.thread)
    checked, drug, patient = commands.text_to_check(text), commands.drug_in(text), _patient(text)
    if commands.HELP.fullmatch(text):
        _reply(bot, message, prompts.how_to_ask())
    elif commands.FORGET.fullmatch(text):
        _reply(bot, message, prompts.confirm_forget(message.place.user))
    elif commands.NEW.fullmatch(text):
        _start_anew(bot, message)
    elif checked:
        # A text to check may be longer than a question, and has a limit of its own.
        if intake.admits(bot, _with_text(message, "")):
            intake.check(bot, _with_text(message, commands.as_sentences(checked)))
    elif drug:
        if intake.admits(bot, message):
            intake.look_up(bot, _with_text(message, drug), "drug")
    elif "" in (checked, drug):
        usage = wording.HOW_TO_CHECK if checked == "" else wording.HOW_TO_NAME_A_DRUG
        _reply(bot, message, prompts.note(usage))
    elif patient is None:
        intake.direct_message(bot, message)
    elif not is_personal:
        _reply(bot, message, prompts.note(wording.SCREEN_IN_PRIVATE))
    elif patient and bot.settings.model_choice:
        screen(bot, message.model_copy(update={"text": patient, "screening": Request()}))
    else:
        _reply(bot, message, prompts.screening_form(bot.settings))


def _patient(text: str) -> str | None:
    """The description after "screen", which may be empty. A question about screening is None."""
    command = commands.SCREEN.fullmatch(text)
    patient = (command["patient"] or "") if command else None
    return None if patient and patient.endswith("?") else patient


def _start_anew(bot: Bot, message: Question) -> None:
    if places.is_chat(message.place.thread):
        places.start_anew(bot.store, message)
        _reply(bot, message, prompts.note(wording.STARTED_ANEW))
    else:
        _reply(bot, message, prompts.note(wording.NEW_IN_A_CHANNEL))


def _reply(bot: Bot, message: Question, cards: list[Message]) -> None:
    if intake.admits(bot, message):
        jobs.tell(bot, message, cards)


def _with_text(message: Question, text: str) -> Question:
    return message.model_copy(update={"text": text})
