"""A socket that stalls while the process looks healthy."""

import threading

import pytest
from slack_bolt import App
from slack_sdk import WebClient
from websockets.frames import Opcode
from websockets.protocol import Protocol

from bot.slack import socket_mode
from tests.fakes.slack_server import APP_TOKEN, BOT_TOKEN, FakeSlack, wait_for


@pytest.fixture
def exits(monkeypatch):
    statuses = []
    monkeypatch.setattr(socket_mode.os, "_exit", statuses.append)
    monkeypatch.setattr(socket_mode, "PING_SECONDS", 0.05)
    monkeypatch.setattr(socket_mode, "PATIENCE_SECONDS", 1.0)
    return statuses


@pytest.fixture
def connected(exits, brisk_socket):
    with FakeSlack("socket") as slack:
        url = slack.environment()["CLINAGENT_SLACK_URL"]
        app = App(
            client=WebClient(BOT_TOKEN, f"{url}/"),
            request_verification_enabled=False,
            process_before_response=True,
        )
        with socket_mode.connected(app, APP_TOKEN) as health:
            wait_for(slack.transport.is_ready, "the socket")
            yield slack, app, health


def test_a_quiet_socket_is_left_alone_and_one_that_stops_answering_ends_the_process(
    connected, exits, monkeypatch
):
    _, _, health = connected
    threading.Event().wait(1.3 * socket_mode.PATIENCE_SECONDS)
    wait_for(lambda: health.is_healthy, "a sound socket")
    assert not exits

    send = Protocol.send_frame
    monkeypatch.setattr(
        Protocol, "send_frame", lambda self, f: f.opcode is Opcode.PONG or send(self, f)
    )

    assert wait_for(lambda: exits, "the exit") == [75]
    assert not health.is_healthy


def test_a_socket_whose_listeners_all_hang_ends_the_process(connected, exits, monkeypatch):
    slack, app, health = connected
    released = threading.Event()
    app.event("app_mention")(lambda: released.wait())
    monkeypatch.setattr("tests.fakes.slack_transport.ACK_SECONDS", 0)
    try:
        for _ in range(socket_mode.LISTENER_THREADS):
            slack.mention("hello")
        assert wait_for(lambda: exits, "the exit") == [75]
        assert not health.is_healthy
    finally:
        released.set()
