"""The scheduled erasing of whatever is older than the retention period."""

import logging
from datetime import UTC, datetime, timedelta

from dbos import DBOS

from bot.chat.bot import Bot
from bot.chat.queue import step, workers, workflow
from clinagent.state import retention

SCHEDULE = "retention"
EVERY_SIX_HOURS = "17 */6 * * *"
DAY = timedelta(days=1)
AT_A_TIME = 500

_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

log = logging.getLogger(__name__)


def schedule(bot: Bot) -> None:
    """Also once now, for a bot that is seldom running when a tick is due."""
    if bot.settings.retention_days is None:
        DBOS.delete_schedule(SCHEDULE)
    else:
        bot.queue.schedule(SCHEDULE, expire, EVERY_SIX_HOURS)
        DBOS.trigger_schedule(SCHEDULE)


@workflow("expire")
def expire(bot: Bot, _due: datetime | str) -> None:
    _erase_old(bot)


@step("erase_old")
def _erase_old(bot: Bot) -> None:
    # Read now, since a tick can outlive the setting that scheduled it.
    if (days := bot.settings.retention_days) is None:
        return
    before, jobs = datetime.now(UTC) - days * DAY, 0
    while page := DBOS.list_workflows(
        status=_FINISHED,
        end_time=before.isoformat(),
        limit=AT_A_TIME,
        load_input=False,
        load_output=False,
    ):
        DBOS.delete_workflows([job.workflow_id for job in page])
        jobs += len(page)
    answers = retention.expire(bot.agent.databases, bot.agent.conversations, before)
    if jobs:
        workers.scrub_queue(bot.settings)
    log.info("Old records erased.", extra={"figures": {"answers": answers, "jobs": jobs}})
