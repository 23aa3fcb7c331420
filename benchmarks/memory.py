"""Whether the bot's memory stays flat over 1,000 questions."""

from collections.abc import Iterator

from benchmarks import workspace
from benchmarks.figure import Figure

AT_ONCE = 8


def measure() -> Iterator[Figure]:
    with workspace.running() as bot:
        sizes = []
        for asked in range(200, 1001, 200):
            bot.ask_many(200, AT_ONCE)
            sizes.append(bot.memory_mb())
            yield Figure(f"Memory after {asked:,} questions", sizes[-1], "MB")
        yield Figure("Growth after the first 200", 100 * (sizes[-1] / sizes[0] - 1), "%", 5)
