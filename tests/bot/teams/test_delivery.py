"""A reply appears once, whatever Teams does to the calls that post it."""

import time
from types import SimpleNamespace

import pytest
from dbos import DBOS

from bot.chat.delivery import Unavailable
from bot.teams import pace
from tests.fakes.records import study
from tests.fakes.slack_server import wait_for
from tests.fakes.teams import CHANNEL, PERSONAL
from tests.fakes.teams_server import IN_A_CHAT, IN_THE_TENANT

TRIAL = "NCT99000001"


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr("bot.chat.delivery.FIRST_WAIT", 0)


def test_the_answer_takes_its_placeholders_place_once_through_every_fault(teams):
    for fault in ("lost", "down", 412, 502, 503, 504):
        teams.fail("update", fault)
    question = teams.deliver(teams.mention(TRIAL))
    (reply,) = teams.replies_to(question)
    teams.deliver(question)
    assert teams.replies_to(question) == teams.posts == [reply] and "VELA-HF" in reply.text

    teams.fail("post", "lost")
    assert "VELA-HF" in teams.answer(TRIAL).text
    assert len(teams.placeholders) == 1, "The one gap: a post whose id never came."

    teams.fail("update", 400)
    in_words = teams.answer(TRIAL)
    assert not in_words.card and "VELA-HF" in in_words.text and "as a card" in in_words.text
    assert not teams.refusals

    teams.tokens.clear()
    assert "VELA-HF" in teams.answer(TRIAL).text


def test_a_restarted_bot_fills_the_placeholders_that_it_left(teams, monkeypatch):
    monkeypatch.setattr("bot.chat.delivery.FIRST_WAIT", 0.05)
    teams.weather = lambda kind, _: "down" if kind == "update" else None
    asked = [teams.mention(TRIAL), teams.mention("help")]
    wait_for(lambda: len({path for verb, path, _ in teams.calls if verb == "PUT"}) == 2, "updates")
    teams.bot.close()
    teams.weather = lambda *_: None
    teams.bot.start()

    assert [len(teams.replies_to(each)) for each in asked] == [1, 1]
    assert len(teams.posts) == 2


def test_digests_reach_a_channel_and_a_person_once(teams, registry):
    registry.add(study("NCT99000801", status="RECRUITING"))
    assert "until you have written to me" in teams.answer("watch me NCT99000801", CHANNEL).text
    assert "To stop: @ClinAgent unwatch 1" in teams.answer("watch NCT99000801", CHANNEL).text
    watching = teams.press(teams.answer("NCT99000801"), "Watch for changes")
    assert "Now watching for you" in teams.replies_to(watching)[0].text
    registry.add(study("NCT99000801", status="SUSPENDED"))
    teams.posts.clear()

    # As many as a check tries, so that the next check has to send the first digest again.
    teams.fail("update", "lost", count=5)
    for _ in range(2):
        DBOS.trigger_schedule("watches").get_result()

    assert sorted(post.conversation for post in teams.posts) == [CHANNEL, PERSONAL]
    assert all("Recruiting → Suspended" in post.text for post in teams.posts)
    assert "No longer watching for you" in teams.answer("@ClinAgent unwatch me 1").text


@pytest.mark.parametrize(("chats", "limits"), [(1, IN_A_CHAT), (500, IN_THE_TENANT)])
def test_calls_keep_within_each_window_and_use_most_of_it(monkeypatch, chats, limits):
    clock, times, paced = [time.monotonic()], [], pace.Pace()

    def sleep(seconds):
        clock[0] += seconds + 1e-6

    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: clock[0], sleep=sleep))
    while len(times) < 2000:
        try:
            paced.take(str(len(times) % chats))
            times.append(clock[0])
        except Unavailable as wait:
            sleep(wait.retry_after)

    for seconds, most in limits.items():
        shortest = min(late - early for early, late in zip(times, times[most:], strict=False))
        assert seconds < shortest < seconds + 1
