"""Whether a long thread grows slower, or stores more for each turn."""

import statistics
from collections.abc import Iterator

from benchmarks import workspace
from benchmarks.figure import Figure
from tests.fakes.slack_server import Post

DATABASES = ("conversations.db", "jobs.db")
ROUNDS = 10
BATCH = 20


def measure() -> Iterator[Figure]:
    with workspace.running() as bot:
        empty = _stored(bot)
        long = bot.ask().message
        bot.follow_up(long, 19)
        after_20 = _stored(bot) - empty
        for _ in range(180 // BATCH):
            bot.follow_up(long, BATCH)
        after_200 = _stored(bot) - empty
        yield Figure("Stored by 20 turns", after_20, "kB")
        yield Figure("Stored by 200 turns", after_200, "kB")
        yield Figure("Growth in storage", after_200 / after_20, "times", 11)

        short = bot.ask().message
        bot.follow_up(short, 19 - ROUNDS // 2)
        # By turns, so that other work on the machine slows both threads alike.
        rounds = [(*_turn(bot, short), *_turn(bot, long)) for _ in range(ROUNDS)]
        early, early_cpu, late, late_cpu = map(statistics.median, zip(*rounds, strict=True))
        yield Figure("Around the 20th turn", early, "ms")
        yield Figure("From the 200th turn", late, "ms")
        yield Figure("Growth in time", late / early, "times", 1.2)
        yield Figure("The bot's CPU time, around the 20th", early_cpu, "ms")
        yield Figure("The bot's CPU time, from the 200th", late_cpu, "ms")


def _stored(bot: workspace.Workspace) -> float:
    return sum(map(bot.stored_kb, DATABASES))


def _turn(bot: workspace.Workspace, thread: Post) -> tuple[float, float]:
    before = bot.cpu_ms()
    seconds = bot.ask(thread).answered
    bot.settle()
    return 1000 * seconds, bot.cpu_ms() - before
