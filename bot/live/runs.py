"""Which question a thread is running, its stream, and whether someone has pressed Stop.

All of it is in the store, since Stop or a recovered job can reach any process.
"""

from langgraph.store.base import BaseStore

from bot.question import Question
from clinagent.databases import FORMAT, digest

_RUNS = ("runs",)
# Apart from the run, so that saving a stream can never overwrite a Stop.
_STOPS = ("stops",)


def stop(store: BaseStore, conversation: str) -> None:
    """Flag the question that is running there now, if any, and no later one."""
    if run := store.get(_RUNS, digest(conversation)):
        store.put(_STOPS, digest(conversation), run.value)


class Run:
    def __init__(self, store: BaseStore, question: Question) -> None:
        self._store, self._question = store, question
        self._key = digest(question.place.conversation)

    def begin(self) -> str | None:
        """Returns the stream that an interrupted attempt at this question left open."""
        earlier = self._store.get(_RUNS, self._key)
        if earlier and earlier.value["question"] == self._question.id:
            stream: str | None = earlier.value["stream"]
            return stream
        self.save(stream=None)
        return None

    def save(self, stream: str | None) -> None:
        owner = {"asker": self._question.place.user, "question": self._question.id}
        self._store.put(_RUNS, self._key, {"format": FORMAT, **owner, "stream": stream})

    def is_stopped(self) -> bool:
        flag = self._store.get(_STOPS, self._key)
        return flag is not None and flag.value["question"] == self._question.id

    def end(self) -> None:
        self._store.delete(_RUNS, self._key)
        self._store.delete(_STOPS, self._key)
