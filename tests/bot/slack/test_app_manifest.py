"""The manifest asks for all that the code uses, and for nothing else."""

import ast
import re
from unittest import mock

import pytest
import yaml
from slack_sdk import WebClient

from bot.slack import listeners
from bot.slack.listeners import unfurls
from tests.fakes.slack import REPOSITORY

# Slack has one subscription for each kind of conversation, and Bolt one listener for them all.
SUBSCRIPTIONS = {"message": {"message.channels", "message.groups", "message.im", "message.mpim"}}
HISTORY = {"channels:history", "groups:history", "im:history", "mpim:history"}
SCOPES = {
    "agent_session_stopped": {"assistant:write"},
    "app_home_opened": set(),
    "app_mention": {"app_mentions:read"},
    "link_shared": {"links:read"},
    "message.channels": {"channels:history"},
    "message.groups": {"groups:history"},
    "message.im": {"im:history"},
    "message.mpim": {"mpim:history"},
    "agents.sessions.rename": {"chat:write"},
    "agents.sessions.setStatus": {"chat:write"},
    "apps.connections.open": set(),
    "auth.test": set(),
    "chat.appendStream": {"chat:write"},
    "chat.delete": {"chat:write"},
    "chat.postEphemeral": {"chat:write"},
    "chat.postMessage": {"chat:write"},
    "chat.startStream": {"chat:write"},
    "chat.stopStream": {"chat:write"},
    "chat.unfurl": {"links:write"},
    "chat.update": {"chat:write"},
    "conversations.history": HISTORY,
    "conversations.info": {"channels:read", "groups:read", "mpim:read"},
    "conversations.open": {"im:write"},
    "conversations.replies": HISTORY,
    "files.completeUploadExternal": {"files:write"},
    "files.getUploadURLExternal": {"files:write"},
    "files.info": {"files:read"},
    "files.upload.v2": {"files:write"},
    "views.open": set(),
    "views.publish": set(),
    "views.update": set(),
}


class Registrations:
    """Stands in for the Bolt app, and notes what is registered under each kind of listener."""

    def __init__(self):
        self.seen = []

    def __getattr__(self, kind):
        def register(name, **_):
            self.seen.append((kind, name))
            return lambda listener: listener

        return register

    def of(self, kind):
        return {name for seen, name in self.seen if seen == kind}


@pytest.fixture(scope="module")
def manifest():
    return yaml.safe_load((REPOSITORY / "manifest.yml").read_text())


@pytest.fixture(scope="module")
def app():
    app = Registrations()
    listeners.register(app, mock.Mock())
    return app


@pytest.fixture(scope="module")
def events(app):
    return {event for name in app.of("event") for event in SUBSCRIPTIONS.get(name, {name})}


@pytest.fixture(scope="module")
def methods():
    """Every Web API method that the source names, as the client's attribute or as a string."""
    known = {name for name in vars(WebClient) if re.fullmatch(r"(?!api_)[a-z]+_\w+", name)}
    sources = [path.read_text() for path in REPOSITORY.glob("bot/**/*.py")]
    others = (path.read_text() for path in REPOSITORY.glob("clinagent/**/*.py"))
    sources += [source for source in others if "slack_sdk" in source]
    named = set()
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Attribute):
            named.add(node.attr)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            named.add(node.value.replace(".", "_"))
    return {name.replace("_", ".") for name in named & known}


def test_the_events_are_those_that_are_listened_for(manifest, events):
    assert set(manifest["settings"]["event_subscriptions"]["bot_events"]) == events


def test_the_commands_and_shortcuts_are_those_that_are_handled(manifest, app):
    features = manifest["features"]
    handled = {
        (kind, name) for kind in ("message", "global") for name in app.of(f"{kind}_shortcut")
    }

    assert {entry["command"] for entry in features["slash_commands"]} == app.of("command")
    assert {(entry["type"], entry["callback_id"]) for entry in features["shortcuts"]} == handled
    assert not app.of("shortcut"), "Register it as a message or a global shortcut."


def test_the_scopes_are_those_that_the_events_and_the_calls_need(manifest, app, events, methods):
    assert not (events | methods) - SCOPES.keys(), "Add the scopes that Slack documents for these."
    needed = {scope for used in events | methods for scope in SCOPES[used]}
    if app.of("command") or app.of("message_shortcut"):
        needed.add("commands")

    assert manifest["oauth_config"]["scopes"].keys() == {"bot"}
    assert set(manifest["oauth_config"]["scopes"]["bot"]) == needed


def test_the_features_that_the_code_relies_on_are_switched_on(manifest, app, methods):
    features = manifest["features"]

    assert manifest["settings"]["interactivity"]["is_enabled"] == bool(app.of("action"))
    assert features["app_home"]["home_tab_enabled"] == ("views.publish" in methods)
    assert ("agent_view" in features) == ("agents.sessions.setStatus" in methods)
    assert set(features["unfurl_domains"]) == set(unfurls.DOMAINS)
