"""What was said in a thread since the bot last read it. Only how far it has read is stored."""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import Any

from bot.chat import listening
from bot.chat.delivery import Refused, Unavailable
from bot.chat.layout.worksheet import WITHHELD
from bot.chat.question import Question
from bot.slack import api, channels
from bot.slack.blocks.screening import is_worksheet
from bot.slack.payloads import Payload, plain_text
from bot.slack.workspace import Workspace
from clinagent import ClinAgent
from clinagent.sources.uploads import is_fhir
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

MOST_PAGES = 5
MOST_MESSAGES = 40
MESSAGE_CHARACTERS = 2_000
TIMEOUT_SECONDS = 5

_BOOKMARKS = Collection(("slack", "bookmarks"), Format("This thread"))
_SPEECH = (None, "file_share", "thread_broadcast", "bot_message", "me_message")
_WORDS = ("pretext", "title", "title_link", "text", "value", "url")

log = logging.getLogger(__name__)


def before(slack: Workspace, question: Question) -> str:
    """The unread messages that lead up to the question, a paragraph each. Empty on a failure."""
    place = question.place
    if place.thread is None:
        return ""
    is_direct = channels.is_direct(place.channel)
    if not is_direct and question.ts is None:
        listening.join(slack.store, question)
    read_to = _read_to(question, slack.bot.agent)
    is_first = question.ts in (None, place.thread)
    try:
        # Every direct message is a question, so only the post that opens the thread can be news.
        messages = [] if is_first or (is_direct and read_to) else _fetch(slack, question, read_to)
    except (Refused, Unavailable) as cause:
        log.warning("Question %s goes without its thread (%s).", question.id, cause)
        return ""
    bookmark = {"question": question.id, "from": read_to, "to": question.ts or place.thread}
    _BOOKMARKS.put(slack.store, digest(place.conversation), bookmark)
    return "\n\n".join(filter(None, (_paragraph(m, question) for m in messages)))


def _read_to(question: Question, agent: ClinAgent) -> str | None:
    conversation = question.place.conversation
    bookmark = _BOOKMARKS.get(agent.store, digest(conversation))
    if bookmark is None:
        return None
    answer = agent.recall(bookmark["question"], conversation)
    # What was read for a question that got no answer is needed again by the next try.
    is_wasted = bookmark["question"] == question.id or (answer and answer.status != "answered")
    ts: str | None = bookmark["from" if is_wasted else "to"]
    return ts


def _fetch(slack: Workspace, question: Question, read_to: str | None) -> list[Payload]:
    read, place = slack.api.within(TIMEOUT_SECONDS).conversations_replies, question.place
    paged = api.pages(
        read, channel=place.channel, ts=place.thread, oldest=read_to, latest=question.ts
    )
    pages = list(islice(paged, MOST_PAGES + 1))
    if len(pages) > MOST_PAGES:
        # Pages run from the oldest, and "that trial" must not be taken from stale talk.
        log.info("Question %s goes without its thread, which is too long.", question.id)
        return []
    # The thread's first message comes with every page, whatever the range.
    found = {float(message["ts"]): message for page in pages for message in page}
    unread = [
        found[ts] for ts in sorted(found) if float(read_to or 0) < ts < float(question.ts or 0)
    ]
    return [each for each in unread if _is_news(each, slack.bot_id)][-MOST_MESSAGES:]


def _is_news(message: Payload, us: str) -> bool:
    """The conversation has the bot's own answers already, but not a post that opened a thread."""
    is_root = message.get("thread_ts", message["ts"]) == message["ts"]
    return message.get("subtype") in _SPEECH and (is_root or message.get("bot_id") != us)


def _paragraph(message: Payload, question: Question) -> str:
    if is_worksheet(message) or is_fhir((message.get("text") or "").encode(errors="replace")):
        return WITHHELD
    is_app = bool(message.get("bot_id"))
    # A person's blocks repeat their text, and an app's hold what its text only announces.
    parts = [message.get("text") or "", *_words_in(message.get("blocks") if is_app else None)]
    parts += _words_in(message.get("attachments"))
    lines = "\n".join(plain_text(part, None) for part in dict.fromkeys(parts)).splitlines()
    text = "\n".join(line for line in lines if line.strip())
    if len(text) > MESSAGE_CHARACTERS:
        text = text[:MESSAGE_CHARACTERS].rsplit(maxsplit=1)[0] + " …"
    person = "The asker" if message.get("user") == question.place.user else "A colleague"
    return text and f"{'An app' if is_app else person} wrote: {text}"


def _words_in(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for child in node:
            yield from _words_in(child)
    elif isinstance(node, dict) and node.get("type") not in ("actions", "context_actions"):
        for key, child in node.items():
            if key in _WORDS and isinstance(child, str):
                yield child
            else:
                yield from _words_in(child)
