"""Durable work: once a job is queued it is done, even if the process dies first.

Each kind of job has a module, which must be imported here for DBOS to resume its jobs.
"""

from bot.chat.jobs.answers import answer, answer_in_new_thread
from bot.chat.jobs.checks import check
from bot.chat.jobs.digests import schedule_watches
from bot.chat.jobs.exports import export
from bot.chat.jobs.lookups import look_up, more_results
from bot.chat.jobs.queue import running
from bot.chat.jobs.retention import schedule_retention
from bot.chat.jobs.shares import share
from bot.chat.jobs.stops import stop
from bot.chat.jobs.unfurls import unfurl
from bot.chat.jobs.watches import manage_watches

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
