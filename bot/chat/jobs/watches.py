"""The job behind `watch`, `watches` and `unwatch`, and the Watch button."""

import re
import time
from functools import partial
from typing import Any

from bot.chat.bot import Job
from bot.chat.delivery import Attempt, Refused
from bot.chat.layout import watches as layout
from bot.chat.question import Destination
from bot.chat.queue import step, workflow
from clinagent.errors import ClinAgentError
from clinagent.records import ids
from clinagent.styled.text import Line, Span
from clinagent.watch import Subject, subjects_in, subjects_of

BUTTON = "button"
# In lower case only: ME is a state and an illness.
_FOR_ME = re.compile(r"^(?:for )?me(?:\s+|$)|\s+(?:for )?me$")
_PACE = r"(weekly|daily|(?:every|each|once a) (?:week|day))"
# "Once weekly" and "twice daily" are doses.
_HOW_OFTEN = re.compile(rf"^{_PACE}[,:]?\s+|(?<!once)(?<!twice),?\s\(?{_PACE}\)?$", re.IGNORECASE)
_POINTING = re.compile(r"(?:it|them|this|that|these|those)(?: \w+)?", re.IGNORECASE)


@workflow("manage_watches")
def manage(job: Job, verb: str, answer_id: str) -> None:
    """The question's text is what followed the verb."""
    outcome = _carry_out(job, verb, answer_id)
    if not (outcome["is_public"] and _announce(job, outcome)):
        job.post(outcome["messages"])
    job.tell_of_redaction()


@step("change_watches")
def _carry_out(job: Job, verb: str, answer_id: str) -> dict[str, Any]:
    watches, command = job.bot.watches, job.platform.command
    try:
        text, is_for_me = _FOR_ME.subn("", job.question.text.strip())
        text, weekly = _without_pace(text) if verb == "watch" else (text, None)
        if weekly is not None and not is_for_me:
            text, is_for_me = _FOR_ME.subn("", text)
        # A channel must not learn of a private lookup because its button was pressed.
        to = _destination(job, verb, bool(is_for_me) or (verb == BUTTON and job.place.is_private))
        if verb == "watches":
            lines, is_change = layout.listing(watches.of(str(to)), to.is_person, command), False
        elif verb == "unwatch":
            lines, is_change = _unwatch(job, text, to)
        else:
            subject = subjects_of(job.recall(answer_id)) if verb == BUTTON else _read(job, text)
            asker = job.place.user if to.is_person else None
            made, held = watches.add(subject, asker, str(to), weekly)
            lines, is_change = layout.added(made, held, to.is_person, command), bool(made)
    except Exception as error:
        return {"messages": job.note(job.reason(error)), "is_public": False}
    # A channel is told what it will hear about. A button's reply is in its thread already.
    is_public = is_change and not to.is_person and job.place.is_private
    return {"messages": job.render(lines), "is_public": is_public, "at": time.time()}


@step("announce_watches")
def _announce(job: Job, outcome: dict[str, Any]) -> bool:
    channel = job.place.destination(is_person=False)
    attempt = Attempt(job.question.id, outcome["at"])
    try:
        job.bot.delivery.once(partial(job.platform.announce, channel, outcome["messages"]), attempt)
    except Refused:
        return False
    return True


def _without_pace(text: str) -> tuple[str, bool | None]:
    """The rest of the text, and whether it says weekly, if it opens or ends with how often."""
    said = _HOW_OFTEN.search(text)
    return (_HOW_OFTEN.sub("", text, 1), "week" in said[0].lower()) if said else (text, None)


def _destination(job: Job, verb: str, is_for_me: bool) -> Destination:
    channel, person = job.place.destination(is_person=False), job.place.destination(is_person=True)
    is_managing = verb in ("watches", "unwatch")

    def is_in_reach(to: Destination) -> bool:
        return job.bot.delivery.persist(partial(job.platform.can_announce, to), tries=4)

    # A channel that the bot has left can still see and end its watches.
    has_watches = is_managing and job.bot.watches.of(str(channel))
    if not is_for_me and (has_watches or is_in_reach(channel)):
        return channel
    if is_managing or is_in_reach(person):
        return person
    raise ClinAgentError(layout.OUT_OF_REACH)


def _read(job: Job, text: str) -> Subject:
    if not text:
        raise ClinAgentError(layout.HOW_TO.format(job.platform.command))
    if _POINTING.fullmatch(text):
        raise ClinAgentError(layout.NAME_IT)
    if named := subjects_in(text):
        return named
    # A conversation of its own, or the words would be read as narrowing an earlier search.
    conversation = f"{job.place.conversation}:{job.question.id}"
    answer = job.bot.agent.ask(
        text, conversation, question_id=job.question.id, asker=job.place.user
    )
    subject = subjects_of(answer)
    if isinstance(subject, list):
        # An answer about a name also cites the other trials of that name.
        return ids.find_nct_ids(text) or subject[:1]
    return subject


def _unwatch(job: Job, text: str, to: Destination) -> tuple[list[Line], bool]:
    """The reply, and whether any watch was removed."""
    watches = job.bot.watches.of(str(to))
    words = [*ids.find_nct_ids(text), *re.findall(r"[^\s,#.]+", ids.without_ids(text).lower())]
    # A trial's title opens with its acronym.
    names = {
        watch.title.partition(": ")[0].lower(): watch for watch in watches if watch.is_of_a_trial
    }
    names |= {name: watch for watch in watches for name in (str(watch.number), watch.id)}
    chosen = watches if words == ["all"] else [names[word] for word in words if word in names]
    if not chosen or (words != ["all"] and set(words) - names.keys() - {"and"}):
        problem = Line([Span("Nothing was removed. Give a watch's number, its NCT ID, or “all”.")])
        return [problem, *layout.listing(watches, to.is_person, job.platform.command)], False
    unique = {watch.id: watch for watch in chosen}
    job.bot.watches.remove(str(to), unique)
    return layout.removed(list(unique.values()), to.is_person), True
