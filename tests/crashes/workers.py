"""`python -m bot` as a process that can be killed and started again."""

import multiprocessing
import os
import runpy
import sys
import threading
from pathlib import Path

from tests.fakes.slack import REPOSITORY, queue_is_empty
from tests.fakes.slack_server import SIGNING_SECRET, wait_for
from tests.fakes.slack_transport import SignedHttp

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [
        "tests.crashes.workers",
        "bot.app",
        "bot.slack.platform",
        "bot.teams.platform",
        "clinagent.check.rules",
        "langchain_openai",
        "openai.resources",
        "psycopg",
    ]
)


def _run_bot(environment, log, folder, is_cold):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), 2)
    if is_cold:
        os.execv(sys.executable, [sys.executable, "-m", "bot"])
    sys.argv = ["bot"]
    runpy.run_module("bot", run_name="__main__")


class Worker:
    """With no `variables` it is the workspace's only worker, and otherwise it has its own port."""

    is_cold = False
    """Whether each start is a new interpreter. A fork spares seconds of importing."""

    def __init__(self, slack, log, **variables):
        self.transport = SignedHttp(SIGNING_SECRET) if variables else slack.transport
        self.process, self.log = None, log
        self._reaping = threading.Lock()
        self.environment = {**os.environ, **variables, "PYTHONPATH": str(REPOSITORY)}
        # One person asks everything, much faster than a person could.
        self.environment["CLINAGENT_QUESTIONS_PER_MINUTE"] = "1000"
        if variables:
            self.environment["PORT"] = str(self.transport.port)
        else:
            slack.is_idle = lambda: queue_is_empty(self.environment["CLINAGENT_DATA_DIR"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def is_alive(self):
        with self._reaping:
            return self.process is not None and self.process.is_alive()

    def launch(self):
        self.log.touch()
        arguments = self.environment, self.log, Path.cwd(), self.is_cold
        process = _forks.Process(target=_run_bot, args=arguments)
        process.start()
        self.process = process

    def start(self):
        self.launch()
        self.wait_until_ready()

    def wait_until_ready(self):
        wait_for(lambda: not self.is_alive or self.transport.is_ready(), "the bot", 120)
        assert self.is_alive, self.log.read_text()

    def kill(self):
        with self._reaping:
            if self.process:
                self.process.kill()
                self.process.join()
