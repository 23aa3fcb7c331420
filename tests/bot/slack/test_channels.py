"""Where the bot works: the allow-list, and channels shared with other organisations."""

import pytest

from clinagent.errors import SettingsError
from clinagent.settings import Settings
from tests.fakes.slack_server import ASKER, CHANNEL


def look_ups(slack):
    return [method for method, _ in slack.calls].count("conversations.info")


def link_pasted(slack):
    links = [
        {"domain": "clinicaltrials.gov", "url": "https://clinicaltrials.gov/study/NCT99000001"}
    ]
    event = {"type": "link_shared", "channel": CHANNEL, "user": ASKER, "links": links}
    return slack.send_event(event | {"ts": "1.1", "message_ts": "1.1", "unfurl_id": "u"})


@pytest.mark.parametrize(
    ("workspace", "why"),
    [("http", "not switched on"), ("socket", "shared with another organisation")],
    indirect=["workspace"],
)
def test_every_way_in_is_shut_and_whoever_addressed_the_bot_is_told_privately(
    slack, bot, monkeypatch, why
):
    root = slack.mention("NCT99000001")
    (reply,) = slack.replies_to(root)
    if "shared" in why:
        slack.channels.shared.add(CHANNEL)
    else:
        monkeypatch.setenv("CLINAGENT_SLACK_CHANNELS", "C0ONE, C0TWO")
    bot.restart()

    assert why in slack.command("/clinagent NCT99000001").ack.body["text"]
    assert why in slack.replies_to(slack.shortcut("NCT99000001 is big"))[0].text
    assert why in slack.click(reply, "Show reasoning").text
    mention = slack.mention("NCT99000002")
    assert slack.retry(mention)
    assert slack.say("who sponsors it?", thread=root).ack
    assert link_pasted(slack)

    assert slack.replies_to(mention, at_least=0) == []
    assert slack.replies_to(root) == [reply]
    (whisper,) = slack.channels.whispers
    assert why in whisper["text"]
    assert whisper["user"] == ASKER
    assert not slack.views
    assert "chat.unfurl" not in dict(slack.calls)
    assert "NCT99000001" in slack.replies_to(slack.dm("NCT99000001"))[0].links


def test_a_listed_shared_channel_works_once_the_admin_allows_it(workspace, monkeypatch, request):
    monkeypatch.setenv("CLINAGENT_SLACK_CHANNELS", CHANNEL)
    monkeypatch.setenv("CLINAGENT_SLACK_SHARED_CHANNELS", "1")
    workspace.channels.shared.add(CHANNEL)
    slack = request.getfixturevalue("slack")

    assert "NCT99000001" in slack.replies_to(slack.mention("NCT99000001"))[0].links


def test_a_channel_is_looked_up_once_and_a_failed_look_up_is_not_a_yes(slack):
    slack.fail("conversations.info", "outage")
    assert "try again" in slack.command("/clinagent help").ack.body["text"]

    for _ in range(3):
        assert "try again" not in str(slack.command("/clinagent help").ack.body)
    assert look_ups(slack) == 2

    slack.channels.shared.add(CHANNEL)
    slack.say("Welcome, guests")
    assert "is shared" in slack.command("/clinagent help").ack.body["text"]


def test_a_command_works_in_a_private_channel_that_the_bot_cannot_see(slack):
    slack.channels.private.add("C0SECRET")

    command = slack.command("/clinagent NCT99000001", channel="C0SECRET")

    assert "NCT99000001" in slack.replies_to(command)[-1].links


def test_a_channels_name_in_the_allow_list_is_refused_at_the_start(monkeypatch):
    monkeypatch.setenv("CLINAGENT_SLACK_CHANNELS", "#trials")
    with pytest.raises(SettingsError, match=r"CLINAGENT_SLACK_CHANNELS.*channel IDs"):
        Settings.load()
