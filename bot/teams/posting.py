"""Posting once, to a service that can neither be searched nor told that a post is a repeat.

So each message begins as a placeholder, whose id is stored, and is then updated, which is safe to
repeat. A crash or a lost reply between posting and storing strands a placeholder, never an answer.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial

from bot.chat.delivery import Attempt, Refused, Unavailable
from bot.chat.platform import Message, Shown
from bot.chat.question import Destination, Question
from bot.chat.queue import remember, remembered
from bot.teams import api, places, wording
from bot.teams.cards import elements
from bot.teams.tenant import Tenant
from clinagent import Progress
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

_PROGRESS = "progress"
_DELETED = "ActivityNotFoundInConversation"
# A digest that fails is sent again by another job, so its ids can't be kept with the first.
_DIGESTS = Collection((places.NAME, "digests"), Format("The last digest"), is_disposable=True)

log = logging.getLogger(__name__)


@dataclass
class Reporter:
    """Shows no steps, since updates count towards the rate limits. Teams has no Stop."""

    shown: Shown

    def on_step(self, news: Progress) -> None:
        pass

    def is_stopped(self) -> bool:
        return False


def progress(teams: Tenant, question: Question) -> AbstractContextManager[Reporter]:
    """The answer is worked on even if its placeholder can't be posted yet."""
    id_ = remembered(_PROGRESS)
    with suppress(Refused, Unavailable):
        id_ = id_ or _placeholder(teams, address(question), partial(remember, _PROGRESS))
    return nullcontext(Reporter(Shown(stream=id_, may_have_strays=False)))


def finish(teams: Tenant, question: Question, stream: str, message: Message, _: Attempt) -> bool:
    return _fill(teams, address(question), stream, message)


def settle(teams: Tenant, question: Question, shown: Shown, is_kept: bool, _: Attempt) -> None:
    if shown["stream"] and not is_kept:
        with suppress(Refused):
            teams.connector.delete(address(question), shown["stream"])


def reply(teams: Tenant, question: Question, message: Message, attempt: Attempt) -> None:
    known = remembered(attempt.tag)
    _post(teams, address(question), message, known, partial(remember, attempt.tag))


def can_announce(teams: Tenant, to: Destination) -> bool:
    return places.address_of(teams.store, to) is not None


def announce(teams: Tenant, to: Destination, messages: Sequence[Message], attempt: Attempt) -> None:
    """In a channel, each message starts a thread."""
    if not (there := places.address_of(teams.store, to)):
        raise Refused("no known address")
    key, owner = digest(str(to)), {"asker": to.id} if to.is_person else {}
    last = _DIGESTS.get(teams.store, key)
    ids = last["ids"] if last and last["tag"] == attempt.tag else {}

    def keep(number: str, id_: str) -> None:
        ids[number] = id_
        _DIGESTS.put(teams.store, key, {"tag": attempt.tag, "ids": ids, **owner})

    for number, message in enumerate(messages):
        _post(teams, there, message, ids.get(str(number)), partial(keep, str(number)))


def address(question: Question) -> str:
    assert question.response_url
    return question.response_url


def _post(
    teams: Tenant, to: str, message: Message, known: str | None, keep: Callable[[str], None]
) -> None:
    if known and _fill(teams, to, known, message):
        return
    id_ = _placeholder(teams, to, keep)
    if not _fill(teams, to, id_, message):
        raise Unavailable("the placeholder is gone")


def _placeholder(teams: Tenant, to: str, keep: Callable[[str], None]) -> str:
    id_ = teams.connector.post(to, _plain(wording.WORKING))
    keep(id_)
    return id_


def _fill(teams: Tenant, to: str, id_: str, card: Message) -> bool:
    """Put the card in a placeholder's place, or else its words. False if that was deleted."""
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    try:
        teams.connector.update(to, id_, {"type": "message", "attachments": [attachment]})
    except Refused as error:
        if str(error) == _DELETED:
            return False
        log.warning("Teams refused a card (%s).", error)
        words = f"{elements.plain(card['body'])}\n\n{wording.CARD_REFUSED.format(error)}"
        teams.connector.update(to, id_, _plain(words))
    return True


def _plain(text: str) -> api.Json:
    return {"type": "message", "textFormat": "plain", "text": text}
