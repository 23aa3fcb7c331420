"""The bot, assembled: the agent, the queue, the chat platforms and the web server."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from bot import platforms, web
from bot.chat import jobs
from bot.chat.bot import Bot
from bot.health import Health
from clinagent import ClinAgent
from clinagent.settings import Settings


@contextmanager
def running(settings: Settings, drain: Callable[[Bot], None] = lambda _: None) -> Iterator[Bot]:
    """Answer questions until the block ends. `drain` runs once no more can arrive."""
    with ClinAgent(settings) as agent:
        bot = Bot(agent)
        served = [setup.connect(bot) for setup in platforms.wanted(settings)]
        with bot.working(served, jobs.WORKFLOWS):
            agent.warm_up()
            jobs.schedule(bot)
            with ExitStack() as ways_in:
                routes: web.Routes = {}
                for platform in served:
                    routes |= ways_in.enter_context(platform.listening())
                if routes or "port" in settings.model_fields_set:
                    routes["/healthz"] = Health(bot)
                    ways_in.enter_context(web.serving(routes, settings.host, settings.port))
                yield bot
            drain(bot)
