"""The jobs behind `/clinagent watch`, `watches` and `unwatch`, and the Watch button."""

import re
import time
from dataclasses import asdict
from typing import Any

from dbos import DBOS

from bot.chat import delivery, wording
from bot.chat.jobs import queue
from bot.chat.question import Job, Question
from bot.slack import blocks, destinations
from bot.slack import posting as reply
from bot.slack.blocks import watches as shown
from bot.slack.destinations import Destination
from clinagent.errors import ClinAgentError
from clinagent.records import ids
from clinagent.watch import Subject, Watch, subjects_in, subjects_of

BUTTON = "button"
# In lower case only: ME is a state and an illness.
_FOR_ME = re.compile(r"^(?:for )?me(?:\s+|$)|\s+(?:for )?me$")
_POINTING = re.compile(r"(?:it|them|this|that|these|those)(?: \w+)?", re.IGNORECASE)

Outcome = tuple[list[blocks.Message], bool]
"""A reply, and whether it tells of a change to the watches."""


def manage_watches(question: Question, verb: str, answer_id: str = "", *, job_id: str) -> None:
    """The question's text is what followed the verb."""
    line = f"watches:{question.place.team}:{question.place.user}"
    queue.enqueue(_manage, question.to_job(), verb, answer_id, job_id=job_id, line=line)


@queue.workflow("manage_watches")
def _manage(job: Job, verb: str, answer_id: str) -> None:
    outcome = _carry_out(job, verb, answer_id)
    if not (outcome["is_public"] and _announce(job, outcome)):
        for message in outcome["messages"]:
            queue.post(job, message)
    queue.tell_of_redaction(job)


@DBOS.step(name="change_watches")
def _carry_out(job: Job, verb: str, answer_id: str) -> dict[str, Any]:
    question = Question.from_job(job)
    try:
        text, is_for_me = _FOR_ME.subn("", question.text.strip())
        # A channel must not learn of a private lookup because its button was pressed.
        is_private = verb == BUTTON and not question.place.thread
        to = _destination(question, verb, bool(is_for_me) or is_private)
        if verb == "watches":
            messages, is_change = shown.listing(_watches(to), to.is_person), False
        elif verb == "unwatch":
            messages, is_change = _unwatch(text, to)
        else:
            subject = _behind(question, answer_id) if verb == BUTTON else _read(question, text)
            owner = question.place.user if to.is_person else None
            made, held = queue.agent.watches.add(subject, owner, str(to))
            messages, is_change = shown.added(made, held, to.is_person), bool(made)
    except Exception as error:
        reason = queue.reason(question, error) or wording.OUR_FAULT
        return {"messages": queue.note(reason), "is_public": False}
    # A channel is told what it will hear about. A button's reply is in its thread already.
    is_public = is_change and not to.is_person and not question.place.thread
    return {"messages": list(map(asdict, messages)), "is_public": is_public, "at": time.time()}


@DBOS.step(name="announce_watches")
def _announce(job: Job, outcome: dict[str, Any]) -> bool:
    question = Question.from_job(job)
    channel = Destination(question.place.team, question.place.channel, is_person=False)
    messages = [blocks.Message(**message) for message in outcome["messages"]]
    try:
        delivery.persist(
            lambda: destinations.send_once(
                queue.slack, queue.agent.store, channel, messages, question.id, outcome["at"]
            )
        )
    except reply.Refused:
        return False
    return True


def _destination(question: Question, verb: str, is_for_me: bool) -> Destination:
    place = question.place
    channel = Destination(place.team, place.channel, is_person=False)
    if not is_for_me and not place.channel.startswith("D"):
        # A channel that the bot has left can still see and end its watches.
        is_managing = verb in ("watches", "unwatch") and _watches(channel)
        if is_managing or destinations.is_member(queue.slack, place.channel):
            return channel
    return Destination(place.team, place.user, is_person=True)


def _watches(to: Destination) -> list[Watch]:
    return queue.agent.watches.of(str(to))


def _read(question: Question, text: str) -> Subject:
    if not text:
        raise ClinAgentError(shown.HOW_TO)
    if _POINTING.fullmatch(text):
        raise ClinAgentError(shown.NAME_IT)
    if named := subjects_in(text):
        return named
    # A conversation of its own, or the words would be read as narrowing an earlier search.
    conversation = f"{question.place.conversation}:{question.id}"
    answer = queue.agent.ask(text, conversation, question_id=question.id, asker=question.place.user)
    subject = subjects_of(answer)
    if isinstance(subject, list):
        # An answer about a name also cites the other trials of that name.
        return ids.find_nct_ids(text) or subject[:1]
    return subject


def _behind(click: Question, answer_id: str) -> Subject:
    answer = queue.agent.recall(answer_id, click.place.conversation)
    if answer is None:
        raise ClinAgentError(wording.NO_ANSWER)
    return subjects_of(answer)


def _unwatch(text: str, to: Destination) -> Outcome:
    watches = _watches(to)
    words = [*ids.find_nct_ids(text), *re.findall(r"[^\s,#.]+", ids.without_ids(text).lower())]
    # A trial's title opens with its acronym.
    names = {watch.title.partition(": ")[0].lower(): watch for watch in watches if not watch.query}
    names |= {name: watch for watch in watches for name in (str(watch.number), watch.id)}
    chosen = watches if words == ["all"] else [names[word] for word in words if word in names]
    if not chosen or (words != ["all"] and set(words) - names.keys() - {"and"}):
        problem = "Nothing was removed. Give a watch's number, its NCT ID, or “all”."
        return [*blocks.note(problem), *shown.listing(watches, to.is_person)], False
    unique = {watch.id: watch for watch in chosen}
    queue.agent.watches.remove(str(to), unique)
    return shown.removed(list(unique.values()), to.is_person), True
