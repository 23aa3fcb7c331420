"""Acknowledgements go before answers: they share an interpreter, and Slack waits 3 seconds."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT = 1.0

_change = threading.Condition()
_acknowledging = 0


@contextmanager
def taken() -> Iterator[None]:
    """Wraps a listener's work."""
    global _acknowledging
    with _change:
        _acknowledging += 1
    try:
        yield
    finally:
        with _change:
            _acknowledging -= 1
            if not _acknowledging:
                _change.notify_all()


def is_crowded() -> bool:
    return _acknowledging > 1


def give() -> None:
    """Wait, for a moment at most, until no listener is at work."""
    with _change:
        _change.wait_for(lambda: not _acknowledging, LONGEST_WAIT)
