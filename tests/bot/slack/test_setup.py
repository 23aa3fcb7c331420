"""What an admin meets: the tokens and the port."""

import socket

import pytest

from bot.__main__ import main
from tests.fakes.slack_transport import free_port


def refusal():
    with pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code


@pytest.fixture(autouse=True)
def keep_signal_handlers(monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("SLACK_BOT_TOKEN", "", "SLACK_BOT_TOKEN is not set"),
        ("SLACK_SIGNING_SECRET", "", "SLACK_APP_TOKEN is not set"),
        ("SLACK_BOT_TOKEN", "xapp-private", 'SLACK_BOT_TOKEN should start with "xoxb-"'),
        ("SLACK_APP_TOKEN", "xoxb-private", 'SLACK_APP_TOKEN should start with "xapp-"'),
        ("SLACK_BOT_TOKEN", "xoxb-private…", "stray character"),
        ("SLACK_BOT_TOKEN", "xoxb-private", "Slack refused SLACK_BOT_TOKEN (invalid_auth)"),
        ("SLACK_APP_TOKEN", "xapp-private", "Slack refused SLACK_APP_TOKEN (invalid_auth)"),
    ],
)
def test_a_missing_or_wrong_token_is_named_but_not_shown(
    workspace, monkeypatch, name, value, advice
):
    monkeypatch.setenv(name, value)
    message = refusal()
    assert advice in message
    assert "private" not in message


def test_an_unreachable_slack_is_reported(workspace, monkeypatch):
    workspace.fail("auth.test", "outage")
    assert "Slack can't be reached" in refusal()


def test_a_port_in_use_is_reported(workspace, monkeypatch):
    with socket.create_server(("127.0.0.1", free_port())) as other:
        monkeypatch.setenv("PORT", str(other.getsockname()[1]))
        assert "Change PORT" in refusal()


def test_a_request_with_the_wrong_signature_is_turned_away(slack):
    slack.transport.secret = "another secret"
    message = slack.mention("")
    assert message.ack is None
    assert slack.replies_to(message, at_least=0) == []
