"""The Slack half of `make live`, against the fake workspace."""

import io
import threading

import pytest

from clinagent import Settings
from scripts import live_slack
from tests.fakes.slack import on_both_transports
from tests.fakes.slack_server import wait_for


@pytest.fixture
def report(workspace, monkeypatch):
    """Agrees in the terminal, and types the command in Slack."""

    def run():
        terminal = io.StringIO("y\n")
        terminal.isatty = lambda: True
        monkeypatch.setattr("sys.stdin", terminal)
        acks = []

        def type_it():
            acks.append(wait_for(lambda: workspace.command("/clinagent live").ack, "the script"))

        person = threading.Thread(target=type_it)
        person.start()
        results = [result for _, result in live_slack.checks(Settings.load())]
        person.join()
        assert acks
        return results

    return run


@on_both_transports
def test_a_workspace_with_everything_passes_and_is_left_tidy(report, workspace):
    blocks, stream = report()
    assert blocks[:2] == ("ok", "table taken, container taken")
    assert stream[:2] == ("ok", "dropped at the start, kept at the end")
    assert [post for post in workspace.posts if not post.response_url] == []


def test_what_a_workspace_lacks_is_named(report, workspace):
    workspace.lacks |= {"newer blocks", "streams"}
    blocks, stream = report()
    assert blocks.state == stream.state == "warn"
    assert "table refused" in blocks.found
    assert "chat.startStream (feature_disabled)" in stream.found
    assert [post for post in workspace.posts if not post.response_url] == []


def test_a_stream_that_loses_its_metadata_fails(report, workspace):
    stop = workspace.streams.methods["chat.stopStream"]
    workspace.streams.methods["chat.stopStream"] = lambda call: stop(call | {"metadata": None})
    assert report()[1][:2] == ("FAIL", "dropped at the start, dropped at the end.")
