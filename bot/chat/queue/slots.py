"""Sharing a worker's slots fairly among askers."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from bot.chat.delivery import Abandoned

SLOTS = 128
# A running job can't be made to give way, so nobody may hold more than this many slots for each
# that is free. One person alone gets 103, a second 20, and a third 4.
HELD_PER_FREE = 4


class Slots:
    def __init__(self) -> None:
        self.waiting: Counter[str] = Counter()
        self._held: Counter[str] = Counter()
        self._change = threading.Condition()
        self._is_closed = False

    @contextmanager
    def held_by(self, asker: str) -> Iterator[None]:
        one = Counter([asker])
        with self._change:
            self.waiting += one
            self._change.wait_for(lambda: self._is_closed or self._has_room_for(asker))
            self.waiting -= one
            if self._is_closed:
                raise Abandoned
            self._held += one
        try:
            yield
        finally:
            with self._change:
                self._held -= one
                self._change.notify_all()

    def count_waiting(self) -> int:
        with self._change:
            return self.waiting.total()

    def close(self) -> None:
        """Leave the jobs that have not begun for the next start."""
        with self._change:
            self._is_closed = True
            self._change.notify_all()

    def _has_room_for(self, asker: str) -> bool:
        return self._held[asker] < HELD_PER_FREE * (SLOTS - self._held.total())
