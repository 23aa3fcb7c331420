"""Slack's rules for messages and modals, and what a reader would see in them."""

import html
import json
import re

TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
SELF_LINKING = re.compile(r"[a-z]+://\S+|\bwww\.\w\S+|@(?:here|channel|everyone)\b")


class SlackError(Exception):
    """Its first argument is the code that Slack replies with."""


def require(condition, why, code="invalid_blocks"):
    if not condition:
        raise SlackError(code, why)


def nodes(value):
    """Every object in a tree of blocks, in reading order."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from nodes(child)


def check_message(message):
    blocks = message.get("blocks") or []
    require(message.get("text") or blocks, "nothing to post", "no_text")
    require(len(message.get("text") or "") <= 40_000, "Slack would cut the text", "msg_too_long")
    require(len(blocks) <= 50, "over 50 blocks")
    require(sum(block["type"] == "table" for block in blocks) <= 1, "only_one_table_allowed")
    require(_size(blocks) <= 13_000, "over 13,000 characters", "msg_blocks_too_long")
    for block in blocks:
        _check_block(block)


def check_modal(view):
    require(view["type"] == "modal", "not a modal")
    for name in {"title"} | ({"close", "submit"} & set(view)):
        _check_text(view[name], 24, ["plain_text"])
    require(1 <= len(view["blocks"]) <= 100, "a modal has 1 to 100 blocks")
    require(len(json.dumps(view)) <= 250_000, "over 250 kB", "view_too_large")
    for block in view["blocks"]:
        require(block["type"] != "table", "tables are for messages")
        _check_block(block)


def visible_text(content):
    """What is on the screen: the blocks, or without any the top-level text."""
    if not content.get("blocks"):
        text = TOKEN.sub(lambda token: token[2] or token[1], content["text"])
        return html.unescape(text).replace("\u2060", "")
    pieces = []
    for node in nodes(content["blocks"]):
        if node.get("type") in ("text", "link"):
            pieces.append(node.get("text") or node["url"])
        elif node.get("type") in ("plain_text", "mrkdwn", "raw_text"):
            pieces.append(f"\n{node['text']}")
        elif node.get("type", "").startswith("rich_text_"):
            pieces.append("\n")
    return "".join(pieces).strip()


def live_parts(content):
    """Every link and mention that Slack would act on, as {label: target}."""
    live, parsed = {}, [content.get("text") or ""]
    for node in nodes(content.get("blocks")):
        kind = node.get("type")
        if kind == "link":
            live[node.get("text") or node["url"]] = node["url"]
        elif kind in ("user", "channel", "usergroup", "broadcast"):
            live[f"@{kind}"] = node.get(f"{kind}_id") or node["range"]
        elif kind == "mrkdwn":
            parsed.append(node["text"])
    for text in parsed:
        live |= {label or target: target for target, label in TOKEN.findall(text)}
        live |= {found: found for found in SELF_LINKING.findall(TOKEN.sub("", text))}
    return live


def _size(value):
    texts = (node.get(key) for node in nodes(value) for key in ("text", "url"))
    return sum(len(text) for text in texts if isinstance(text, str))


def _check_block(block):
    require(len(block.get("block_id", "")) <= 255, "block_id over 255")
    match block["type"]:
        case "rich_text":
            _check_rich_text(block)
        case "table":
            _check_table(block)
        case "section":
            _check_text(block["text"], 3000)
        case "context":
            require(1 <= len(block["elements"]) <= 10, "a context has 1 to 10 elements")
            for element in block["elements"]:
                _check_text(element, 3000)
        case "actions":
            require(1 <= len(block["elements"]) <= 25, "actions has 1 to 25 elements")
            for button in block["elements"]:
                require(button["type"] == "button", "the fake knows only buttons")
                require(1 <= len(button.get("value", "-")) <= 2000, "a value has 1 to 2,000")
                _check_text(button["text"], 75, ["plain_text"])
        case kind:
            require(kind == "divider", f"the fake does not know the block {kind}")


def _check_text(text, limit, kinds=("plain_text", "mrkdwn")):
    require(text["type"] in kinds, f"{text['type']} is not allowed here")
    require(1 <= len(text["text"]) <= limit, f"text must have 1 to {limit} characters")


def _check_rich_text(block):
    require(block["elements"], "empty rich_text")
    for part in block["elements"]:
        sections, kinds = [part], ("section", "quote", "preformatted")
        if part["type"] == "rich_text_list":
            require(part["style"] in ("bullet", "ordered"), "unknown list style")
            require(0 <= part.get("indent", 0) <= 8, "indent over 8")
            sections, kinds = part["elements"], ("section",)
        for section in sections:
            require(section["type"].removeprefix("rich_text_") in kinds, "misplaced element")
            require(section["elements"], "empty section")
            for element in section["elements"]:
                field = {"text": "text", "link": "url", "user": "user_id"}.get(element["type"])
                require(element.get(field), f"empty or unknown {element['type']} element")
                styles = set(element.get("style", ()))
                require(styles <= {"bold", "italic", "strike", "code"}, "unknown style")


def _check_table(table):
    rows = table["rows"]
    require(1 <= len(rows) <= 100, "a table has 1 to 100 rows")
    require(len(table.get("column_settings", ())) <= 20, "over 20 column settings")
    require(_size(rows) <= 10_000, "a table over 10,000 characters")
    for row in rows:
        require(1 <= len(row) == len(rows[0]) <= 20, "rows have 1 to 20 cells, all alike")
        for cell in row:
            if cell["type"] == "rich_text":
                _check_rich_text(cell)
            else:
                _check_text(cell, 10_000, ["raw_text"])
