"""Durable work: once a job is queued it is done, even if the process dies first.

Each kind of job has a module, which must be imported here for DBOS to resume its jobs.
"""

from bot.jobs.answers import answer, answer_in_new_thread
from bot.jobs.checks import check
from bot.jobs.digests import schedule_watches
from bot.jobs.exports import export
from bot.jobs.lookups import look_up, more_results
from bot.jobs.queue import running
from bot.jobs.retention import schedule_retention
from bot.jobs.shares import share
from bot.jobs.stops import stop
from bot.jobs.unfurls import unfurl
from bot.jobs.watches import manage_watches

__all__ = [
    "answer",
    "answer_in_new_thread",
    "check",
    "export",
    "look_up",
    "manage_watches",
    "more_results",
    "running",
    "schedule_retention",
    "schedule_watches",
    "share",
    "stop",
    "unfurl",
]
