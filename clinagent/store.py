"""Answers and their traces, kept in a LangGraph store, and erasing a person's records."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count, takewhile

from langgraph.store.base import BaseStore, Item

from clinagent.answer import Answer
from clinagent.databases import FORMAT, digest, require_known_format

_AT_A_TIME = 200


class Answers:
    """Each is filed under its conversation, and can be found from no other."""

    def __init__(self, store: BaseStore) -> None:
        self._store = store

    def put(self, answer: Answer) -> None:
        value = {"format": FORMAT, **answer.model_dump(mode="json")}
        self._store.put(_namespace(answer.conversation), answer.id, value)

    def get(self, answer_id: str, conversation: str) -> Answer | None:
        item = self._store.get(_namespace(conversation), answer_id)
        return _read(item) if item else None

    def has(self, answer_id: str, conversation: str) -> bool:
        return self._store.get(_namespace(conversation), answer_id) is not None

    def since(self, start: datetime) -> Iterator[Answer]:
        return map(_read, takewhile(lambda item: _saved_at(item) >= start, self._newest_first()))

    def erase_before(self, end: datetime) -> int:
        """Those of a later release are left as they are."""
        old = {
            (item.namespace, item.key)
            for item in self._newest_first()
            if _saved_at(item) < end and item.value["format"] <= FORMAT
        }
        for namespace, key in old:
            self._store.delete(namespace, key)
        return len(old)

    def _newest_first(self) -> Iterator[Item]:
        for offset in count(0, _AT_A_TIME):
            items = self._store.search(("answers",), limit=_AT_A_TIME, offset=offset)
            yield from items
            if len(items) < _AT_A_TIME:
                return


def erase(store: BaseStore, asker: str) -> Counter[str]:
    """Delete every record whose "asker" is this person, and count them by namespace."""
    erased: Counter[str] = Counter()
    while items := store.search((), filter={"asker": asker}, limit=100):
        for item in items:
            store.delete(item.namespace, item.key)
            erased[item.namespace[0]] += 1
    return erased


def _read(item: Item) -> Answer:
    require_known_format(item.value["format"], "This answer")
    return Answer.model_validate(item.value)


def _saved_at(item: Item) -> datetime:
    # SQLite's times are in UTC, but do not say so.
    return item.updated_at.replace(tzinfo=item.updated_at.tzinfo or UTC)


def _namespace(conversation: str) -> tuple[str, str]:
    return "answers", digest(conversation)
