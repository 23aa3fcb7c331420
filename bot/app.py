"""The bot, assembled: the agent, the queue, the Bolt app and a transport."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from slack_bolt import App
from slack_sdk import WebClient

from bot import jobs, listeners, logs, transports
from bot.channels import Channels
from clinagent import ClinAgent, slack_tokens
from clinagent.settings import Settings


@contextmanager
def running(settings: Settings, credentials: slack_tokens.Credentials) -> Iterator[None]:
    """Answer questions from Slack until the block ends."""
    client = WebClient(credentials.bot_token, base_url=f"{settings.slack_url}/")
    with slack_tokens.first_use_of("SLACK_BOT_TOKEN"):
        client.auth_test()
    app = App(
        name="clinagent",
        client=client,
        signing_secret=credentials.signing_secret,
        request_verification_enabled=not credentials.app_token,
        # Otherwise Bolt acknowledges first, and a crash loses the question.
        process_before_response=True,
    )
    app.use(Channels(settings, client).guard)
    transport: AbstractContextManager[object] = (
        transports.socket_mode(app, credentials.app_token)
        if credentials.app_token
        else transports.http(app, settings.host, settings.port)
    )
    with ClinAgent(settings) as agent, jobs.running(settings, agent, client):
        jobs.schedule_watches(settings.watch_cron)
        listeners.register(app, agent)
        with logs.without_payloads(), transport:
            yield
