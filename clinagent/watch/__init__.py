"""Internal: watches on trials and searches, and what has changed in them. Free of Slack."""

from clinagent.watch.model import Change, News, Watch
from clinagent.watch.subjects import Subject, subjects_in, subjects_of
from clinagent.watch.watches import MAX_MATCHES, MAX_WATCHES, Watches

__all__ = [
    "MAX_MATCHES",
    "MAX_WATCHES",
    "Change",
    "News",
    "Subject",
    "Watch",
    "Watches",
    "subjects_in",
    "subjects_of",
]
