"""Watches from the command to the digest."""

import time

import pytest
from dbos import DBOS

from clinagent.errors import SettingsError
from clinagent.watch import Watches
from tests.fakes.records import study
from tests.fakes.slack_blocks import nodes, visible_text
from tests.fakes.slack_server import ASKER, CHANNEL, DM, TEAM, wait_for
from tests.fakes.watching import check, told

TRIAL = "NCT99000801"


@pytest.fixture(autouse=True)
def trial(registry):
    registry.add(study(TRIAL, status="RECRUITING", acronym="QUILL-HF"))


def suspend(registry, **fields):
    registry.add(study(TRIAL, status="SUSPENDED", **fields))


def test_watches_are_made_from_plain_words_listed_and_ended(slack):
    assert f"Now watching in this channel\n1. {TRIAL} QUILL-HF" in _tidy(slack, "watch QUILL-HF")
    assert "Already watching" in told(slack, f"watch {TRIAL}")
    reading = "2. Search: condition: heart failure; status: recruiting"
    assert reading in told(slack, "watch recruiting heart failure trials")
    assert "isn't an NCT ID" in told(slack, "watch NCT123")
    assert "Nothing was removed" in told(slack, "unwatch 1 7")
    assert "No longer watching" in told(slack, f"unwatch {TRIAL}")
    listed = told(slack, "watches")
    assert reading in listed and TRIAL not in listed
    assert "You have no watches" in told(slack, "watches me")
    told(slack, "unwatch all")
    assert "This channel has no watches" in told(slack, "watches")


def test_the_button_watches_an_answers_trial_and_the_home_tab_ends_it(slack):
    question = slack.dm(TRIAL)
    slack.click(slack.replies_to(question)[-1], "Watch for changes")
    assert "Now watching for you" in slack.replies_to(question, at_least=2)[-1].text
    home = slack.surfaces.open_home()
    assert f"1. {TRIAL} QUILL-HF" in visible_text(home)
    (button,) = (node for node in nodes(home) if node.get("action_id") == "unwatch")
    click = {"type": "block_actions", "team": {"id": TEAM}, "user": {"id": ASKER}}
    assert slack.transport.deliver("interactive", click | {"actions": [button]}, 0) is not None
    assert "You have no watches" in visible_text(slack.surfaces.homes[ASKER])


def test_watches_can_be_managed_in_a_thread_where_a_model_would_only_pretend(slack, model):
    root = slack.mention(f"watch {TRIAL}")
    assert slack.retry(root)
    assert slack.edit(root, f"who sponsors {TRIAL}?")
    for text in ("watch it", "watches", "forget me", "unwatch quill-hf"):
        slack.replies_to(root)
        slack.mention(text, thread=root)

    made, vague, listed, forget, ended = (post.text for post in slack.replies_to(root, 5))

    assert "Now watching in this channel" in made
    assert "No watch was made" in vague
    assert "(1 of 50)" in listed
    assert "/clinagent forget" in forget
    assert "No longer watching" in ended
    assert "Now watching for you" in slack.replies_to(slack.dm(f"Watch {TRIAL}"))[0].text
    assert not model.requests


def test_watching_a_private_lookup_tells_the_channel_nothing(slack):
    (private,) = slack.replies_to(slack.command(f"/trial {TRIAL}"))

    slack.click(private, "Watch for changes")

    assert slack.roots(at_least=0) == []
    assert "Now watching for you" in slack.posts[-1].text


def test_each_destination_gets_one_inert_digest_and_a_lost_one_waits(slack, registry):
    slack.member_of.add("C0GONE")
    told(slack, f"watch {TRIAL}", channel="C0GONE")
    told(slack, f"watch {TRIAL}")
    assert "(0 trials)" in told(slack, "watch zorblatinib trials")
    assert "for you" in told(slack, f"watch {TRIAL}", channel="C0ELSEWHERE")
    assert "for you" in told(slack, f"watch me {TRIAL}", user="U0BEN")
    slack.member_of.remove("C0GONE")
    suspend(registry, why_stopped="<!channel> <https://example.org|NCT1> p<0.05")
    registry.add(
        study("NCT99000802", interventions=["Zorblatinib"], title="<@U0BEN> www.example.org")
    )
    digests = {post.channel: post for post in check(slack)}
    assert sorted(digests) == [CHANNEL, DM, "D0BEN"]
    assert "Recruiting → Suspended" in digests[CHANNEL].text and "p<0.05" in digests[DM].text
    assert set(digests[CHANNEL].links) == {TRIAL, "NCT99000802"}
    slack.member_of.add("C0GONE")
    assert [post.channel for post in check(slack)] == ["C0GONE"]


def test_a_channel_that_has_become_shared_gets_no_digest(slack, registry):
    told(slack, f"watch {TRIAL}")
    suspend(registry)
    slack.channels.shared.add(CHANNEL)
    assert check(slack) == []


def test_a_crash_after_the_post_does_not_repeat_it(slack, bot, registry, monkeypatch):
    told(slack, f"watch {TRIAL}")
    suspend(registry)
    crashed = []

    def crash(*_):
        crashed.append(True)
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(Watches, "sent", crash)
        DBOS.trigger_schedule("watches")
        wait_for(lambda: crashed, "the post")
        bot.close()
    bot.start()
    check(slack)
    assert sum("→ Suspended" in post.text for post in slack.posts) == 1
    registry.add(study(TRIAL, status="RECRUITING"))
    (digest,) = check(slack)
    assert "Suspended → Recruiting" in digest.text


def test_checks_missed_while_stopped_become_one_at_the_next_start(
    slack, bot, registry, monkeypatch
):
    with monkeypatch.context() as patch:
        then = time.time() - 3 * 86_400
        patch.setattr("clinagent.watch.watches.time", type("Clock", (), {"time": lambda: then}))
        bot.running.watches.add([TRIAL], ASKER, f"slack:{TEAM}:channel:{CHANNEL}")
    suspend(registry)
    registry.requests.clear()
    bot.restart()
    (digest,) = slack.roots()
    assert "Recruiting → Suspended" in digest.text
    assert len(registry.requests) == 1


def test_a_flood_of_news_fits_slack_and_names_every_trial(slack, registry):
    told(slack, "watch zorblatinib trials")
    nct_ids = [f"NCT99001{n:03}" for n in range(300)]
    registry.add(
        *(study(i, interventions=["Zorblatinib"], title="This & more " * 50) for i in nct_ids)
    )
    (digest,) = check(slack)
    assert all(nct_id in digest.text for nct_id in nct_ids) and not slack.refusals


def test_a_bad_schedule_is_named_at_the_start(bot, monkeypatch):
    monkeypatch.setenv("CLINAGENT_WATCH_CRON", "daily")
    with pytest.raises(SettingsError, match="CLINAGENT_WATCH_CRON"):
        bot.restart()


def _tidy(slack, line):
    return told(slack, line).replace("\n\n", "\n")


def test_how_often_is_read_from_the_start_or_the_end(slack):
    assert "QUILL-HF: A Study of Velatrexin in Heart Failure · weekly" in told(
        slack, f"watch {TRIAL} weekly"
    )
    assert "weekly" not in told(slack, f"watch {TRIAL} daily")
    reply = told(slack, "watch every week me papers on velatrexin")
    assert "for you" in reply and "Papers: velatrexin · weekly" in reply
