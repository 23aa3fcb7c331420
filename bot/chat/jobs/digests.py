"""The scheduled check of every watch, and the digest that each destination then gets."""

import logging
from datetime import UTC, datetime
from typing import Any

from dbos import DBOS
from dbos import error as dbos_error

from bot.chat.jobs import queue
from bot.slack import destinations
from bot.slack import posting as reply
from bot.slack.blocks.watches import digest
from bot.slack.channels import Channels
from bot.slack.destinations import Destination
from clinagent.errors import SettingsError

SCHEDULE = "watches"
# The registry's own, so that the check follows its refresh through changes of the clocks.
TIME_ZONE = "America/New_York"

log = logging.getLogger(__name__)


def schedule_watches(cron: str) -> None:
    """A tick's job has one id in every worker, so it runs once however many there are."""
    try:
        DBOS.apply_schedules(
            [
                {
                    "schedule_name": SCHEDULE,
                    "workflow_fn": _check_watches,
                    "schedule": cron,
                    "cron_timezone": TIME_ZONE,
                    "queue_name": queue.QUEUE,
                    "queue_partition_key": SCHEDULE,
                }
            ]
        )
    except dbos_error.DBOSException as error:
        raise SettingsError(
            f"CLINAGENT_WATCH_CRON should be a cron schedule such as “0 11 * * *”. {error}"
        ) from None
    # DBOS's automatic backfill would miss the first tick of all.
    if checks := [watch.checked_at for watch in queue.agent.watches.every()]:
        since = datetime.fromtimestamp(min(checks), UTC)
        DBOS.backfill_schedule(SCHEDULE, since, datetime.now(UTC))


@queue.workflow("check_watches")
def _check_watches(due: datetime, _context: Any) -> None:
    # First whatever an earlier check could not send, since that holds its watches back.
    unreached = {name for name in _with_news() if not _is_sent(name)}
    _check(str(due))
    for name in _with_news():
        if name not in unreached:
            _is_sent(name)


def _is_sent(name: str) -> bool:
    try:
        return _send_digest(name)
    except Exception as error:
        log.warning("The digest for %s waits for the next check (%s).", name, type(error).__name__)
        return False


@DBOS.step(name="find_news")
def _check(due: str) -> None:
    queue.agent.watches.check(datetime.fromisoformat(due).timestamp())


@DBOS.step(name="list_destinations")
def _with_news() -> list[str]:
    return sorted({watch.destination for watch in queue.agent.watches.every() if watch.news})


@DBOS.step(name="send_digest", retries_allowed=True, max_attempts=5, interval_seconds=0.5)
def _send_digest(name: str) -> bool:
    """Safe to repeat: the digest is tagged, and a snapshot moves on only after the post."""
    watches = [watch for watch in queue.agent.watches.of(name) if watch.news]
    if watches and (news := watches[0].news):
        to = Destination.named(name)
        channels = Channels(queue.agent.settings, queue.slack)
        if not to.is_person and channels.refusal(to.id):
            log.warning("The digest for %s is kept, as the bot may not work there now.", name)
            return False
        try:
            destinations.send_once(
                queue.slack, queue.agent.store, to, digest(watches), news.tag, news.found_at
            )
        except reply.Refused as error:
            log.warning("Slack refused the digest for %s (%s), so it is kept.", name, error)
            return False
        queue.agent.watches.sent(watches)
    return True
