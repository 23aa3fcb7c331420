"""The log: a JSON object a line, with a question's id and never its words or any key."""

import json
import logging
import sys
import threading
from datetime import UTC, datetime
from typing import Any

from dbos import DBOS
from pydantic import SecretStr

from clinagent import faults
from clinagent.settings import Settings

WITHHELD = "(withheld)"

_OURS = ("bot", "clinagent")

log = logging.getLogger(__name__)


class JsonLines(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._keys = [v.get_secret_value() for _, v in settings if v and isinstance(v, SecretStr)]

    def format(self, record: logging.LogRecord) -> str:
        is_ours = record.name.partition(".")[0] in _OURS
        # A library's message may hold a whole payload, an address or an exception's message.
        message, _, place = (record.getMessage() if is_ours else WITHHELD).partition("\n")
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": message,
            # A job has the id of the question that it serves.
            "question": getattr(record, "question", None) or DBOS.workflow_id,
            "traceback": place or None,
            **(getattr(record, "figures", {}) if is_ours else _origin(record)),
        }
        if error := record.exc_info and record.exc_info[1]:
            fields |= {"error": type(error).__name__, "traceback": faults.place(error)}
            fields["cause"] = "The disk is full." if faults.is_disk_full(error) else None
        line = json.dumps({name: value for name, value in fields.items() if value is not None})
        for key in self._keys:
            line = line.replace(json.dumps(key)[1:-1], WITHHELD)
        return line


def start(settings: Settings) -> None:
    """Send all that this process would write to stderr through `JsonLines`."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(settings))
    logging.basicConfig(handlers=[handler], force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel(logging.INFO)
    # DBOS prints for itself unless it finds a handler there.
    logging.getLogger("dbos").handlers = [logging.NullHandler()]
    logging.getLogger("dbos").propagate = True
    # Bolt warns whenever SLACK_BOT_TOKEN is set and it is also handed a client with that token.
    logging.getLogger("slack_bolt.App").addFilter(
        lambda line: "will be unused" not in line.getMessage()
    )
    logging.captureWarnings(True)
    sys.excepthook = lambda _kind, error, _traceback: faults.record(log, "The bot", error)
    threading.excepthook = sys.unraisablehook = _on_uncaught


def _on_uncaught(details: Any) -> None:
    if details.exc_value and not isinstance(details.exc_value, SystemExit):
        faults.record(log, "A thread", details.exc_value)


def _origin(record: logging.LogRecord) -> dict[str, str]:
    file = record.pathname.rpartition("site-packages/")[2]
    return {"at": f"{file}:{record.lineno} in {record.funcName}"}
