"""The channel threads that the bot has joined, and whether people there are talking to it.

After a question the bot has the floor: it answers follow-ups until people turn to each other, and
then waits for a mention. What is stored is who asked last and when, never a word.
"""

from typing import Any

from langgraph.store.base import BaseStore

from bot.chat.addressing import Intent, intent_of
from bot.chat.question import Question
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

# Stored under the first platform's name, for all of them.
_FLOORS = Collection(("slack", "floors"), Format("This thread"))
_NOBODY_HAS_ASKED: dict[str, Any] = {"asker": None, "since": 0, "is_ours": True}


def join(store: BaseStore, question: Question) -> None:
    """Take the floor in the question's thread, unless something has been said there since."""
    floor = _FLOORS.get(store, digest(question.place.conversation))
    if floor is None or _order(question) > float(floor["since"]):
        _note(store, question, is_ours=True)


def is_follow_up(store: BaseStore, message: Question, *, under_our_post: bool) -> bool:
    """Whether a reply without a mention is for the bot. One that is not may end its turn."""
    floor = _FLOORS.get(store, digest(message.place.conversation))
    if floor is None and not under_our_post:
        return False
    floor = floor or _NOBODY_HAS_ASKED
    intent = intent_of(message.text)
    if intent is Intent.CALLS_THE_BOT:
        return True
    if not floor["is_ours"] or intent is Intent.CHATTER:
        return False
    is_same_asker = floor["asker"] == message.place.user
    is_late = _order(message) < float(floor["since"])
    if intent is Intent.RESEARCH or (is_same_asker and intent is Intent.CARRIES_ON):
        # A late delivery may date from when people were talking among themselves.
        return is_same_asker or not is_late
    if not is_late and (intent is Intent.FOR_PEOPLE or not is_same_asker):
        _note(store, message, is_ours=False)
    return False


def _note(store: BaseStore, message: Question, *, is_ours: bool) -> None:
    asker = message.place.user if is_ours else None
    floor = {"asker": asker, "since": _order(message), "is_ours": is_ours}
    _FLOORS.put(store, digest(message.place.conversation), floor)


def _order(message: Question) -> float:
    return float(message.ts or message.place.thread or 0)
