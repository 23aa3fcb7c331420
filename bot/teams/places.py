"""Which conversation an activity is in, and the addresses that a digest needs later.

A place's `thread` is the id of a channel thread's first message. A chat has no threads, so there it
is the kind of chat and when its latest conversation began.
"""

from string import digits

from langgraph.store.base import BaseStore

from bot.chat.question import Destination, Place, Question
from bot.teams import api
from bot.teams.activity import Activity
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

NAME = "teams"

_PERSONAL, _GROUP = "personal-", "group-"
_STARTS = Collection((NAME, "starts"), Format("This chat"))
_ADDRESSES = Collection((NAME, "addresses"), Format("This chat's address"))


def question_in(store: BaseStore, activity: Activity, text: str = "") -> Question:
    """For a verified activity only, since our token will go to its address."""
    place = _place_of(store, activity)
    return Question(
        id=place.id_of(activity.id),
        text=text,
        place=place,
        ts=None if activity.id == place.thread else f"{activity.timestamp.timestamp():.6f}",
        response_url=api.address_of(activity.service_url, activity.conversation.id),
    )


def is_personal(thread: str | None) -> bool:
    return (thread or "").startswith(_PERSONAL)


def is_chat(thread: str | None) -> bool:
    return (thread or "").startswith((_PERSONAL, _GROUP))


def is_same_chat(thread: str | None, other: str | None) -> bool:
    """Whether `other` could name an earlier conversation in this thread's chat."""
    kind = (thread or "").rstrip(digits)
    return is_chat(thread) and (other or "").rstrip(digits) == kind


def thread_of(conversation: str) -> str:
    return conversation.rpartition(":")[2]


def start_anew(store: BaseStore, said: Question) -> Question:
    """The message, as the first of its chat's next conversation. Safe to repeat, however late."""
    place, at = said.place, round(float(said.ts or 0) * 1000)
    if at > _start_of(store, place.channel):
        _STARTS.put(store, digest(place.channel), {"at": at, **_owner(place)})
    return said.in_thread(f"{_PERSONAL if is_personal(place.thread) else _GROUP}{at}")


def note_address(store: BaseStore, question: Question) -> None:
    """A personal chat is its person's address, and any other place is its channel's."""
    place = question.place
    to = place.destination(is_person=is_personal(place.thread))
    address = api.without_thread(question.response_url or "")
    if address_of(store, to) != address:
        _ADDRESSES.put(store, digest(str(to)), {"address": address, **_owner(place)})


def address_of(store: BaseStore, to: Destination) -> str | None:
    known = _ADDRESSES.get(store, digest(str(to)))
    return known["address"] if known else None


def _place_of(store: BaseStore, activity: Activity) -> Place:
    channel, _, thread = activity.conversation.id.partition(";messageid=")
    if activity.conversation.conversation_type != "channel":
        thread = f"{_PERSONAL if activity.is_personal else _GROUP}{_start_of(store, channel)}"
    return Place(
        platform=NAME,
        team=activity.channel_data.tenant.id.lower(),
        channel=channel,
        user=f"{NAME}:{activity.sender.aad_object_id or activity.sender.id}",
        thread=thread or digest(activity.id),
    )


def _start_of(store: BaseStore, chat: str) -> int:
    start = _STARTS.get(store, digest(chat))
    return start["at"] if start else 0


def _owner(place: Place) -> dict[str, str]:
    """So that `forget` erases what is kept about a personal chat."""
    return {"asker": place.user} if is_personal(place.thread) else {}
