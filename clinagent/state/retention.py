"""Erasing what is older than the retention period, and what belongs to one person."""

from collections import Counter
from datetime import datetime
from typing import Any, Protocol

from clinagent.state.answers import Answers
from clinagent.state.databases import Databases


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
    databases.scrub()
    return erased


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
