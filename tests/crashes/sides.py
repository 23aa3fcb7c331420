"""Slack and Teams as the storm uses them: behind a load balancer, and in bad weather."""

import random
from contextlib import suppress
from http.client import HTTPException

from tests.fakes.slack_server import TEAM
from tests.fakes.teams_server import TENANT

SLACK_FAULTS = {"ratelimited": 0.04, "outage": 0.04, "unconfirmed": 0.08, None: 0.84}
TEAMS_FAULTS = {429: 0.04, 503: 0.02, "down": 0.02, "lost": 0.08, None: 0.84}


class Balancer:
    """Stands in for the fake Slack's transport, and gives each event to any running worker."""

    def __init__(self, workers, seed):
        self._workers, self._random = workers, random.Random(seed)

    def choose(self):
        running = [worker for worker in self._workers if worker.is_alive]
        return self._random.choice(running).transport if running else None

    def deliver(self, *event):
        return (transport := self.choose()) and transport.deliver(*event)

    def close(self):
        pass


class Weather:
    def __init__(self, name, faults, counts, seed):
        self._name, self._faults, self._counts = name, faults, counts
        self._random = random.Random(f"{seed}:{name}")

    def fault(self):
        (fault,) = self._random.choices(list(self._faults), self._faults.values())
        if fault:
            self._counts[f"{self._name} {fault}"] += 1
        return fault


class SlackSide:
    name = "Slack"

    def __init__(self, slack, balancer, counts, seed):
        weather = Weather(self.name, SLACK_FAULTS, counts, seed)
        calm = ("auth.test", "conversations.info")
        self._slack, slack.transport = slack, balancer
        slack.weather = lambda method, _: None if method in calm else weather.fault()

    def ask(self, text, first, thread, is_private):
        """The message, and whether it was acknowledged."""
        message = (self._slack.dm if is_private else self._slack.mention)(text, thread=first)
        return message, bool(message.ack)

    def deliver_again(self, message):
        return bool(self._slack.retry(message))

    def replies_to(self, first):
        return [post.text for post in self._slack.posts if post.thread_ts == first.ts]

    def conversation_of(self, first):
        return f"slack:{TEAM}:{first.channel}:{first.ts}"

    def id_of(self, message):
        return message.ts


class TeamsSide:
    name = "Teams"

    def __init__(self, teams, balancer, counts, seed):
        weather = Weather(self.name, TEAMS_FAULTS, counts, seed)
        self._teams, self._balancer = teams, balancer
        # Makes the signing key, before many threads each make one.
        teams.signed()
        teams.weather = lambda _, conversation: weather.fault() if conversation else None

    def ask(self, text, first, thread, is_private):
        new = f"a:{thread}" if is_private else f"19:{thread}@thread.tacv2"
        message = self._teams.message(text, first.conversation if first else new)
        return message, self.deliver_again(message)

    def deliver_again(self, message):
        with suppress(OSError, HTTPException):
            transport = self._balancer.choose()
            return bool(transport) and self._teams.deliver(message, transport.port).status == 200
        return False

    def replies_to(self, first):
        """A stranded placeholder is no reply."""
        there = [post for post in self._teams.posts if post.conversation == first.conversation]
        return [post.text for post in there if not post.is_placeholder]

    def conversation_of(self, first):
        chat, _, thread = first.conversation.partition(";messageid=")
        return f"teams:{TENANT}:{chat}:{thread or 'personal-0'}"

    def id_of(self, message):
        return message.activity["id"]
