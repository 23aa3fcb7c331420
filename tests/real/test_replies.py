"""Every recorded trial as a Slack reply, on every rung of the ladder."""

from tests.fakes.slack_ladder import shown
from tests.real.answers import about_every_trial


def test_every_trial_is_a_reply_that_slack_takes_with_nothing_live(shared, standin, shared_sandbox):
    for trial, answer in about_every_trial(shared, shared_sandbox):
        assert all(trial in form for form in shown(answer)), answer.question
