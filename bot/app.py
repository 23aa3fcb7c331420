"""The bot, assembled: the agent, the queue, the Bolt app and a transport."""

import ssl
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from slack_bolt import App

from bot import transports
from bot.chat import delivery, jobs
from bot.slack import api as clients
from bot.slack import listeners
from bot.slack.channels import Channels
from clinagent import ClinAgent, slack_tokens
from clinagent.settings import Settings


@contextmanager
def running(
    settings: Settings,
    credentials: slack_tokens.Credentials,
    drain: Callable[[], None] = lambda: None,
) -> Iterator[None]:
    """Answer questions from Slack until the block ends. `drain` runs once no more can arrive."""
    # Without a context to share, every call to Slack reads all the trusted certificates again.
    trust = ssl.create_default_context()
    url = f"{settings.slack_url}/"
    client = clients.Client(credentials.bot_token, url, trust, clients.CALL_SECONDS)
    with slack_tokens.first_use_of("SLACK_BOT_TOKEN"):
        client.auth_test()
    app = App(
        # Bolt logs under this name, and its lines must not pass for our own.
        name="slack_bolt",
        client=client,
        signing_secret=credentials.signing_secret,
        request_verification_enabled=not credentials.app_token,
        # Otherwise Bolt acknowledges first, and a crash loses the question.
        process_before_response=True,
    )
    app.use(Channels(settings, client).guard)
    transport: AbstractContextManager[object] = (
        _socket_mode(app, credentials.app_token, settings)
        if credentials.app_token
        else transports.http(app, settings.host, settings.port)
    )
    with (
        ClinAgent(settings) as agent,
        delivery.waiting_allowed(),
        jobs.running(settings, agent, client),
    ):
        agent.warm_up()
        jobs.schedule_watches(settings.watch_cron)
        jobs.schedule_retention(settings.retention_days)
        listeners.register(app, agent)
        with transport:
            yield
        drain()


@contextmanager
def _socket_mode(app: App, app_token: str, settings: Settings) -> Iterator[None]:
    with transports.socket_mode(app, app_token) as socket, ExitStack() as server:
        if "port" in settings.model_fields_set:
            server.enter_context(transports.health(socket, settings.host, settings.port))
        yield
