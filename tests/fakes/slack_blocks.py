"""Slack's rules for messages and modals, and what a reader would see in them."""

import html
import json
import re

TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
SELF_LINKING = re.compile(r"[a-z]+://\S+|\bwww\.\w\S+|@(?:here|channel|everyone)\b")
MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\(([^()]*)\)")
NEWER = {"container", "context_actions", "data_table", "data_visualization", "markdown", "plan"}
NEWER |= {"table", "task_card"}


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


def choices(content):
    """Each button and menu option, as its label and the action that Slack would send."""
    for node in nodes(content):
        if node.get("type") == "button":
            yield node["text"]["text"], node
        elif node.get("type") == "overflow":
            menu = {"type": "overflow", "action_id": node["action_id"]}
            yield from ((o["text"]["text"], menu | {"selected_option": o}) for o in node["options"])


def check_message(message):
    blocks = message.get("blocks") or []
    require(message.get("text") or blocks, "nothing to post", "no_text")
    require(len(message.get("text") or "") <= 40_000, "Slack would cut the text", "msg_too_long")
    require(len(blocks) <= 50, "over 50 blocks")
    require(sum(block["type"] == "table" for block in blocks) <= 1, "only_one_table_allowed")
    require(_size(blocks) <= 13_000, "over 13,000 characters", "msg_blocks_too_long")
    markdown = [block for block in blocks if block["type"] == "markdown"]
    require(_size(markdown) <= 12_000, "over 12,000 of Markdown", "msg_too_long")
    for block in blocks:
        _check_block(block)


def check_modal(view):
    require(view["type"] == "modal", "not a modal")
    for name in {"title"} | ({"close", "submit"} & set(view)):
        _check_text(view[name], 24, ["plain_text"])
    has_input = any(block["type"] == "input" for block in view["blocks"])
    require("submit" in view or not has_input, "an input needs a submit button")
    require(len(view.get("private_metadata", "")) <= 3000, "private_metadata over 3,000")
    check_view(view)


def check_view(view):
    require(1 <= len(view["blocks"]) <= 100, "a modal has 1 to 100 blocks")
    require(len(json.dumps(view)) <= 250_000, "over 250 kB", "view_too_large")
    named = [block["block_id"] for block in view["blocks"] if "block_id" in block]
    require(len(set(named)) == len(named), "a block_id is repeated")
    for block in view["blocks"]:
        require(block["type"] not in NEWER, f"{block['type']} is for messages")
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
        elif kind in ("markdown", "plan") or "task_id" in node:
            # Whether Slack parses a streamed plan is unconfirmed, so the fake assumes the worst.
            written = [node.get(key) for key in ("text", "title", "details", "output")]
            for text in (text for text in written if isinstance(text, str)):
                parsed.append(text)
                live |= dict(MARKDOWN_LINK.findall(text))
    for text in parsed:
        live |= {label or target: target for target, label in TOKEN.findall(text)}
        live |= {found: found for found in SELF_LINKING.findall(TOKEN.sub("", text))}
    return live


def texts(value):
    found = (node.get(key) for node in nodes(value) for key in ("text", "url"))
    return [text for text in found if isinstance(text, str)]


def _size(value):
    return sum(map(len, texts(value)))


def _check_block(block):
    require(len(block.get("block_id", "")) <= 255, "block_id over 255")
    match block["type"]:
        case "rich_text":
            _check_rich_text(block)
        case "table":
            _check_table(block)
        case "container":
            _check_text(block["title"], 150, ["plain_text"])
            require(1 <= len(block["child_blocks"]) <= 10, "a container has 1 to 10 children")
            for child in block["child_blocks"]:
                is_allowed = child["type"] not in ("container", "markdown", "plan", "rich_text")
                require(is_allowed, f"no {child['type']} in a container")
                _check_block(child)
        case "markdown":
            require(block["text"], "empty Markdown")
        case "plan":
            named = {task["task_id"] for task in block["tasks"]}
            require(len(named) == len(block["tasks"]) <= 50, "up to 50 tasks, each with its own id")
        case "section":
            _check_text(block["text"], 3000)
            require(len(block.get("fields", ())) <= 10, "over 10 fields")
            for text in block.get("fields", ()):
                _check_text(text, 2000)
        case "header":
            _check_text(block["text"], 150, ["plain_text"])
        case "input":
            for name in {"label"} | ({"hint"} & set(block)):
                _check_text(block[name], 2000, ["plain_text"])
            _check_input(block["element"])
        case "context":
            require(1 <= len(block["elements"]) <= 10, "a context has 1 to 10 elements")
            for element in block["elements"]:
                _check_text(element, 3000)
        case "actions":
            require(1 <= len(block["elements"]) <= 25, "actions has 1 to 25 elements")
            actions = {element["action_id"] for element in block["elements"]}
            require(len(actions) == len(block["elements"]), "an action_id is repeated")
            for button in block["elements"]:
                if button["type"] == "overflow":
                    require(2 <= len(button["options"]) <= 5, "a menu has 2 to 5 options")
                    for option in button["options"]:
                        require(1 <= len(option["value"]) <= 150, "an option's value over 150")
                        _check_text(option["text"], 75, ["plain_text"])
                    continue
                require(button["type"] == "button", "the fake knows only buttons")
                require(1 <= len(button.get("value", "-")) <= 2000, "a value has 1 to 2,000")
                _check_text(button["text"], 75, ["plain_text"])
        case kind:
            require(kind == "divider", f"the fake does not know the block {kind}")


def _check_input(element):
    if "placeholder" in element:
        _check_text(element["placeholder"], 150, ["plain_text"])
    match element["type"]:
        case "plain_text_input":
            longest = element.get("max_length", 3000)
            require(1 <= longest <= 3000, "max_length over 3,000")
            require(1 <= len(element.get("initial_value", "-")) <= longest, "a bad initial_value")
        case "number_input":
            require(isinstance(element.get("is_decimal_allowed"), bool), "needs is_decimal_allowed")
            bounds = [element.get(name, "") for name in ("min_value", "max_value")]
            require(all(isinstance(bound, str) for bound in bounds), "a bound must be a string")
        case kind:
            require(kind == "static_select", f"the fake does not know the input {kind}")
            require(1 <= len(element["options"]) <= 100, "a select has 1 to 100 options")
            for option in element["options"]:
                require(1 <= len(option["value"]) <= 150, "an option's value over 150")
                _check_text(option["text"], 75, ["plain_text"])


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
