"""Erasing what is too old, a patient's data once it expires, and what belongs to one person."""

import logging
import time
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Any, Protocol

from clinagent import faults
from clinagent.state.answers import Answers
from clinagent.state.databases import Databases
from clinagent.state.feedback import Feedback
from clinagent.state.patient_data import Mark, Marks

HOUR = 60 * 60

log = logging.getLogger(__name__)


class Conversations(Protocol):
    """The agent's memory."""

    def first_turns(self) -> dict[str, str]: ...

    def involving(self, asker: str) -> set[str]: ...

    def turns(self, conversation: str) -> list[Any]: ...

    def keep(self, conversation: str, kept: list[Any]) -> None: ...


def forget(databases: Databases, conversations: Conversations, asker: str) -> Counter[str]:
    """Erase a person's turns and every record that names them as "asker", counted by kind."""
    for conversation in conversations.involving(asker):
        with databases.lock(conversation):
            turns = conversations.turns(conversation)
            conversations.keep(conversation, [turn for turn in turns if turn["asker"] != asker])
    erased: Counter[str] = Counter()
    while items := databases.store.search((), filter={"asker": asker}, limit=100):
        for item in items:
            databases.store.delete(item.namespace, item.key)
            erased[item.namespace[0]] += 1
    marks = Marks(databases.store)
    for mark in marks.all():
        # Colleagues' follow-ups too, since they may repeat this person's patient.
        if asker in mark.owners:
            _erase(databases, conversations, mark, timeout=None)
            marks.settle(mark)
    databases.scrub()
    return erased


class PatientExpiry:
    """Erases worksheets that are due, with their turns, follow-ups and feedback."""

    def __init__(self, databases: Databases, conversations: Conversations) -> None:
        self._databases, self._conversations = databases, conversations
        self._last_run = 0.0

    def hourly(self) -> None:
        """For a process that has no schedule. A failure must not cost anyone an answer."""
        try:
            if abs(time.time() - self._last_run) >= HOUR:
                self.run()
        except Exception as error:
            faults.record(log, "Erasing expired worksheets", error)

    def run(self) -> None:
        self._last_run = time.time()
        marks, erased = Marks(self._databases.store), []
        for mark in (mark for mark in marks.all() if mark.is_due):
            # A conversation that is in use waits for the next run.
            with suppress(TimeoutError):
                _erase(self._databases, self._conversations, mark, timeout=0)
                erased.append(mark)
        if erased:
            self._databases.scrub()
        # Last, so that a run that fails is made again.
        for mark in erased:
            marks.settle(mark)


def _erase(
    databases: Databases, conversations: Conversations, mark: Mark, timeout: float | None
) -> None:
    with databases.lock(mark.conversation, timeout):
        turns = conversations.turns(mark.conversation)
        kept = [turn for turn in turns if turn["id"] != mark.question]
        conversations.keep(mark.conversation, kept)
        Answers(databases.store).erase(mark.question, mark.conversation)
        Feedback(databases.store).erase(mark.question, mark.conversation)


def expire(databases: Databases, conversations: Conversations, before: datetime) -> int:
    """Returns how many answers went. A turn goes with its answer, and so does one that has none."""
    answers = Answers(databases.store)
    erased, dropped = answers.erase_before(before), False
    # Answers expire oldest first, so a conversation's first turn speaks for the rest.
    for conversation, first in conversations.first_turns().items():
        if answers.has(first, conversation):
            continue
        with databases.lock(conversation):
            turns = conversations.turns(conversation)
            conversations.keep(
                conversation, [turn for turn in turns if answers.has(turn["id"], conversation)]
            )
        dropped = True
    if erased or dropped:
        databases.scrub()
    return erased
