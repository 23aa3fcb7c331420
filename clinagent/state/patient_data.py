"""Which questions are about a patient, and when they expire. A mark holds none of their words."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from langgraph.store.base import BaseStore

from clinagent.answer import Data
from clinagent.state.collection import Collection
from clinagent.state.formats import Format

KEPT = timedelta(days=7)

_MARKS = Collection(("patient_data",), Format("A worksheet's expiry"))
ERASED = Collection(("erased_patient_data",), Format("An erased worksheet"))
"""By question id, until the bot has erased that question's jobs too."""


class Mark(Data):
    conversation: str
    question: str
    """Its id, which is also its answer's and its turn's."""
    owners: list[str | None]
    """Whose patients it may speak of. It goes when any of them is forgotten."""
    since: datetime

    @property
    def is_due(self) -> bool:
        return self.since + KEPT <= datetime.now(UTC)


class Marks:
    """Mark a question before anything of it is stored, or a crash could leave that for good."""

    def __init__(self, store: BaseStore) -> None:
        self._store = store

    def add(self, conversation: str, question: str, asker: str | None) -> None:
        self._put(conversation, question, [asker], datetime.now(UTC))

    def add_follow_up(self, conversation: str, question: str) -> None:
        """A model may repeat any patient of the conversation, so it goes with the first of them."""
        earlier = self.all(conversation)
        owners = (owner for mark in earlier for owner in mark.owners)
        since = min((mark.since for mark in earlier), default=datetime.now(UTC))
        self._put(conversation, question, owners, since)

    def has(self, conversation: str, question: str) -> bool:
        return _MARKS.of(conversation).has(self._store, question)

    def all(self, conversation: str | None = None) -> list[Mark]:
        marks = _MARKS if conversation is None else _MARKS.of(conversation)
        known = (item.value for item in marks.items(self._store) if marks.format.knows(item.value))
        return [Mark.model_validate(marks.format.read(record)) for record in known]

    def settle(self, mark: Mark) -> None:
        """All but its jobs has been erased."""
        ERASED.put(self._store, mark.question, {})
        _MARKS.of(mark.conversation).delete(self._store, mark.question)

    def _put(
        self, conversation: str, question: str, owners: Iterable[str | None], since: datetime
    ) -> None:
        each_once = list(dict.fromkeys(owners))
        mark = Mark(conversation=conversation, question=question, owners=each_once, since=since)
        _MARKS.of(conversation).put(self._store, question, mark.model_dump(mode="json"))
