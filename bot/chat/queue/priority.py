"""Acknowledgements go before answers: they share an interpreter, and a platform waits seconds."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT = 1.0


class Priority:
    def __init__(self) -> None:
        self._change = threading.Condition()
        self._listeners = 0

    @contextmanager
    def acknowledging(self) -> Iterator[None]:
        """Wraps a listener's work."""
        with self._change:
            self._listeners += 1
        try:
            yield
        finally:
            with self._change:
                self._listeners -= 1
                if not self._listeners:
                    self._change.notify_all()

    def is_crowded(self) -> bool:
        return self._listeners > 1

    def wait_for_listeners(self) -> None:
        with self._change:
            self._change.wait_for(lambda: not self._listeners, LONGEST_WAIT)
