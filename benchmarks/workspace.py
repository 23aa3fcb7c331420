"""A real bot process among fakes, and questions that take one tool call and a checked answer."""

import itertools
import math
import os
import queue
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from tests.fakes.model import FakeModel, calls
from tests.fakes.records import study
from tests.fakes.registry import FakeRegistry
from tests.fakes.slack import bot_process
from tests.fakes.slack_server import FakeSlack, Post, wait_for

TRIALS = 200
MODEL_CALLS = 2
_INHERITED = re.compile(r"CLINAGENT_.*|SLACK_.*|DATABASE_URL")


@dataclass(frozen=True)
class Exchange:
    message: Post
    acknowledged: float
    answered: float
    """Both are seconds from the sending of the question. After three, Slack stops waiting."""


class _Slack(FakeSlack):
    """Hands each finished reply to whoever waits in its thread, since polling would cost CPU."""

    def __init__(self, transport: str) -> None:
        super().__init__(transport)
        self._finished: dict[str, queue.SimpleQueue[tuple[float, Post]]] = {}

    def _call(self, method: str, token: str, arguments: dict[str, Any]) -> Any:
        result = super()._call(method, token, arguments)
        # Of the tagged messages, only a reply has a part. Progress has none.
        if "part" in str(arguments.get("metadata")):
            post = next(post for post in reversed(self.posts) if post.ts == result["ts"])
            self.inbox(post.thread).put((time.monotonic(), post))
        return result

    def inbox(self, thread: str) -> "queue.SimpleQueue[tuple[float, Post]]":
        return self._finished.setdefault(thread, queue.SimpleQueue())


class Workspace:
    def __init__(self, slack: _Slack, model: FakeModel, pid: int, folder: Path) -> None:
        self.model = model
        self._slack, self._process, self._folder = slack, psutil.Process(pid), folder
        self._numbers = itertools.count()

    def ask(self, thread: Post | None = None) -> Exchange:
        return self._await_reply(self._send(thread))

    def leave_waiting(self, questions: int) -> None:
        """One person asks them all, each in its own thread."""
        for _ in range(questions):
            self._send(user="U0EAGER")

    def count_replies(self) -> int:
        return sum("enrolled" in post.text for post in self._slack.posts)

    def follow_up(self, thread: Post, turns: int) -> None:
        """All are sent before any is answered, which spares each its wait for stragglers."""
        for message in [self._send(thread) for _ in range(turns)]:
            self._await_reply(message)
        self.settle()

    def ask_many(self, count: int, at_once: int) -> list[Exchange]:
        with ThreadPoolExecutor(at_once) as people:
            exchanges = list(people.map(lambda _: self.ask(), range(count)))
        self.settle()
        return exchanges

    def settle(self) -> None:
        wait_for(self._slack.is_idle, "the bot to finish")

    def cpu_ms(self) -> float:
        spent = self._process.cpu_times()
        return 1000 * float(spent.user + spent.system)

    def memory_mb(self) -> float:
        return float(self._process.memory_info().rss) / 1e6

    def stored_kb(self, database: str) -> float:
        """The pages in use, wherever they are: a file's size would miss the write-ahead log."""
        with closing(sqlite3.connect(self._folder / database, timeout=30)) as connection:
            pages, free, size = (
                connection.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "freelist_count", "page_size")
            )
        return float((pages - free) * size) / 1000

    def _send(self, thread: Post | None = None, user: str = "") -> Post:
        # By default each is from a new person, so that nobody's own limit is reached.
        number = next(self._numbers)
        question = f"How many people took part in {_trial(number % TRIALS)}?"
        return self._slack.mention(question, thread=thread, user=user or f"U{number:06}")

    def _await_reply(self, message: Post) -> Exchange:
        (trial,) = re.findall(r"NCT\d{8}", message.text)
        at, reply = self._slack.inbox(message.thread).get(timeout=90)
        if f"enrolled {_enrollment(trial)} participants" not in reply.text:
            raise RuntimeError(f"This is not the model's checked answer: {reply.text}")
        self.model.requests.clear()
        return Exchange(message, message.ack.seconds if message.ack else math.inf, at - message.at)


@contextmanager
def running(
    model_seconds: float = 0, transport: str = "socket", *, is_paced: bool = False
) -> Iterator[Workspace]:
    for name in filter(_INHERITED.fullmatch, list(os.environ)):
        del os.environ[name]
    trials = map(_trial, range(TRIALS))
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeRegistry([study(trial, enrollment=_enrollment(trial)) for trial in trials]) as registry,
        FakeModel(_respond, model_seconds) as model,
        _Slack(transport) as slack,
    ):
        given = {"CTGOV_URL": registry.url, "PUBMED_URL": registry.url}
        given |= {} if is_paced else {"CTGOV_RATE": "1000"}
        environment = {f"CLINAGENT_{name}": value for name, value in given.items()}
        environment |= {"CLINAGENT_DATA_DIR": folder, **model.environment()}
        # The scripted model cannot read for the check, and MODEL_CALLS counts no such call.
        environment["CLINAGENT_READER"] = "none"
        log = Path(folder, "bot.log")
        try:
            with (
                log.open("w") as lines,
                bot_process(slack, environment, cwd=folder, stderr=lines) as process,
            ):
                yield Workspace(slack, model, process.pid, Path(folder))
        except Exception as error:
            error.add_note(f"The end of the bot's log:\n{log.read_text()[-3000:]}")
            raise


def _respond(request: Any) -> Any:
    (trial,) = re.findall(r"NCT\d{8}", request.question)
    if not request.results:
        return calls(("search_trials", {"nct_ids": [trial]}))
    return f"The trial enrolled {_enrollment(trial)} participants [{trial}]."


def _trial(number: int) -> str:
    return f"NCT{99_000_001 + number}"


def _enrollment(trial: str) -> int:
    return 100 + int(trial[-3:])
