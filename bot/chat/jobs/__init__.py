"""The kinds of job that every platform has. Each is a workflow, made of steps."""

from bot.chat.bot import Bot
from bot.chat.jobs import answers, checks, digests, files, forgetting, lookups, retention, watches

WORKFLOWS = [
    answers.answer,
    answers.refuse,
    checks.check,
    checks.check_by_reader,
    digests.check_watches,
    files.export,
    forgetting.forget,
    lookups.look_up,
    lookups.more,
    retention.expire,
    retention.expire_patients,
    watches.manage,
]


def schedule(bot: Bot) -> None:
    digests.schedule(bot)
    retention.schedule(bot)
