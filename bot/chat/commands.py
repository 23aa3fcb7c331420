"""Telling a command from a question that merely starts like one."""

import re

HELP = re.compile(r"(?:help)?[\s.!?]*", re.IGNORECASE)
FORGET = re.compile(r"forget(?: me| everything| my data)?[.!]?", re.IGNORECASE)
EVIDENCE = re.compile(r"show (?:me )?(?:the )?evidence[.!]?", re.IGNORECASE)
# "Screen time" and "screen failures" are subjects of research.
SCREEN = re.compile(
    r"screen(?:[.!?]?|[\s:]+(?!time|fail)(?P<patient>.*))", re.IGNORECASE | re.DOTALL
)
# "Watch and wait" is a treatment, WATCH is a trial, and "watches" may be worn on the wrist.
_WATCH = re.compile(
    r"(?i:watches)(?=(?: (?:for )?me)?[.!?]?$)|(?i:unwatch)(?!\S)"
    r"|(?!WATCH .*[a-z])(?i:watch(?!\S)(?!\s+(?:and|&|or|vs|versus|out)(?!\w))(?!.*\?$))",
    re.DOTALL,
)


def about_watches(text: str) -> tuple[str, str] | None:
    """The verb (watch, watches or unwatch) and what follows it, if the text is such a command."""
    verb = _WATCH.match(text)
    return (verb[0].lower(), text[verb.end() :].strip(" .!?\n")) if verb else None
