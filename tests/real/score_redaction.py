"""Scores redaction on labelled messages: a line of JSON each, with text, must_go and must_stay.

    python -m tests.real.score_redaction FILE [--show]

Each message is also asked of the agent, with no model, and its requests are recorded. Point
CLINAGENT_CTGOV_URL and CLINAGENT_PUBMED_URL at the recorded data first.
"""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest import mock
from urllib.parse import unquote_plus, urlsplit

import requests

from clinagent import ClinAgent, Settings
from clinagent.privacy import redact
from clinagent.privacy.rule import PLACEHOLDER
from clinagent.records.words import has_phrase, tokens

TITLES = {"mrs", "miss", "prof"}


class Outcome(NamedTuple):
    redacted: str
    has_identifiers: bool
    kept: list[str]
    sent: list[str]
    lost: list[str]
    requests: int


def outcomes(path):
    for line in filter(str.strip, Path(path).read_text().splitlines()):
        message = json.loads(line)
        redacted = redact(message["text"]).text
        sent = _requests(message["text"])
        yield Outcome(
            redacted,
            has_identifiers=bool(message["must_go"]),
            kept=kept_in(redacted, message),
            sent=_identifiers_in(" ".join(sent), message),
            lost=[word for word in message["must_stay"] if word not in redacted],
            requests=len(sent),
        )


def kept_in(redacted, message):
    """Mr Parkinson's name is not kept by his Parkinson's disease."""
    for phrase in message["must_stay"]:
        if phrase not in message["must_go"] and len(tokens(phrase)) > 1:
            redacted = redacted.replace(phrase, " ")
    return _identifiers_in(re.sub(PLACEHOLDER, " ", redacted), message)


def _identifiers_in(text, message):
    """Part of one counts too, such as half a name, unless the message has it in another sense."""
    rest = message["text"]
    for identifier in sorted(message["must_go"], key=len, reverse=True):
        rest = rest.replace(identifier, " ")
    telling = set(tokens(text)) - set(tokens(rest)) - TITLES
    return [
        identifier
        for identifier in message["must_go"]
        if (has_phrase(text, identifier) and not has_phrase(rest, identifier))
        or any(len(part) > 2 and part in telling for part in tokens(identifier))
    ]


def _requests(text):
    """What each request to a source held. The cache is new, so that it hides none."""
    send = requests.Session.send
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(requests.Session, "send", autospec=True, side_effect=send) as spy,
        ClinAgent(Settings.load(model="none", reader="none", data_dir=folder)) as agent,
    ):
        agent.ask(text)
    sent = [call.args[1] for call in spy.call_args_list]
    return [unquote_plus(f"{request.path_url} {request.body or ''}") for request in sent]


def main(path, show=False):
    settings = Settings.load(model="none", reader="none")
    hosts = {urlsplit(str(url)).hostname for url in (settings.ctgov_url, settings.pubmed_url)}
    if not hosts <= {"127.0.0.1", "localhost"}:
        sys.exit("Point CLINAGENT_CTGOV_URL and CLINAGENT_PUBMED_URL at the recorded data first.")
    every = list(outcomes(path))
    named = [outcome for outcome in every if outcome.has_identifiers]
    for each in every:
        if show and (each.kept or each.sent or each.lost):
            print(f"{each.redacted!r}\n    kept {each.kept}, sent {each.sent}, lost {each.lost}")
    for label, field, among in [
        ("Keep an identifier", "kept", named),
        ("Send one to a source", "sent", named),
        ("Lose a clinical word", "lost", every),
    ]:
        count = sum(bool(getattr(outcome, field)) for outcome in among)
        print(f"{label}: {count} of {len(among)} ({count / max(len(among), 1):.1%})")
    print(f"Requests recorded: {sum(outcome.requests for outcome in every)}")


if __name__ == "__main__":
    main(sys.argv[1], "--show" in sys.argv)
