"""Whether a long thread grows slower, or stores more for each turn."""

import statistics
from collections.abc import Iterator

from benchmarks import workspace
from benchmarks.figure import Figure
from tests.fakes.slack_server import Post

DATABASES = ("conversations.db", "jobs.db")
ROUNDS = 10


def measure() -> Iterator[Figure]:
    with workspace.running() as bot:

        def stored() -> float:
            bot.settle()
            return sum(map(bot.stored_kb, DATABASES))

        empty = stored()
        long = bot.ask().message
        _continue(bot, long, 19)
        after_20 = stored() - empty
        _continue(bot, long, 180)
        after_200 = stored() - empty
        yield Figure("Stored by 20 turns", after_20, "kB")
        yield Figure("Stored by 200 turns", after_200, "kB")
        yield Figure("Growth in storage", after_200 / after_20, "times", 11)

        short = bot.ask().message
        _continue(bot, short, 19 - ROUNDS // 2)
        # By turns, so that other work on the machine slows both threads alike.
        rounds = [_continue(bot, short, 1) + _continue(bot, long, 1) for _ in range(ROUNDS)]
        early, late = map(statistics.median, zip(*rounds, strict=True))
        yield Figure("Around the 20th turn", 1000 * early, "ms")
        yield Figure("From the 200th turn", 1000 * late, "ms")
        yield Figure("Growth in time", late / early, "times", 1.2)


def _continue(bot: workspace.Workspace, thread: Post, turns: int) -> list[float]:
    seconds = []
    for _ in range(turns):
        bot.settle()
        seconds.append(bot.ask(thread).answered)
    return seconds
