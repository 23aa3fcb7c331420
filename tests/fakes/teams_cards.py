"""What Teams requires of a message, and what a person sees of a card."""

import base64
import json
import re
import struct

CARD = "application/vnd.microsoft.card.adaptive"
# Teams takes about 100 KB, and its documentation advises this.
MESSAGE_BYTES = 80_000
MOST_ACTIONS = 6


class TeamsError(Exception):
    def __init__(self, status, code, why=""):
        super().__init__(f"{status} {code} {why}")
        self.status, self.code = status, code


def require(condition, why, status=400, code="BadArgument"):
    if not condition:
        raise TeamsError(status, code, why)


def size_of(activity):
    text = json.dumps(activity, ensure_ascii=False, separators=(",", ":"))
    return len(re.sub(r"data:image/png;base64,[\w+/=]+", "", text).encode("utf-16-le"))


def check_message(activity):
    attachments = activity.get("attachments", [])
    require(activity.get("type") == "message", "not a message")
    require(size_of(activity) <= MESSAGE_BYTES, "too big", 413, "MessageSizeTooBig")
    require(len(attachments) + bool(activity.get("text")) == 1, "Teams would split it")
    require(attachments or activity.get("textFormat") == "plain", "its text would be Markdown")
    for card in (each["content"] for each in attachments if each["contentType"] == CARD):
        check_card(card)


def check_card(card):
    require(card["version"] == "1.5" and card["body"], "an empty card, or another version")
    ids = [node["id"] for node in nodes(card) if "id" in node and "type" in node]
    require(len(ids) == len(set(ids)), "an id is used twice")
    for node in nodes(card):
        kind = node.get("type")
        require(kind not in ("TextBlock", "FactSet"), "its text would be Markdown")
        require(kind != "TextRun" or (node["text"] and "{{" not in node["text"]), "a bad run")
        require(kind not in ("Table", "Action.Execute") or "fallback" in node, "no fallback")
        require(set(node.get("targetElements", [])) <= set(ids), "a toggle has no target")
        require(len(node.get("actions", [])) <= MOST_ACTIONS, "too many buttons")
        if kind == "Image":
            check_picture(node["url"])


def check_picture(url):
    data = base64.b64decode(url.removeprefix("data:image/png;base64,"), validate=True)
    require(len(data) <= 1_000_000 and max(struct.unpack(">II", data[16:24])) <= 1024, "too large")


def nodes(value, *, unfolded=True):
    """Every object in a card, but for fallbacks and buttons' data."""
    if isinstance(value, dict) and (unfolded or value.get("isVisible", True)):
        yield value
        value = [each for name, each in value.items() if name not in ("fallback", "data")]
    for each in value if isinstance(value, list) else ():
        yield from nodes(each, unfolded=unfolded)


def text_of(card, *, unfolded=False):
    blocks = (node for node in nodes(card, unfolded=unfolded) if "inlines" in node)
    return "\n".join("".join(run["text"] for run in block["inlines"]) for block in blocks)


def cards_of(answer):
    """An answer's cards, once each has passed."""
    from bot.chat.layout.answer import answer_parts
    from bot.teams.cards import replies

    cards = replies.render(answer_parts(answer, private=False), answer)
    for card in cards:
        check_message({"type": "message", "attachments": [{"contentType": CARD, "content": card}]})
    return cards
