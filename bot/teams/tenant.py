"""The organisation that the bot is installed in, as its listeners and jobs reach it."""

from bot.chat.bot import Bot, Job
from bot.teams import api


class Tenant:
    def __init__(self, bot: Bot, token: api.Token) -> None:
        self.bot, self.store, self.token = bot, bot.store, token
        self.connector = api.Connector(token, bot.queue.require_lease)

    @staticmethod
    def of(job: Job) -> "Tenant":
        assert isinstance(job.platform, Tenant)
        return job.platform
