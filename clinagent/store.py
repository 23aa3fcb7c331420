"""Answers and their traces, kept in a LangGraph store, and erasing a person's records."""

from collections import Counter

from langgraph.store.base import BaseStore

from clinagent.answer import Answer
from clinagent.databases import FORMAT, digest, require_known_format


class Answers:
    """Each is filed under its conversation, and can be found from no other."""

    def __init__(self, store: BaseStore) -> None:
        self._store = store

    def put(self, answer: Answer) -> None:
        value = {"format": FORMAT, **answer.model_dump(mode="json")}
        self._store.put(_namespace(answer.conversation), answer.id, value)

    def get(self, answer_id: str, conversation: str) -> Answer | None:
        item = self._store.get(_namespace(conversation), answer_id)
        if item is None:
            return None
        require_known_format(item.value["format"], "This answer")
        return Answer.model_validate(item.value)


def erase(store: BaseStore, asker: str) -> Counter[str]:
    """Delete every record whose "asker" is this person, and count them by namespace."""
    erased: Counter[str] = Counter()
    while items := store.search((), filter={"asker": asker}, limit=100):
        for item in items:
            store.delete(item.namespace, item.key)
            erased[item.namespace[0]] += 1
    return erased


def _namespace(conversation: str) -> tuple[str, str]:
    return "answers", digest(conversation)
