"""Records of one kind in a LangGraph store, stamped as they are written and migrated as read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

from langgraph.store.base import BaseStore, Item

from clinagent.state.formats import Format, Record, digest


@dataclass(frozen=True)
class Collection:
    """A record that belongs to a person names its "asker", which is how `forget` finds it."""

    namespace: tuple[str, ...]
    format: Format
    is_disposable: bool = False
    """Whether a later release's record counts as absent, in place of being an error."""

    def of(self, owner: str) -> Self:
        """The part that belongs to one conversation or channel."""
        return replace(self, namespace=(*self.namespace, digest(owner)))

    def get(self, store: BaseStore, key: str) -> Record | None:
        item = store.get(self.namespace, key)
        if item is None or (self.is_disposable and not self.format.knows(item.value)):
            return None
        return self.format.read(item.value)

    def has(self, store: BaseStore, key: str) -> bool:
        return store.get(self.namespace, key) is not None

    def put(self, store: BaseStore, key: str, record: Mapping[str, Any]) -> None:
        store.put(self.namespace, key, self.format.stamp(record))

    def delete(self, store: BaseStore, key: str) -> None:
        store.delete(self.namespace, key)

    def items(self, store: BaseStore, at_a_time: int = 200) -> Iterator[Item]:
        """As they are stored, the last written first. A write between two pages can hide one."""
        for offset in count(0, at_a_time):
            page = store.search(self.namespace, limit=at_a_time, offset=offset)
            yield from page
            if len(page) < at_a_time:
                return
