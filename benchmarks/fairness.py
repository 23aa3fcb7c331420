"""A lookup's wait behind 60 questions from someone else, at the registry's default pace."""

from collections.abc import Iterator

from benchmarks import workspace
from benchmarks.figure import Figure

BACKLOG = 60
LOOKUPS = 5


def measure() -> Iterator[Figure]:
    with workspace.running(is_paced=True) as bot:
        bot.ask()
        bot.leave_waiting(BACKLOG)
        slowest = max(bot.ask().answered for _ in range(LOOKUPS))
        still_waiting = BACKLOG + 1 + LOOKUPS - bot.count_replies()
        yield Figure(f"Behind {BACKLOG} questions: slowest of {LOOKUPS} lookups", slowest, "s", 4)
        yield Figure("Those questions still waiting afterwards", still_waiting, "")
