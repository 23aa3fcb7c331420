"""The scheduled erasing of whatever is older than the retention period."""

import logging
from datetime import UTC, datetime, timedelta
from typing import Any

from dbos import DBOS

from bot.chat.jobs import queue, workers

SCHEDULE = "retention"
EVERY_SIX_HOURS = "17 */6 * * *"
DAY = timedelta(days=1)
AT_A_TIME = 500

_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

log = logging.getLogger(__name__)


def schedule_retention(days: int | None) -> None:
    """Also once now, for a bot that is seldom running when a tick is due."""
    if days is None:
        DBOS.delete_schedule(SCHEDULE)
        return
    DBOS.apply_schedules(
        [
            {
                "schedule_name": SCHEDULE,
                "workflow_fn": _expire,
                "schedule": EVERY_SIX_HOURS,
                "queue_name": queue.QUEUE,
                "queue_partition_key": SCHEDULE,
            }
        ]
    )
    DBOS.trigger_schedule(SCHEDULE)


@queue.workflow("expire")
def _expire(_due: datetime, _context: Any) -> None:
    _erase_old()


@DBOS.step(name="erase_old")
def _erase_old() -> None:
    # Read now, since a tick can outlive the setting that scheduled it.
    if (days := queue.agent.settings.retention_days) is None:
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
    answers = queue.agent.expire(before)
    if jobs:
        workers.scrub_queue(queue.agent.settings)
    log.info("Old records erased.", extra={"figures": {"answers": answers, "jobs": jobs}})
