"""What people thought of answers: one vote a person an answer, which they can change."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from typing import Literal

from langgraph.store.base import BaseStore

from clinagent.answer import Answer, Data
from clinagent.databases import FORMAT, digest, require_known_format
from clinagent.privacy import redact
from clinagent.store import Answers

Vote = Literal["up", "down"]

MAX_COMMENT = 1_000
_NAMESPACE = ("feedback",)
_AT_A_TIME = 500


class Rating(Data):
    """It holds none of the answer, which its own asker may have erased."""

    asker: str
    """The person who voted."""
    conversation: str
    answer_id: str
    vote: Vote
    comment: str = ""
    at: datetime


class Feedback:
    def __init__(self, store: BaseStore) -> None:
        self._store = store

    def vote(self, answer: Answer, person: str, vote: Vote) -> Rating:
        """A comment stays only with the vote that it explained."""
        earlier = self._store.get(_NAMESPACE, _key(answer, person))
        is_same = earlier and earlier.value["vote"] == vote
        return self._put(
            answer, person, vote, earlier.value["comment"] if earlier and is_same else ""
        )

    def comment(self, answer: Answer, person: str, vote: Vote, text: str) -> tuple[str, ...]:
        """Save the comment redacted, and return the kinds of identifier that were taken out."""
        redacted = redact(text.strip().encode(errors="replace").decode())
        self._put(answer, person, vote, redacted.text)
        return redacted.kinds

    def all(self) -> list[tuple[Rating, Answer | None]]:
        """Newest first, each with its answer if that is still stored."""
        answers = Answers(self._store)
        ratings = sorted(self._ratings(), key=lambda rating: rating.at, reverse=True)
        return [(rating, answers.get(rating.answer_id, rating.conversation)) for rating in ratings]

    def _put(self, answer: Answer, person: str, vote: Vote, comment: str) -> Rating:
        rating = Rating(
            asker=person,
            conversation=answer.conversation,
            answer_id=answer.id,
            vote=vote,
            comment=comment,
            at=datetime.now(UTC),
        )
        value = {"format": FORMAT, **rating.model_dump(mode="json")}
        self._store.put(_NAMESPACE, _key(answer, person), value)
        return rating

    def _ratings(self) -> Iterator[Rating]:
        for offset in count(0, _AT_A_TIME):
            items = self._store.search(_NAMESPACE, limit=_AT_A_TIME, offset=offset)
            for item in items:
                require_known_format(item.value["format"], "This feedback")
                yield Rating.model_validate(item.value)
            if len(items) < _AT_A_TIME:
                return


def _key(answer: Answer, person: str) -> str:
    return digest(f"{answer.conversation}\n{answer.id}\n{person}")
