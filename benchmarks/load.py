"""The bot's speed for a lone question, and for 100 threads that ask at once."""

import statistics
from collections.abc import Iterator

from benchmarks import workspace
from benchmarks.figure import Figure

THREADS = 100
MODEL_SECONDS = 2
IN_THE_MODEL = workspace.MODEL_CALLS * MODEL_SECONDS


def measure() -> Iterator[Figure]:
    with workspace.running(MODEL_SECONDS) as bot:
        first = bot.ask()
        lone, follow_up = bot.ask().answered, bot.ask(first.message).answered
        alone = {"First question": first.answered, "Lone question": lone, "Follow-up": follow_up}
        for what, seconds in alone.items():
            yield Figure(f"{what}, outside the model", 1000 * (seconds - IN_THE_MODEL), "ms", 300)
        bot.settle()

        before = bot.cpu_ms()
        crowd = bot.ask_many(THREADS, at_once=THREADS)
        slowest = max(exchange.acknowledged for exchange in crowd)
        late = statistics.quantiles([exchange.answered for exchange in crowd], n=20)[-1]
        yield Figure("100 at once: slowest acknowledgement", 1000 * slowest, "ms", 1000)
        yield Figure("100 at once: 95th-percentile answer", late, "s")
        yield Figure("That, over a lone question's", late / lone, "times", 3)
        yield Figure("The bot's CPU time, per question", (bot.cpu_ms() - before) / THREADS, "ms")
