"""Many people asking at once, while workers are killed and every service misbehaves.

The seed fixes the questions and the run of faults. Where a kill lands is also up to the scheduler.
"""

import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from tests.fakes.model import calls
from tests.fakes.slack_server import wait_for

SLACK_FAULTS = {"ratelimited": 0.04, "outage": 0.04, "unconfirmed": 0.08, None: 0.84}
SOURCE_FAULTS = ("429", "500", "html200", "truncated", "down")
TRIALS = [f"NCT9900000{n}" for n in range(1, 7)]
ENDING = "That is all about"
FILLER = "Ask the study team about it. " * 500
_NAME = re.compile(r"\bcase-[a-z]+\b")


@dataclass(frozen=True)
class Size:
    threads: int
    questions_each: int
    kills: int


class Balancer:
    """Stands in for the fake Slack's transport, and gives each event to any running worker."""

    def __init__(self, workers, seed):
        self._workers, self._random = workers, random.Random(seed)

    def deliver(self, *event):
        running = [worker for worker in self._workers if worker.is_alive]
        return self._random.choice(running).transport.deliver(*event) if running else None

    def close(self):
        pass


class Storm:
    def __init__(self, slack, model, registry, workers, size, seed):
        self.threads, self.counts = {}, Counter()
        """Each thread's questions as (name, message), and what has been thrown at the bot."""
        self._slack, self._registry, self._workers = slack, registry, workers
        self._size, self._seed = size, seed
        self._weather = random.Random(f"{seed}:slack")
        self._finished = set()
        self._kills, self._is_over = 0, threading.Event()
        slack.transport, slack.weather = Balancer(workers, seed), self._slack_fault
        model.respond, model.delay = self._model, 0.4

    def run(self, lose=None, holds_work=None):
        """`lose` replaces one restart: the first, from halfway, of a worker killed holding work."""
        with ThreadPoolExecutor(self._size.threads) as people:
            asking = [people.submit(self._converse, n) for n in range(self._size.threads)]
            try:
                self._kill(lose, holds_work)
                for conversation in asking:
                    conversation.result(timeout=300)
            finally:
                self._is_over.set()

    def _kill(self, lose, holds_work):
        dice, workers = random.Random(f"{self._seed}:kills"), list(self._workers)
        for number in range(self._size.kills):
            victim = dice.choice(workers)
            victim.wait_until_ready()
            self._registry.fail(dice.choice(SOURCE_FAULTS), count=1)
            # By progress, so that kills fall among the work however slow the machine is.
            share = (number + dice.random()) / (self._size.kills + 1)
            due = share * self._size.threads * self._size.questions_each
            self._kills = number + 1
            wait_for(lambda due=due: len(self._finished) >= due or self._is_stalled(), "work", 300)
            time.sleep(dice.uniform(0, 0.6))
            may_lose = lose and number >= self._size.kills // 2
            if may_lose:
                victim = max(workers, key=holds_work)
            victim.kill()
            self.counts["kills"] += 1
            self.counts["kills with work unfinished"] += not self._slack.is_idle()
            if may_lose and holds_work(victim):
                workers.remove(victim)
                lose(victim)
                lose = None
            else:
                victim.launch()
        self._kills = self._size.kills + 1

    def _is_stalled(self):
        asked = sum(map(len, list(self.threads.values())))
        return self.counts["acknowledged"] == asked >= self._allowance() and self._slack.is_idle()

    def _allowance(self):
        """How many questions may have been asked so far, which spreads them over the kills."""
        total = self._size.threads * self._size.questions_each
        return min(total, total * (self._kills + 1) // (self._size.kills + 1))

    def _converse(self, thread):
        dice, asked = random.Random(f"{self._seed}:{thread}"), self.threads.setdefault(thread, [])
        ask = self._slack.dm if thread % 4 == 0 else self._slack.mention
        for turn in range(self._size.questions_each):
            number = thread * self._size.questions_each + turn
            # Four threads share each stretch of time, so follow-ups queue behind running work.
            place = thread // 4 * 4 * self._size.questions_each + turn * 4 + thread % 4
            while place >= self._allowance():
                if self._is_over.wait(0.05):
                    return
            name = "case-" + "".join(chr(ord("a") + int(digit)) for digit in f"{number:03}")
            length = " at length" if dice.random() < 0.15 else ""
            text = f"Discuss {dice.choice(TRIALS)}{length} for {name}"
            message = ask(text, thread=asked[0][1] if asked else None)
            asked.append((name, message))
            while not message.ack:
                if self._is_over.wait(0.5):
                    return
                self.counts["redeliveries"] += 1
                message.ack = self._slack.retry(message)
            self.counts["acknowledged"] += 1
            if dice.random() < 0.3:
                self.counts["duplicates"] += 1
                self._slack.retry(message)

    def _model(self, request):
        name = _NAME.findall(request.question)[-1]
        if not request.results:
            trial = re.findall(r"NCT\d+", request.question)[-1]
            return calls(("search_trials", {"nct_ids": [trial], "purpose": "Read the record"}))
        self._finished.add(name)
        filler = FILLER if f"at length for {name}" in request.question else ""
        return f"Here begins {name}.\n\n{filler}\n\n{ENDING} {name}."

    def _slack_fault(self, method, arguments):
        if method in ("auth.test", "conversations.info"):
            return None
        (fault,) = self._weather.choices(list(SLACK_FAULTS), SLACK_FAULTS.values())
        if fault:
            self.counts[f"slack {fault}"] += 1
        return fault

    def faults_in_slack(self):
        """Each thread whose replies are not its questions' answers, whole, once and in order."""
        found = {}
        for asked in self.threads.values():
            root = asked[0][1]
            posts = [post for post in self._slack.posts if post.thread_ts == root.ts]
            # A post that is no part of an answer shows up as its text.
            read = [
                mark
                for post in posts
                for mark in re.findall(rf"(?:Here begins|{ENDING}) case-\w+", post.text)
                or ([] if "study team" in post.text else [post.text])
            ]
            wanted = [f"{mark} {name}" for name, _ in asked for mark in ("Here begins", ENDING)]
            long = sum("at length" in message.content["text"] for _, message in asked)
            filler = sum(post.text.count("study") for post in posts)
            if read != wanted or filler != long * FILLER.count("study"):
                found[root.ts] = read, wanted, filler
        return found
