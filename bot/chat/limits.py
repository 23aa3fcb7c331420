"""Which questions are let into the queue, and what the others are told."""

import logging
import threading
import time

from dbos import DBOS, SetWorkflowID

from bot.chat.jobs import queue
from bot.chat.question import Job, Question
from clinagent.limits import too_long
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

WINDOW_SECONDS = 60.0
# So that one person can't fill the queue for everyone.
MOST_WAITING_EACH = 300
TOO_FAST = "I take up to {:,} questions a minute from one person. Please ask that again shortly."
TOO_BUSY = "I have too many questions waiting to take another. Please ask again in a few minutes."

_PACE = Collection(("slack", "pace"), Format("A count of questions"), is_disposable=True)
# People share these, so that counting one's questions seldom holds up another's.
_counting = [threading.Lock() for _ in range(64)]

log = logging.getLogger(__name__)


def admits(message: Question) -> bool:
    """Whether to queue a message. A refusal takes its job's id, so a redelivery gets no second."""
    if queue.has_seen(message.id):
        return False
    if reason := refusal(message):
        job = message.model_copy(update={"text": "", "files": []}).to_job()
        # Not queued, since the queue may be the reason.
        with SetWorkflowID(message.id):
            DBOS.start_workflow(_refuse, job, reason)
    return not reason


def refusal(question: Question) -> str | None:
    """Why it can't be taken. If it can, it now counts towards its asker's minute."""
    per_minute = queue.agent.settings.questions_per_minute
    if reason := too_long(question.text):
        limit = "length"
    elif is_queue_full() or queue.slots.waiting[question.place.user] >= MOST_WAITING_EACH:
        limit, reason = "queue depth", TOO_BUSY
    elif not _count(question, per_minute):
        limit, reason = "rate", TOO_FAST.format(per_minute)
    else:
        return None
    log.warning("Question refused.", extra={"question": question.id, "figures": {"limit": limit}})
    return reason


def is_queue_full() -> bool:
    room = queue.agent.settings.queue_depth - queue.slots.count_waiting()
    return room <= 0 or bool(
        DBOS.list_workflows(status="ENQUEUED", offset=room - 1, limit=1, load_input=False)
    )


def _count(question: Question, per_minute: int) -> bool:
    store, place = queue.agent.store, question.place
    person, name = digest(f"{place.team}:{place.user}"), digest(question.id)
    with _counting[hash(person) % len(_counting)]:
        pace, now = _PACE.get(store, person), time.time()
        earlier = pace["asked"] if pace else {}
        asked = {key: at for key, at in earlier.items() if abs(now - at) < WINDOW_SECONDS}
        if name not in asked and len(asked) >= per_minute:
            return False
        asked.setdefault(name, now)
        _PACE.put(store, person, {"asker": place.user, "asked": asked})
    return True


@queue.workflow("refuse", needs_slot=False)
def _refuse(job: Job, reason: str) -> None:
    for message in queue.note(reason):
        queue.post(job, message)
