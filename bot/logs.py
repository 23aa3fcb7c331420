"""Keeping people's words out of the log. Slack's libraries print whole payloads, unredacted."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_LIBRARIES = ("slack_bolt", "slack_sdk")
_PAYLOAD = re.compile(r"(?:\{|\b(?:body|message|payload|data|params|text)\b\s?[:=]).*", re.DOTALL)


@contextmanager
def without_payloads() -> Iterator[None]:
    """Cut their lines short where a payload starts, at every level and for every handler."""
    make = logging.getLogRecordFactory()

    def make_without_payload(*arguments: Any, **options: Any) -> logging.LogRecord:
        record = make(*arguments, **options)
        if (record.name or "").startswith(_LIBRARIES):
            record.msg, record.args = _PAYLOAD.sub("(payload withheld)", record.getMessage()), ()
        return record

    logging.setLogRecordFactory(make_without_payload)
    try:
        yield
    finally:
        logging.setLogRecordFactory(make)
