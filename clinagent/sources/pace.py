"""Spaces out the requests to one service, and shares the turns fairly among askers."""

import threading
import time
from collections import deque
from dataclasses import dataclass, field

from clinagent import waiting

# An asker's share is judged over this many turns.
RECENT_TURNS = 20
# Background work gives way for this many turns, so a run of questions cannot starve it.
YIELDED_TURNS = 5


@dataclass(eq=False)
class _Ticket:
    waiter: waiting.Waiter
    turns_missed: int = 0
    called: threading.Event = field(default_factory=threading.Event)


class Pace:
    """Rate limiters serve in order of arrival, where one person's backlog holds up everyone."""

    def __init__(self, rate: float) -> None:
        self._interval = 1 / rate
        self._lock = threading.Lock()
        self._next_turn = float("-inf")
        self._tickets: list[_Ticket] = []
        self._recent_askers: deque[str | None] = deque(maxlen=RECENT_TURNS)

    def wait(self) -> None:
        """Return when this thread may send a request. Raises `Stopped`."""
        ticket = _Ticket(waiting.current())
        with self._lock:
            self._tickets.append(ticket)
        try:
            # No thread keeps the time: whichever waiter wakes first calls the next ticket.
            while not waiting.wait_for(ticket.called, self._call_next()):
                pass
            with self._lock:
                # A busy process wakes this thread late, which must not shorten the next gap.
                self._next_turn = max(self._next_turn, time.monotonic() + self._interval)
        finally:
            with self._lock:
                self._tickets.remove(ticket)

    def _call_next(self) -> float:
        """Give out a turn if one is due, and return the seconds until the next."""
        with self._lock:
            now = time.monotonic()
            uncalled = [ticket for ticket in self._tickets if not ticket.called.is_set()]
            if uncalled and now >= self._next_turn:
                chosen = min(uncalled, key=self._rank)
                self._recent_askers.append(chosen.waiter.asker)
                self._next_turn = now + self._interval
                for ticket in uncalled:
                    ticket.turns_missed += 1
                chosen.called.set()
            return self._next_turn - now

    def _rank(self, ticket: _Ticket) -> tuple[bool, int, bool]:
        """Lowest first. Equals go in order of arrival."""
        waiter = ticket.waiter
        yields = waiter.is_background and ticket.turns_missed < YIELDED_TURNS
        return yields, self._recent_askers.count(waiter.asker), waiter.is_background
