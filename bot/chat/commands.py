"""Telling a command from a question that merely starts like one."""

import re

from clinagent.records import ids

HELP = re.compile(r"(?:help)?[\s.!?]*", re.IGNORECASE)
FORGET = re.compile(r"forget(?: me| everything| my data)?[.!]?", re.IGNORECASE)
EVIDENCE = re.compile(r"show (?:me )?(?:the )?evidence[.!]?", re.IGNORECASE)
NEW = re.compile(r"new(?: chat| conversation| topic)?[.!]?", re.IGNORECASE)
_CHECK = re.compile(
    r"check(?: this| the figures)?(?:(?P<marked> *(?::|\n|$))| (?!if |whether ))(?P<text>.*)",
    re.IGNORECASE | re.DOTALL,
)
# "Drug trials in asthma" and "drug interactions of warfarin" are questions.
_DRUG = re.compile(
    r"drug(?!.*\b(?:trials?|stud(?:y|ies)|papers|interactions?|for|in|of|on)\b)"
    r"((?: +[^\s?]+){0,5})",
    re.IGNORECASE,
)
# In chat a new line ends a sentence, where Markdown would run the two together.
_OPEN_LINE = re.compile(r"(?<=[\w%)\]/])(?= *\n[^\sa-z•◦\-])")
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


def text_to_check(text: str) -> str | None:
    """What follows "check", if it is marked off by a colon or a line, or is plainly a claim.

    "Check the status of NCT03057951" is a question.
    """
    if not (command := _CHECK.fullmatch(text)):
        return None
    rest = command["text"].strip()
    is_claim = ids.names_a_record(rest) and re.search(r"\d", ids.without_ids(rest))
    return rest if command["marked"] is not None or (is_claim and "?" not in rest) else None


def drug_in(text: str) -> str | None:
    """The name after "drug", which may be empty, if the text is that command."""
    command = _DRUG.fullmatch(text)
    return command[1].strip() if command else None


def as_sentences(message: str) -> str:
    return _OPEN_LINE.sub(".", message)
