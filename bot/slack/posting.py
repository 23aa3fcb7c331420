"""Every post to Slack: tagged, looked for before it is repeated, in the best form it will take."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from bot.chat import platform
from bot.chat.delivery import Attempt, Refused
from bot.chat.question import Destination, Place, Question
from bot.slack import api, wording
from bot.slack.blocks import replies
from bot.slack.blocks.messages import Feature, Form, Message
from bot.slack.channels import Channels, is_direct
from bot.slack.payloads import Payload
from bot.slack.workspace import Workspace

CLOCK_SKEW_SECONDS = 300

_EVENT = "clinagent_reply"

log = logging.getLogger(__name__)


def reply(slack: Workspace, question: Question, stored: platform.Message, attempt: Attempt) -> None:
    """Reply in the thread, or else at the response URL, or else by direct message."""
    message, refusal = Message(**stored), Refused("nowhere to reply")
    try:
        if question.place.thread:
            post(slack, question, message, attempt)
            return
    except Refused as error:
        refusal = error
    try:
        if question.response_url:
            _respond(slack, question.response_url, question.place.thread, message)
            return
    except Refused as error:
        refusal = error
    log.warning("Question %s is answered in private (%s).", question.id, refusal)
    _reply_directly(slack, question.place, message, attempt, refusal)


def post(slack: Workspace, question: Question, message: Message, attempt: Attempt) -> str:
    """Post once in the question's thread, or else its channel, and return the timestamp."""
    send = partial(_send, slack, question.place.channel, question.place.thread)
    tagged = partial(send, metadata(attempt.tag, question))
    return find(slack, question, attempt) or step_down(slack, message, tagged)


def announce(
    slack: Workspace, to: Destination, stored: Sequence[platform.Message], attempt: Attempt
) -> None:
    if not to.is_person and Channels(slack).refusal(to.id):
        raise Refused("the bot may not work there")
    _announce(slack, to, [Message(**each) for each in stored], attempt.tag, attempt.since)


def can_announce(slack: Workspace, to: Destination) -> bool:
    """A person, or a channel that the bot can read, which posting there only once depends on."""
    if to.is_person or is_direct(to.id):
        return to.is_person
    try:
        slack.api.conversations_history(channel=to.id, limit=1)
    except Refused:
        return False
    return True


def find(
    slack: Workspace,
    question: Question,
    attempt: Attempt,
    is_it: Callable[[Payload], bool] = lambda _: False,
) -> str | None:
    """The timestamp of what an earlier attempt posted. `is_it` knows a post that has no tag."""
    for message in messages_since(slack, question, attempt.since) if attempt.is_repeat else ():
        if tag_of(message) == attempt.tag or is_it(message):
            return str(message["ts"])
    return None


def messages_since(slack: Workspace, question: Question, since: float) -> list[Payload]:
    """What has appeared in the question's thread, or else its channel."""
    oldest = question.ts or _allowing_for_skew(since)
    # Where the bot may not read, a second reply is a lesser harm than none.
    with suppress(Refused):
        return list(_read(slack, question.place.channel, question.place.thread, oldest))
    return []


def step_down(slack: Workspace, message: Message, send: Callable[[Form], str]) -> str:
    """Send the best form that Slack takes. A lack is believed once a lesser form works."""
    lacking, code = [], ""
    for needs, form in message.forms(slack.has):
        try:
            sent = send(form)
        except Refused as error:
            log.warning("Slack refused a reply in %s (%s).", needs or "plain text", error)
            code = str(error)
            if needs and isinstance(error, api.Lacking):
                lacking.append(needs)
        else:
            for feature in lacking:
                slack.note_lack_of(feature)
            return sent
    raise Refused(code)


def metadata(tag: str, question: Question | None = None) -> dict[str, Any]:
    """How a post is found again. Progress names its question, and has no tag."""
    payload = {"question": question and question.id, "part": tag}
    return {"event_type": _EVENT, "event_payload": {k: v for k, v in payload.items() if v}}


def metadata_of(message: Payload) -> dict[str, str]:
    found = message.get("metadata") or {}
    return found["event_payload"] if found.get("event_type", "").startswith("clinagent_") else {}


def tag_of(message: Payload) -> str | None:
    # The first release called a digest's "tag", and a reply's "part".
    return metadata_of(message).get("part") or metadata_of(message).get("tag")


def _respond(slack: Workspace, url: str, thread: str | None, message: Message) -> None:
    """The URL takes five tries in all and never says why it refuses, so a refusal is remembered."""
    private: Feature = "newer blocks in private"
    forms = message.forms(lambda f: slack.has(f) and (f != "newer blocks" or slack.has(private)))
    for tried, (_, form) in enumerate(forms, start=1):
        try:
            api.respond(url, thread, form)
        except Refused as error:
            log.warning("Slack refused a private reply (%s).", error)
            if tried == len(forms):
                raise
        else:
            if tried > 1 and forms[0][0] == "newer blocks":
                slack.note_lack_of(private)
            return


def _reply_directly(
    slack: Workspace, place: Place, message: Message, attempt: Attempt, why: Refused
) -> None:
    asker, note = place.destination(is_person=True), replies.note(wording.REPLY_REFUSED.format(why))
    try:
        # The note has the job's tag, so that it comes once however many parts follow it.
        _announce(slack, asker, [note], attempt.job, attempt.since)
    except Refused:
        lost = wording.REPLY_LOST.format(why)
        slack.api.chat_postEphemeral(channel=place.channel, user=place.user, text=lost)
        # Ends the job's posts, or each further part would bring another of these.
        raise
    # Plain, since its buttons would look for the answer in the wrong conversation.
    _announce(slack, asker, [Message("", [], message.plain)], attempt.tag, attempt.since)


def _announce(
    slack: Workspace, to: Destination, messages: Sequence[Message], tag: str, since: float
) -> None:
    """Post, outside any thread, whichever of the messages are not there yet."""
    channel = slack.api.conversations_open(users=to.id)["channel"]["id"] if to.is_person else to.id
    posted = set(map(tag_of, _read(slack, channel, None, _allowing_for_skew(since))))
    for number, message in enumerate(messages):
        if (part := f"{tag}:{number}") not in posted:
            step_down(slack, message, partial(_send, slack, channel, None, metadata(part)))


def _send(slack: Workspace, channel: str, thread: str | None, tags: Payload, form: Form) -> str:
    response = slack.api.chat_postMessage(
        channel=channel,
        thread_ts=thread,
        metadata=tags,
        parse="none",
        unfurl_links=False,
        unfurl_media=False,
        **form,
    )
    return str(response["ts"])


def _read(slack: Workspace, channel: str, thread: str | None, oldest: str) -> Iterator[Payload]:
    """The messages of a thread, or of a channel outside its threads, with their metadata."""
    replies_there = partial(slack.api.conversations_replies, ts=thread or "")
    read = replies_there if thread else slack.api.conversations_history
    for page in api.pages(read, channel=channel, oldest=oldest, include_all_metadata=True):
        yield from page


def _allowing_for_skew(since: float) -> str:
    return f"{since - CLOCK_SKEW_SECONDS:.6f}"
