"""What people thought of answers: one vote a person an answer, which they can change."""

from datetime import UTC, datetime
from typing import Literal

from langgraph.store.base import BaseStore

from clinagent.answer import Answer, Data
from clinagent.markup import encodable
from clinagent.privacy import redact
from clinagent.state.answers import Answers
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

Vote = Literal["up", "down"]

MAX_COMMENT = 1_000
_RATINGS = Collection(("feedback",), Format("This feedback"))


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
        earlier = _RATINGS.get(self._store, _key(answer, person))
        comment = earlier["comment"] if earlier and earlier["vote"] == vote else ""
        return self._put(answer, person, vote, comment)

    def comment(self, answer: Answer, person: str, vote: Vote, text: str) -> tuple[str, ...]:
        """Save the comment redacted, and return the kinds of identifier that were taken out."""
        redacted = redact(encodable(text.strip()))
        self._put(answer, person, vote, redacted.text)
        return redacted.kinds

    def all(self) -> list[tuple[Rating, Answer | None]]:
        """Newest first, each with its answer if that is still stored."""
        answers = Answers(self._store)
        records = (_RATINGS.format.read(item.value) for item in _RATINGS.items(self._store))
        ratings = sorted(
            map(Rating.model_validate, records), key=lambda rating: rating.at, reverse=True
        )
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
        _RATINGS.put(self._store, _key(answer, person), rating.model_dump(mode="json"))
        return rating


def _key(answer: Answer, person: str) -> str:
    return digest(f"{answer.conversation}\n{answer.id}\n{person}")
