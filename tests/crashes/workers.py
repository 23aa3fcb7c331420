"""`python -m bot` as a process that can be killed and started again."""

import os
import subprocess
import sys

from tests.fakes.slack import REPOSITORY, queue_is_empty
from tests.fakes.slack_server import SIGNING_SECRET, wait_for
from tests.fakes.slack_transport import SignedHttp


class Worker:
    """With no `variables` it is the workspace's only worker, and otherwise it has its own port."""

    def __init__(self, slack, log, **variables):
        self.transport = SignedHttp(SIGNING_SECRET) if variables else slack.transport
        self.process, self.log = None, log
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
        return self.process is not None and self.process.poll() is None

    def launch(self):
        with self.log.open("a") as log:
            command = [sys.executable, "-m", "bot"]
            self.process = subprocess.Popen(command, env=self.environment, stderr=log)

    def start(self):
        self.launch()
        self.wait_until_ready()

    def wait_until_ready(self):
        wait_for(lambda: not self.is_alive or self.transport.is_ready(), "the bot", 120)
        assert self.is_alive, self.log.read_text()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
