"""Erasing the answers and turns that are older than the retention period."""

from datetime import datetime

from clinagent.agent.graph import Conversations
from clinagent.databases import Databases
from clinagent.store import Answers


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
