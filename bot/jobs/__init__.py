"""Durable work: once a job is queued it is done, even if the process dies first.

Each kind of job has a module, which must be imported here for DBOS to resume its jobs.
"""

from bot.jobs.answers import answer, answer_in_new_thread
from bot.jobs.checks import check
from bot.jobs.exports import export
from bot.jobs.queue import running

__all__ = [
    "answer",
    "answer_in_new_thread",
    "check",
    "export",
    "running",
]
