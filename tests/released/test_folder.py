"""A data folder that a release left behind still opens whole. `write.py` makes one."""

import csv
import io
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from clinagent import ClinAgent, Settings
from clinagent.sample import trials
from tests.fakes import slack_server
from tests.fakes.model import calls
from tests.fakes.slack_server import Post
from tests.fakes.watching import told


@dataclass
class Release:
    """Where the folder is, and what it holds."""

    path: Path
    team: str
    channel: str
    user: str
    answered: str
    sponsor: str
    asked_about: str
    watched: str
    imported: str

    def unpack(self, workspace, monkeypatch):
        """Put back the data folder, and Slack's messages as they stood."""
        shutil.unpack_archive(self.path / "data.tar.gz", os.environ["CLINAGENT_DATA_DIR"])
        self.state = json.loads((self.path / "state.json").read_text())
        monkeypatch.setattr(slack_server, "TEAM", self.team)
        workspace.member_of.add(self.channel)
        for ts, message in self.state["messages"].items():
            if "bot_id" in message:
                workspace.posts.append(Post(message, self.channel, ts, message.get("thread_ts")))
            else:
                workspace.channels.said.append(message)
        return self

    def thread(self, name):
        return Post({}, self.channel, self.state[name])


@pytest.fixture
def release(registry, workspace, monkeypatch):
    for study in trials.studies()[:-1]:
        registry.add(study)
    return Release(
        Path(__file__).parent / "2efd1db",
        team="T0TEAM",
        channel="C0TRIALS",
        user="U0ADA",
        answered="NCT99000001",
        sponsor="Makebelieve Pharma",
        asked_about="NCT99000004",
        watched="NCT99000008",
        imported="NCT99000014",
    ).unpack(workspace, monkeypatch)


@pytest.fixture
def scripted(release, model, monkeypatch):
    monkeypatch.setenv("CLINAGENT_READER", "none")
    read = calls(("search_trials", {"nct_ids": [release.asked_about]}))
    model.script(read, f"The record names the sponsor [{release.asked_about}].")


class TestAnyRelease:
    def test_the_waiting_question_is_answered_once(self, release, scripted, bot, workspace):
        workspace.replies_to(release.thread("waiting"))
        bot.restart()
        asked = release.state["messages"][release.state["waiting"]]
        assert workspace.send_event(asked | {"type": "app_mention"}, retry=1)

        (reply,) = workspace.replies_to(release.thread("waiting"))
        assert "The record names the sponsor" in reply.text
        assert release.asked_about in reply.text

    def test_old_buttons_threads_and_watches_still_work(self, release, slack):
        root, where = release.thread("root"), {"channel": release.channel, "user": release.user}
        (old,) = slack.replies_to(root)

        reasoning = slack.click(old, "Show reasoning", user=release.user)
        slack.mention("who sponsors it?", thread=root, **where)

        assert f"Read {release.answered}" in reasoning.text
        assert release.sponsor in slack.replies_to(root, at_least=2)[1].text
        assert release.watched in told(slack, "watches", **where)

    def test_the_vote_is_listed_with_its_answer(self, release, clinagent):
        (vote,) = json.loads(clinagent("feedback", "--json").out)
        assert (vote["vote"], vote["person"]) == ("up", release.user)
        assert release.answered in vote["answer"]

    def test_a_stored_answer_is_returned_exported_and_erased(self, release, agent):
        stored = release.state["answer"]
        answer = agent.ask("anything else", "api", question_id="q1")
        assert _holds(answer.model_dump(mode="json"), stored)

        exported = agent.export(answer, "csv").data.decode("utf-8-sig")
        rows = list(csv.DictReader(io.StringIO(exported)))
        assert len(rows) == stored["search"]["total"]
        assert all(citation["id"] in exported for citation in stored["citations"])

        assert agent.forget("ada")["answers"] == 1
        kept = Path(os.environ["CLINAGENT_DATA_DIR"]).glob("*.db*")
        assert not any(stored["question"].encode() in path.read_bytes() for path in kept)

    def test_an_imported_record_is_found_offline(self, release):
        for path in Path(os.environ["CLINAGENT_DATA_DIR"]).glob("cache.db*"):
            path.unlink()
        with ClinAgent(Settings.load(offline=True)) as agent:
            answer = agent.ask(release.imported)
        assert [citation.id for citation in answer.citations] == [release.imported]


def test_a_reply_that_slack_never_got_is_posted_and_then_the_next_in_line(release, slack):
    first, second = slack.replies_to(release.thread("unposted"), at_least=2)
    assert "FABLE-PRESERVED" in first.text
    assert "FABLE-KIDNEY" in second.text


def _holds(value, stored):
    """Whether all that was stored is there. A later release may add fields."""
    if isinstance(stored, dict):
        return all(name in value and _holds(value[name], each) for name, each in stored.items())
    if isinstance(stored, list):
        return len(value) == len(stored) and all(map(_holds, value, stored))
    return value == stored
