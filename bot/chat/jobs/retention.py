"""The scheduled erasing of worksheets, and of whatever is older than the retention period."""

import logging
from datetime import UTC, datetime, timedelta

from dbos import DBOS

from bot.chat.bot import Bot
from bot.chat.queue import step, workers, workflow
from clinagent.state import retention
from clinagent.state.patient_data import ERASED

SCHEDULE = "retention"
EVERY_SIX_HOURS = "17 */6 * * *"
PATIENTS, HOURLY = "patients", "41 * * * *"
DAY = timedelta(days=1)
AT_A_TIME = 500

_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

log = logging.getLogger(__name__)


def schedule(bot: Bot) -> None:
    """Also once now, for a bot that is seldom running when a tick is due."""
    bot.queue.schedule(PATIENTS, expire_patients, HOURLY)
    if next(ERASED.items(bot.store), None):
        DBOS.trigger_schedule(PATIENTS)
    if bot.settings.retention_days is None:
        DBOS.delete_schedule(SCHEDULE)
    else:
        bot.queue.schedule(SCHEDULE, expire, EVERY_SIX_HOURS)
        DBOS.trigger_schedule(SCHEDULE)


@workflow("expire_patients")
def expire_patients(bot: Bot, _due: datetime | str) -> None:
    _erase_worksheets(bot)


@step("erase_worksheets")
def _erase_worksheets(bot: Bot) -> None:
    bot.agent.expiry.run()
    erase_patients_jobs(bot)


def erase_patients_jobs(bot: Bot) -> None:
    """The jobs of erased worksheets and follow-ups, which hold the question and the reply."""
    done = []
    for question in [item.key for item in ERASED.items(bot.store)]:
        found = DBOS.list_workflows(
            workflow_id_prefix=question, load_input=False, load_output=False
        )
        jobs = [job for job in found if job.workflow_id[len(question) :][:1] in ("", ":", "+")]
        if all(job.status in _FINISHED for job in jobs):
            bot.queue.erase([job.workflow_id for job in jobs])
            done.append(question)
    if done:
        workers.scrub_queue(bot.settings)
    for question in done:
        ERASED.delete(bot.store, question)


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
