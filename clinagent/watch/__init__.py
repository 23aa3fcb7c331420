"""Internal: watches on trials and searches, and what has changed in them. Free of Slack."""

from clinagent.watch.model import Change, Watch
from clinagent.watch.subjects import Subject, subjects_in, subjects_of
from clinagent.watch.watches import MAX_WATCHES, Watches

__all__ = ["MAX_WATCHES", "Change", "Subject", "Watch", "Watches", "subjects_in", "subjects_of"]
