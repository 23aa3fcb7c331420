"""A reply appears once, whatever Teams does to the calls that post it."""

import pytest


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr("bot.chat.delivery.FIRST_WAIT", 0)


def test_the_answer_takes_the_place_of_its_placeholder_once(teams):
    question = teams.mention("NCT99000001")
    teams.deliver(question)
    (reply,) = teams.replies_to(question)
    teams.deliver(question)

    assert question.status == 200
    assert teams.replies_to(question) == teams.posts == [reply]
    assert reply.updates == 1 and "VELA-HF" in reply.text
    assert not teams.refusals
