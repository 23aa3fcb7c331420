"""Answers and their traces."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import takewhile

from langgraph.store.base import BaseStore, Item

from clinagent.answer import Answer
from clinagent.state.collection import Collection
from clinagent.state.formats import Format

_ANSWERS = Collection(("answers",), Format("This answer"))


class Answers:
    """Each is filed under its conversation, and can be found from no other."""

    def __init__(self, store: BaseStore) -> None:
        self._store = store

    def put(self, answer: Answer) -> None:
        _ANSWERS.of(answer.conversation).put(self._store, answer.id, answer.model_dump(mode="json"))

    def get(self, answer_id: str, conversation: str) -> Answer | None:
        record = _ANSWERS.of(conversation).get(self._store, answer_id)
        return Answer.model_validate(record) if record else None

    def has(self, answer_id: str, conversation: str) -> bool:
        return _ANSWERS.of(conversation).has(self._store, answer_id)

    def erase(self, answer_id: str, conversation: str) -> None:
        _ANSWERS.of(conversation).delete(self._store, answer_id)

    def since(self, start: datetime) -> Iterator[Answer]:
        for item in takewhile(lambda item: _saved_at(item) >= start, _ANSWERS.items(self._store)):
            yield Answer.model_validate(_ANSWERS.format.read(item.value))

    def erase_before(self, end: datetime) -> int:
        """Those of a later release are left as they are."""
        old = {
            (item.namespace, item.key)
            for item in _ANSWERS.items(self._store)
            if _saved_at(item) < end and _ANSWERS.format.knows(item.value)
        }
        for namespace, key in old:
            self._store.delete(namespace, key)
        return len(old)


def _saved_at(item: Item) -> datetime:
    # SQLite's times are in UTC, but do not say so.
    return item.updated_at.replace(tzinfo=item.updated_at.tzinfo or UTC)
