"""The scheduled check of every watch, and the digest that each destination then gets."""

import logging
from datetime import UTC, datetime
from functools import partial

from dbos import DBOS
from dbos import error as dbos_error

from bot.chat.bot import Bot
from bot.chat.delivery import Attempt, Refused, Unavailable
from bot.chat.layout.watches import digest
from bot.chat.question import Destination
from bot.chat.queue import step, workflow
from clinagent.errors import SettingsError

SCHEDULE = "watches"
# The registry's own, so that the check follows its refresh through changes of the clocks.
TIME_ZONE = "America/New_York"
TRIES = 5

log = logging.getLogger(__name__)


def schedule(bot: Bot) -> None:
    try:
        bot.queue.schedule(SCHEDULE, check_watches, bot.settings.watch_cron, TIME_ZONE)
    except dbos_error.DBOSException as error:
        raise SettingsError(
            f"CLINAGENT_WATCH_CRON should be a cron schedule such as “0 11 * * *”. {error}"
        ) from None
    # DBOS's automatic backfill would miss the first tick of all.
    now = datetime.now(UTC)
    rests = [datetime.fromtimestamp(watch.rests_until, UTC) for watch in bot.watches.every()]
    if rests and min(rests) < now:
        DBOS.backfill_schedule(SCHEDULE, min(rests), now)


@workflow("check_watches")
def check_watches(bot: Bot, due: datetime | str) -> None:
    # First whatever an earlier check could not send, since that holds its watches back.
    unreached = {name for name in _with_news(bot) if not _is_sent(bot, name)}
    _check(bot, str(due))
    for name in _with_news(bot):
        if name not in unreached:
            _is_sent(bot, name)


def _is_sent(bot: Bot, name: str) -> bool:
    try:
        return _send_digest(bot, name)
    except Exception as error:
        log.warning("The digest for %s waits for the next check (%s).", name, type(error).__name__)
        return False


@step("find_news")
def _check(bot: Bot, due: str) -> None:
    bot.watches.check(datetime.fromisoformat(due).timestamp())


@step("list_destinations")
def _with_news(bot: Bot) -> list[str]:
    return sorted({watch.destination for watch in bot.watches.every() if watch.news})


@step("send_digest")
def _send_digest(bot: Bot, name: str) -> bool:
    """Safe to repeat: the digest is tagged, and a snapshot moves on only after the post."""
    watches = [watch for watch in bot.watches.of(name) if watch.news]
    if watches and (news := watches[0].news):
        to = Destination.named(name)
        platform = bot.platforms[to.platform]
        messages = platform.render(digest(watches, platform.command), False, None)
        send = partial(platform.announce, to, messages, Attempt(news.tag, news.found_at))
        try:
            bot.delivery.persist(send, TRIES)
        except (Refused, Unavailable) as error:
            log.warning("The digest for %s was not taken (%s), so it is kept.", name, error)
            return False
        bot.watches.sent(watches)
    return True
