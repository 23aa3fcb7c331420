"""Which questions are let into the queue, and what the others are told."""

import logging
import threading
import time

from langgraph.store.base import BaseStore

from bot.chat.question import Question
from bot.chat.queue import Queue
from clinagent.limits import refusal
from clinagent.records.text import count_of
from clinagent.settings import Settings
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

WINDOW_SECONDS = 60.0
# So that one person can't fill the queue for everyone.
MOST_WAITING_EACH = 300
TOO_FAST = "I take up to {} a minute from one person. Please ask that again shortly."
TOO_BUSY = "I have too many questions waiting to take another. Please ask again in a few minutes."

# Stored under the first platform's name, for all of them.
_PACE = Collection(("slack", "pace"), Format("A count of questions"), is_disposable=True)

log = logging.getLogger(__name__)


class Limits:
    def __init__(self, settings: Settings, store: BaseStore, queue: Queue) -> None:
        self._per_minute, self._store, self._queue = settings.questions_per_minute, store, queue
        # Many, so that counting one person's questions seldom holds up another's.
        self._locks = [threading.Lock() for _ in range(64)]

    def refusal(self, question: Question) -> str | None:
        """Why it can't be taken. If it can, it now counts towards its asker's minute."""
        has_backlog = self._queue.slots.waiting[question.place.user] >= MOST_WAITING_EACH
        if reason := refusal(question.text):
            limit = "length"
        elif has_backlog or self._queue.is_full():
            limit, reason = "queue depth", TOO_BUSY
        elif not self._count(question):
            limit, reason = "rate", TOO_FAST.format(count_of(self._per_minute, "question"))
        else:
            return None
        details = {"question": question.id, "figures": {"limit": limit}}
        log.warning("Question refused.", extra=details)
        return reason

    def _count(self, question: Question) -> bool:
        place = question.place
        person, name = digest(f"{place.team}:{place.user}"), digest(question.id)
        with self._locks[hash(person) % len(self._locks)]:
            pace, now = _PACE.get(self._store, person), time.time()
            earlier = pace["asked"] if pace else {}
            asked = {key: at for key, at in earlier.items() if abs(now - at) < WINDOW_SECONDS}
            if name not in asked and len(asked) >= self._per_minute:
                return False
            asked.setdefault(name, now)
            _PACE.put(self._store, person, {"asker": place.user, "asked": asked})
        return True
