"""The fake Slack's Home tab, link previews and modal submissions."""

import json
from urllib.parse import urlsplit

from tests.fakes import slack_blocks as rules
from tests.fakes.slack_blocks import require

UNFURL_BLOCKS = {"actions", "context", "divider", "header", "image", "section"}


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

    def submit(self, modal, text, user=None):
        """Fill in a modal's one field and send it. Returns the acknowledgement."""
        (field,) = (block for block in modal.content["blocks"] if block["type"] == "input")
        typed = {field["element"]["action_id"]: {"type": "plain_text_input", "value": text or None}}
        view = modal.content | {"id": "V1", "state": {"values": {field["block_id"]: typed}}}
        payload = {"type": "view_submission", "team": {"id": self._team}, "view": view}
        payload["user"] = {"id": user or self._user, "team_id": self._team}
        ack = self._slack._deliver("interactive", payload)
        if ack.body and "view" in ack.body:
            rules.check_modal(ack.body["view"])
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
