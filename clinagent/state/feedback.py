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
from clinagent.state.patient_data import Marks

Vote = Literal["up", "down"]

MAX_COMMENT = 1_000
WITHHELD = "Withheld, as it is about a patient."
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
        """Newest first, each with its answer if that is still stored. None tells of a patient."""
        records = (_RATINGS.format.read(item.value) for item in _RATINGS.items(self._store))
        ratings = sorted(
            map(Rating.model_validate, records), key=lambda rating: rating.at, reverse=True
        )
        return [self._with_answer(rating) for rating in ratings]

    def erase(self, answer_id: str, conversation: str) -> None:
        """Everyone's, on one answer."""
        on_it = {"answer_id": answer_id, "conversation": conversation}
        while items := self._store.search(_RATINGS.namespace, filter=on_it, limit=100):
            for item in items:
                _RATINGS.delete(self._store, item.key)

    def _with_answer(self, rating: Rating) -> tuple[Rating, Answer | None]:
        answer = Answers(self._store).get(rating.answer_id, rating.conversation)
        if not Marks(self._store).has(rating.conversation, rating.answer_id):
            return rating, answer
        public = answer and answer.model_dump(include={"id", "conversation", "status", "model"})
        bare = Answer(**public, question=WITHHELD, text=WITHHELD) if public else None
        return rating.model_copy(update={"comment": ""}), bare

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
