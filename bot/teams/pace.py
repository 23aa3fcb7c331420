"""Keeping this process within Teams's rate limits, each of which is a sliding window."""

import threading
import time
from collections import deque

from bot.chat.delivery import Unavailable

# Seconds, and the most calls in them.
IN_A_CHAT = {1: 7, 2: 8, 30: 60, 3600: 1800}
IN_THE_TENANT = {1: 50}
# Calls leave here at one pace and may arrive closer together.
MARGIN_SECONDS = 0.25
LONGEST_SLEEP = 2.5


class Pace:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._all: deque[float] = deque(maxlen=max(IN_THE_TENANT.values()))
        self._chats: dict[str, deque[float]] = {}

    def take(self, chat: str) -> None:
        """Wait for a turn in a chat or a whole channel. A long wait is left to the caller."""
        while (wait := self._try(chat)) > 0:
            if wait > LONGEST_SLEEP:
                raise Unavailable("keeping to the rate limit", retry_after=wait)
            time.sleep(wait)

    def _try(self, chat: str) -> float:
        with self._lock:
            now = time.monotonic()
            calls = self._chats.get(chat) or deque(maxlen=max(IN_A_CHAT.values()))
            wait = max(_free_at(calls, IN_A_CHAT), _free_at(self._all, IN_THE_TENANT)) - now
            if wait <= 0:
                self._all.append(now)
                calls.append(now)
                # Kept in order of their last calls, so that the idle ones come first.
                self._chats.pop(chat, None)
                self._chats[chat] = calls
                while now - self._chats[idlest := next(iter(self._chats))][-1] > max(IN_A_CHAT):
                    del self._chats[idlest]
            return wait


def _free_at(calls: deque[float], limits: dict[int, int]) -> float:
    ends = (calls[-most] + seconds for seconds, most in limits.items() if len(calls) >= most)
    return max((end + MARGIN_SECONDS for end in ends), default=0)
