"""Driving watches through the bot: its command, and its schedule."""

from dbos import DBOS

from tests.fakes.slack_server import wait_for


def told(slack, line, **where):
    """The text of the reply to `/clinagent LINE`, whether public or private."""
    return "\n".join(post.text for post in _posts_during(slack, lambda: _run(slack, line, where)))


def check(slack):
    """What a tick of the schedule posts."""
    return _posts_during(slack, lambda: DBOS.trigger_schedule("watches"))


def _run(slack, line, where):
    assert slack.command(f"/clinagent {line}", **where).ack


def _posts_during(slack, action):
    before = len(slack.posts)
    action()
    wait_for(slack.is_idle, "the bot to finish")
    return slack.posts[before:]
