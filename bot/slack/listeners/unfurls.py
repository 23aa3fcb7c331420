"""Links to the registry or a paper, in a message or in one that is still being written."""

from urllib.parse import unquote_plus, urlsplit

from slack_bolt import App, BoltContext

from bot.chat.question import Place, Question
from bot.slack.blocks.cards import CARDS
from bot.slack.jobs import unfurls
from bot.slack.payloads import Payload, team_of
from bot.slack.workspace import Workspace
from clinagent.privacy import redact
from clinagent.records import dois, ids
from clinagent.state.formats import digest

DOMAINS = [kind.domain for kind in CARDS] + [dois.DOMAIN]
MOST_CARDS = 5


def register(app: App, slack: Workspace) -> None:
    @app.event("link_shared")
    def on_link_shared(event: Payload, context: BoltContext) -> None:
        records = [(link["url"], _record_at(link["url"])) for link in event["links"]]
        links = dict([(url, record) for url, record in records if record][:MOST_CARDS])
        if not links or event.get("user") == context.bot_user_id:
            return
        # A draft has no channel or timestamp yet, only this id.
        if event.get("unfurl_id") and event.get("source"):
            target = {"unfurl_id": event["unfurl_id"], "source": event["source"]}
        else:
            target = {"channel": event["channel"], "ts": event["message_ts"]}
        place = Place(team=team_of(context), channel=event["channel"], user=event.get("user", ""))
        paste = Question(id=f"unfurl:{digest(str([target, links]))}", text="", place=place)
        slack.bot.queue.add(unfurls.unfurl, paste, links, target)


def _record_at(url: str) -> str:
    """The id or DOI of what a link opens. A search that merely mentions one opens none."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    host = f".{parts.hostname}"
    # The address is queued as it is, and its query holds whatever was searched for.
    if redact(unquote_plus(f"{parts.query} {parts.fragment}")).kinds:
        return ""
    if host.endswith(f".{dois.DOMAIN}"):
        return next(iter(dois.find_dois(dois.DOMAIN + parts.path)), "")
    for kind in CARDS:
        if host.endswith(f".{kind.domain}"):
            return next(filter(kind.owns, ids.find_ids(kind.domain + parts.path)), "")
    return ""
