"""What Teams sends, as far as the bot reads it."""

import html
import re
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from bot.teams import wording
from clinagent.records import ids

_MENTION = re.compile(r"<at\b[^<>]*>([^<>]*)</at>")
_QUOTE_OR_FILE = re.compile(r"</?(?:quoted|attachment)\b[^<>]*>")
# With its semicolon only: `html.unescape` alone would find "&para" in an address.
_ENTITY = re.compile(r"&#?\w{1,8};")
_LINK = re.compile(r'\bhref="([^"]+)"')


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class Account(_Part):
    id: str
    aad_object_id: str | None = None


class Conversation(_Part):
    id: str
    conversation_type: str | None = None
    tenant_id: str | None = None


class ChannelData(_Part):
    tenant: Account


class Entity(_Part):
    mentioned: Account | None = None
    text: str | None = None


class Attachment(_Part):
    content_type: str
    name: str | None = None
    content: Any = None


class Activity(_Part):
    type: str
    id: str
    channel_id: str
    service_url: str
    sender: Account = Field(alias="from")
    recipient: Account
    conversation: Conversation
    channel_data: ChannelData
    timestamp: datetime = Field(default_factory=lambda: datetime.now(UTC))
    text: str | None = None
    entities: list[Entity] | None = None
    attachments: list[Attachment] | None = None
    name: str | None = None
    """Which kind of invoke it is."""
    value: Any = None
    action: str | None = None

    @property
    def is_personal(self) -> bool:
        return self.conversation.conversation_type == "personal"

    @property
    def is_for_us(self) -> bool:
        """Said to the bot by a person. A bot's id starts with 28."""
        is_addressed = self.is_personal or bool(self._our_mentions())
        return is_addressed and not self.sender.id.startswith("28:")

    @property
    def words(self) -> str:
        """What the person typed, without Teams's markup or the mention of the bot."""
        text = _QUOTE_OR_FILE.sub("", self.text or "")
        for mention in filter(None, self._our_mentions()):
            text = re.sub(rf"{re.escape(mention)}[,:]? ?", "", text)
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MENTION.sub(r"@\1", text))
        text = text.replace("\u00a0", " ").replace("\r\n", "\n").strip()
        # Copied from a reply's instructions, it is no real mention. A slash is Slack's habit.
        text = text.removeprefix(wording.MENTION).removeprefix("/")
        # Teams shows a pasted link as its page's title, and its address is only in the HTML.
        named = set(ids.find_ids(text))
        hidden = [url for url in self._links() if set(ids.find_ids(url)) - named]
        return " ".join([text, *(f"({url})" for url in hidden)]).strip()

    def _our_mentions(self) -> list[str]:
        mentions = [each for each in self.entities or [] if each.mentioned]
        us = self.recipient.id
        return [each.text or "" for each in mentions if each.mentioned and each.mentioned.id == us]

    def _links(self) -> list[str]:
        pages = (a.content for a in self.attachments or [] if a.content_type == "text/html")
        return list(
            dict.fromkeys(html.unescape(url) for p in pages for url in _LINK.findall(str(p)))
        )
