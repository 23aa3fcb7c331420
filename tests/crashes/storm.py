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

from tests.crashes.sides import Balancer, SlackSide, TeamsSide
from tests.fakes.model import calls
from tests.fakes.slack_server import wait_for

SOURCE_FAULTS = ("429", "500", "html200", "truncated", "down")
TRIALS = [f"NCT9900000{n}" for n in range(1, 7)]
ENDING = "That is all about"
# Each needs more than one message.
FILLERS = {"Slack": 500, "Teams": 1_350}
_NAME = re.compile(r"\bcase-[a-z]+\b")


@dataclass(frozen=True)
class Size:
    threads: int
    questions_each: int
    kills: int


@dataclass(frozen=True)
class Asked:
    name: str
    message: object
    filler: int


class Storm:
    def __init__(self, slack, teams, model, registry, workers, size, seed):
        self.threads, self.counts = {}, Counter()
        """Each thread's questions, and what has been thrown at the bot."""
        self._is_idle = lambda: slack.is_idle()
        self._registry, self._workers = registry, workers
        self._size, self._seed = size, seed
        self._fillers, self._acknowledged, self._finished = {}, set(), set()
        self._kills, self._is_over = 0, threading.Event()
        around = Balancer(workers, seed), self.counts, seed
        self._sides = SlackSide(slack, *around), TeamsSide(teams, *around)
        model.respond, model.delay = self._model, 0.4

    def side_of(self, thread):
        return self._sides[thread % 2]

    def run(self, cut_off=None, holds_work=None):
        """With `holds_work`, one worker is `cut_off` a quarter of the way in, and one that is
        killed from halfway on never returns. Each is the first that holds work at the time.
        """
        with ThreadPoolExecutor(self._size.threads) as people:
            asking = [people.submit(self._converse, n) for n in range(self._size.threads)]
            try:
                self._kill(cut_off, holds_work)
                for conversation in asking:
                    conversation.result(timeout=300)
            finally:
                self._is_over.set()

    def _kill(self, cut_off, holds_work):
        dice, workers = random.Random(f"{self._seed}:kills"), list(self._workers)
        for number in range(self._size.kills):
            victim = dice.choice(workers)
            victim.wait_until_ready()
            self._registry.fail(dice.choice(SOURCE_FAULTS), count=1)
            self._kills = number + 1
            if cut_off and number == self._size.kills // 4:
                cut_off(wait_for(lambda: next(filter(holds_work, workers), None), "work", 300))
                self._kills += 1
            # By progress, so that kills fall among the work however slow the machine is.
            share = (number + dice.random()) / (self._size.kills + 1)
            due = share * self._size.threads * self._size.questions_each
            wait_for(lambda due=due: len(self._finished) >= due or self._is_stalled(), "work", 300)
            time.sleep(dice.uniform(0, 0.6))
            may_lose = holds_work and number >= self._size.kills // 2 and not self.counts["lost"]
            if may_lose:
                victim = max(workers, key=holds_work)
            victim.kill()
            self.counts["kills"] += 1
            self.counts["kills with work unfinished"] += not self._is_idle()
            if may_lose and holds_work(victim):
                workers.remove(victim)
                self.counts["lost"] += 1
            else:
                victim.launch()
        self._kills = self._size.kills + 1

    def _is_stalled(self):
        asked = len(self._fillers)
        return len(self._acknowledged) == asked >= self._allowance() and self._is_idle()

    def _allowance(self):
        """How many questions may have been asked so far, which spreads them over the kills."""
        total = self._size.threads * self._size.questions_each
        return min(total, total * (self._kills + 1) // (self._size.kills + 1))

    def _converse(self, thread):
        dice, asked = random.Random(f"{self._seed}:{thread}"), self.threads.setdefault(thread, [])
        side = self.side_of(thread)
        for turn in range(self._size.questions_each):
            number = thread * self._size.questions_each + turn
            # Four threads share each stretch of time, so follow-ups queue behind running work.
            place = thread // 4 * 4 * self._size.questions_each + turn * 4 + thread % 4
            while place >= self._allowance():
                if self._is_over.wait(0.05):
                    return
            name = "case-" + "".join(chr(ord("a") + int(digit)) for digit in f"{number:03}")
            self._fillers[name] = FILLERS[side.name] if dice.random() < 0.15 else 0
            text, first = f"Discuss {dice.choice(TRIALS)} for {name}", asked and asked[0].message
            message, is_acknowledged = side.ask(text, first or None, thread, thread % 8 < 2)
            asked.append(Asked(name, message, self._fillers[name]))
            while not is_acknowledged:
                if self._is_over.wait(0.5):
                    return
                self.counts["redeliveries"] += 1
                is_acknowledged = side.deliver_again(message)
            self._acknowledged.add(name)
            if dice.random() < 0.3:
                self.counts["duplicates"] += 1
                side.deliver_again(message)

    def _model(self, request):
        name = _NAME.findall(request.question)[-1]
        if not request.results:
            trial = re.findall(r"NCT\d+", request.question)[-1]
            return calls(("search_trials", {"nct_ids": [trial], "purpose": "Read the record"}))
        self._finished.add(name)
        filler = "Ask the study team about it. " * self._fillers[name]
        return f"Here begins {name}.\n\n{filler}\n\n{ENDING} {name}."

    def faults(self):
        """Each thread whose replies are not its questions' answers, whole, once and in order."""
        found = {}
        for thread, asked in self.threads.items():
            replies = self.side_of(thread).replies_to(asked[0].message)
            # A post that is no part of an answer shows up as its text.
            read = [
                mark
                for reply in replies
                for mark in re.findall(rf"(?:Here begins|{ENDING}) case-\w+", reply)
                or ([] if "study team" in reply else [reply])
            ]
            wanted = [f"{mark} {each.name}" for each in asked for mark in ("Here begins", ENDING)]
            filler = sum(reply.count("study") for reply in replies)
            if read != wanted or filler != sum(each.filler for each in asked):
                found[thread] = read, wanted, filler
        return found
