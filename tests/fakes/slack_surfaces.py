"""The fake Slack's Home tab, link previews and modal submissions."""

import json
from urllib.parse import urlsplit

from tests.fakes import slack_blocks as rules
from tests.fakes.slack_blocks import require

UNFURL_BLOCKS = {"actions", "context", "divider", "header", "image", "section"}


def _state(element, value):
    """Slack sends every input, with null for one that was left empty."""
    if element["type"] == "static_select":
        chosen = (option for option in element["options"] if option["text"]["text"] == value)
        state = {"selected_option": next(chosen) if value else None}
    else:
        state = {"value": element.get("initial_value") if value is None else value or None}
    return {element["action_id"]: {"type": element["type"], **state}}


class Surfaces:
    def __init__(self, slack, team, user):
        self.homes, self.cards = {}, {}
        self._slack, self._team, self._user = slack, team, user
        self._pasted, self._open = {}, {}

    def open_home(self, user=None, tab="home"):
        """What the person sees there."""
        user = user or self._user
        event = {"type": "app_home_opened", "user": user, "channel": "D0ADA", "tab": tab}
        self._slack.send_event(event | {"event_ts": self._slack._ts()})
        return self.homes.get(user)

    def paste(self, *urls, channel="C0TRIALS", draft=False):
        """Share links, and return the event. Their cards arrive in `cards`, by address."""
        key = self._slack._ts()
        event = {"type": "link_shared", "user": self._user, "unfurl_id": key, "event_ts": key}
        event["links"] = [{"url": url, "domain": urlsplit(url).hostname} for url in urls]
        if draft:
            event |= {"source": "composer", "channel": "COMPOSER", "message_ts": f"U-{key}"}
        else:
            event |= {"source": "conversations_history", "channel": channel, "message_ts": key}
        self._pasted[key, event["source"]] = urls
        self._slack.send_event(event)
        return event

    def submit(self, modal, text=None, user=None, **by_block):
        """Fill in a modal's one field, or fields by their ids. Returns the acknowledgement."""
        fields = {b["block_id"]: b["element"] for b in modal.content["blocks"] if "element" in b}
        by_block = dict.fromkeys(fields, text) if text is not None else by_block
        assert by_block.keys() <= fields.keys(), "The modal has no such field."
        values = {name: _state(element, by_block.get(name)) for name, element in fields.items()}
        view = modal.content | {"id": "V1", "state": {"values": values}}
        payload = {"type": "view_submission", "team": {"id": self._team}, "view": view}
        payload["user"] = {"id": user or self._user, "team_id": self._team}
        ack = self._slack._deliver("interactive", payload)
        if ack.body and "view" in ack.body:
            rules.check_modal(ack.body["view"])
        if ack.body and "errors" in ack.body:
            require(ack.body["errors"].keys() <= fields.keys(), "an error for no input")
        return ack

    def press(self, modal, label):
        """Press a button in a modal, which the bot may then change in place."""
        (button,) = (action for text, action in rules.choices(modal.content) if text == label)
        view_id = f"V{modal.ts}"
        self._open[view_id] = modal
        payload = {"type": "block_actions", "team": {"id": self._team}, "actions": [button]}
        payload |= {"user": {"id": self._user, "team_id": self._team}}
        payload |= {"container": {"type": "view", "view_id": view_id}}
        payload |= {"view": modal.content | {"id": view_id}}
        assert self._slack._deliver("interactive", payload), "The press was not acknowledged."

    def call(self, method, arguments):
        if method == "views.update":
            require(arguments["view_id"] in self._open, "no such view", "not_found")
            rules.check_modal(arguments["view"])
            self._open[arguments["view_id"]].content = arguments["view"]
            return {"view": {"id": arguments["view_id"]}}
        if method == "views.publish":
            view = arguments["view"]
            require(view["type"] == "home", "not a Home tab")
            rules.check_view(view)
            self.homes[arguments["user_id"]] = view
            return {"view": {"id": "VHOME"}}
        pasted = self._pasted.get((arguments.get("unfurl_id"), arguments.get("source")))
        require(pasted, "no such message", "invalid_unfurl_id")
        unfurls = arguments["unfurls"]
        for url, card in (json.loads(unfurls) if isinstance(unfurls, str) else unfurls).items():
            require(url in pasted, "not in the message", "cannot_unfurl_message")
            require({block["type"] for block in card["blocks"]} <= UNFURL_BLOCKS, "not in unfurls")
            rules.check_message(card)
            self.cards[url] = card
        return {}
