"""The jobs serve a platform that shares nothing with Slack."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from bot import app, platforms
from bot.chat import intake
from bot.chat.delivery import Unavailable
from bot.chat.question import Place, Question
from clinagent.settings import Settings
from clinagent.styled.text import Line, unstyled
from tests.fakes import compiled_sql
from tests.fakes.slack_server import wait_for

PLACE = Place(platform="pager", team="ward", channel="19:desk", user="pager:ada", thread="1")


class Pager:
    """Plain text, with no files and no progress. It loses each post's first confirmation."""

    name, command, workflows = "pager", "", ()

    def __init__(self):
        self.posts = {}

    def listening(self):
        return nullcontext({})

    def read_files(self, question):
        return [], []

    def read_thread(self, question):
        return ""

    def progress(self, question):
        shown = {"stream": None, "may_have_strays": False}
        return nullcontext(SimpleNamespace(shown=shown, on_step=None, is_stopped=lambda: False))

    def render(self, parts, private, under):
        return [{"text": "\n".join(unstyled(p.spans) for p in parts if isinstance(p, Line))}]

    def post(self, question, message, attempt):
        if not attempt.is_repeat:
            self.posts[attempt.tag] = message["text"]
            raise Unavailable("no confirmation")
        assert attempt.tag in self.posts

    def settle(self, question, shown, is_kept, attempt):
        pass

    def can_announce(self, channel):
        return True


@pytest.fixture
def pager(monkeypatch):
    made = Pager()
    setup = SimpleNamespace(connect=lambda bot: made)
    listed = platforms.Listed("Pager", "", lambda settings: True, lambda: setup)
    monkeypatch.setattr(platforms, "ALL", [*platforms.ALL, listed])
    monkeypatch.setattr("bot.chat.delivery.FIRST_WAIT", 0)
    return made


def test_another_platform_gets_answers_follow_ups_and_watches(pager):
    said = ["NCT99000001", "who sponsors it?", "watch NCT99000001"]
    with compiled_sql.shared(), app.running(Settings.load()) as bot:
        for number, text in enumerate(said, start=1):
            question = Question(id=PLACE.id_of(str(number)), text=text, place=PLACE, ts=str(number))
            for _ in range(2):
                intake.mention(bot, question)
            wait_for(lambda count=number: len(pager.posts) == count, "the reply")
        (watch,) = bot.watches.every()

    summary, sponsor, watching = pager.posts.values()
    assert "VELA-HF" in summary
    assert "Northwind Pharma" in sponsor
    assert "To stop: unwatch 1" in watching
    assert watch.destination == "pager:ward:channel:19:desk"
